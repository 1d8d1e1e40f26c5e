"""A review's findings in words."""

import chess

from chess_core.facts.lines import PlayedLine
from coach.review.judging.findings import Difficulty, Fault, Finding, Refutation, Slide
from coach.review.judging.judgement import Judgement
from coach.review.judging.openings import NamedOpening
from coach.review.judging.summary import Summary
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import DECIDED, SHORT_MATE, for_side, moves_to_mate
from coach.review.output.phrases import mate_name, point_of, why
from coach.review.reasons.claims import Gain, Kind, Mate, Pattern, Pressure, Reason
from coach.wording import side_name
from uci_engine.results import SHOWN_TABLE_WIN

NAMED_PLIES = 4
VERDICTS = {
    Verdict.BLUNDER: "Blunder",
    Verdict.MISTAKE: "Mistake",
    Verdict.INACCURACY: "Inaccuracy",
    Verdict.MISSED_MATE: "Missed mate",
}
SYMBOLS = {Verdict.BLUNDER: "??", Verdict.MISTAKE: "?", Verdict.INACCURACY: "?!", Verdict.MISSED_MATE: ""}
KINDS = {
    Kind.ALLOWED_MATE: "allowing mate",
    Kind.MISSED_MATE: "missing mate",
    Kind.HUNG_PIECE: "hanging a piece",
    Kind.TACTIC: "losing material to a tactic",
    Kind.LOST_MATERIAL: "losing material",
    Kind.LOST_PAWN: "losing a pawn",
    Kind.MISSED_GAIN: "missing a win of material",
    Kind.ALLOWED_DRAW: "allowing a draw",
    Kind.MISSED_DRAW: "missing a draw",
    Kind.SLOW_MATERIAL: "material, in the long run",
    Kind.EXCHANGE: "misjudging an exchange",
    Kind.KING: "letting the king's safety slip",
    Kind.PASSED_PAWN: "misjudging a passed pawn",
    Kind.POSITIONAL: "misplacing pieces or pawns",
    Kind.TRAPPED_PIECE: "letting a piece be trapped",
    Kind.UNCLEAR: "no plain reason",
}
# What a refusal may say of the answer.
MISSED_PATTERNS = {
    Pattern.FORK: "a fork",
    Pattern.PIN: "a pin",
    Pattern.ATTACK_ON_PINNED: "a way to use a pin",
    Pattern.PINNED_DEFENDER: "a way to use a pin",
    Pattern.SKEWER: "a skewer",
    Pattern.DISCOVERED_ATTACK: "a discovered attack",
    Pattern.TRAP: "a way to trap a piece",
    Pattern.REMOVED_DEFENDER: "a way to remove a defender",
    Pattern.DEFLECTION: "a way to draw a defender off",
    Pattern.CAPTURE: "a capture",
    Pattern.DEFENDED_CAPTURE: "the capture of a defended man",
    Pattern.PROMOTION_THREAT: "a threat to queen a pawn",
    Pattern.PASSED_PAWN: "the advance of a passed pawn",
    Pattern.PAWN_BREAK: "a pawn break",
    Pattern.CHECK: "a strong check",
    Pattern.KING_HUNT: "an attack on the king",
    Pattern.SACRIFICE: "a strong sacrifice",
}
MISSED_KINDS = {Kind.MISSED_DRAW: "misses a way to draw", Kind.EXCHANGE: "misses a good trade"}
MOST_PLAYERS, FEW_PLAYERS = 0.5, 0.15


def format_score(score: int) -> str:
    if (moves := moves_to_mate(abs(score))) is not None:
        return f"#{moves}" if score > 0 else f"#-{moves}"
    if abs(score) >= SHOWN_TABLE_WIN:
        return "wins" if score > 0 else "loses"
    return f"{score / 100:+.2f}"


def score_for(side: chess.Color, white_score: int) -> str:
    """From one side's point of view, or else with the winner's name."""
    winner, moves = side_name(white_score > 0), moves_to_mate(abs(white_score))
    if moves is not None and moves > SHORT_MATE:  # A short search may overlook a quicker way.
        return f"{winner} has a forced mate"
    if moves is not None:
        return f"{winner} mates in {moves}" if moves else "checkmate"
    if abs(white_score) >= SHOWN_TABLE_WIN:
        return f"{winner} wins"
    return f"{format_score(for_side(side, white_score))} for {side_name(side)}"


def difficulty(found: Difficulty | None) -> str:
    if found and found.share >= MOST_PLAYERS:
        return f"Most players rated {found.rating} find a good move here."
    return f"Few players rated {found.rating} find a good move here." if found and found.share <= FEW_PLAYERS else ""


def blame(board: chess.Board, verdict: Verdict, reason: Reason | None) -> str:
    cause = why(board, reason).removeprefix("is ") if reason else ""
    return f"{VERDICTS[verdict]}: {cause}." if cause else f"{VERDICTS[verdict]}."


def _better_move(board: chess.Board, finding: Finding, fault: Fault) -> str:
    assert finding.best_score is not None
    if fault.kind == Kind.MISSED_MATE:  # The reason has said it all.
        return ""
    moves = board.san(finding.best[0]) if fault.reason else board.variation_san(finding.best[:NAMED_PLIES])
    is_mated_anyway = moves_to_mate(-for_side(board.turn, finding.best_score)) is not None
    praise = "holds out longer" if is_mated_anyway else "was better"
    return f"{moves} {praise} ({score_for(board.turn, finding.best_score)})."


def lesson(board: chess.Board, finding: Finding, fault: Fault) -> str:
    """What a drill says of the game's move. Where there is no reason, the better line stands in for it."""
    verdict = blame(board, fault.verdict, fault.reason)
    return verdict if fault.reason else f"{verdict} {_better_move(board, finding, fault)}".rstrip()


def _excuse(board: chess.Board, finding: Finding, fault: Fault) -> str:
    """Why a gross error has so mild a verdict."""
    if not fault.is_gross or fault.verdict != Verdict.INACCURACY or finding.best_score is None:
        return ""
    if for_side(board.turn, finding.best_score) <= -DECIDED:
        return "It counts for little only because the game was already lost."
    if for_side(board.turn, finding.score) >= DECIDED:
        return "It counts for little only because the game is still won."
    return ""


def _slide(board: chess.Board, slide: Slide, score: int) -> str:
    """It blames no single move, as each error is too small for one search to be sure of it."""
    fen, move = slide.errors[0]
    first = chess.Board(fen, chess960=board.chess960).variation_san([move])
    start = format_score(for_side(board.turn, slide.start))
    return f"A slow slide: from {first} to here, the score goes from {start} to {score_for(board.turn, score)}."


def name_opening(opening: NamedOpening) -> str:
    return f"{opening.name} ({opening.eco})" if opening.eco else opening.name


def describe(board: chess.Board, finding: Finding) -> str:
    """The comment on a move, if it gets one. `board` is before it."""
    sentences = []
    if fault := finding.fault:
        sentences.append(blame(board, fault.verdict, fault.reason))
        sentences.append(_better_move(board, finding, fault))
        sentences.append(_excuse(board, finding, fault))
        sentences.append(difficulty(fault.difficulty))
    if finding.praise:
        sentences.append(f"Well played: {point_of(board, finding.praise).removeprefix('is ')}.")
    if finding.slide:
        sentences.append(_slide(board, finding.slide, finding.score))
    if finding.left:
        sentences.append(f"{name_opening(finding.left)}: this move leaves the review's opening book.")
    return " ".join(filter(None, sentences))


def _without_the_answer(board: chess.Board, reason: Reason) -> str:
    claim = reason.claim
    if not reason.missed:
        return why(board, reason)
    if isinstance(claim, Mate):
        return f"misses {mate_name(claim, SHORT_MATE)}"
    if isinstance(claim, Gain):
        return (
            "misses a chance to win more material"
            if claim.other and claim.other.points > 0 and not claim.is_other_a_gift
            else "misses a win of material"
        )
    if isinstance(claim, Pressure):
        return f"misses {MISSED_PATTERNS.get(claim.tactic.pattern, 'a strong threat')}"
    return MISSED_KINDS.get(reason.kind, "")


def refute(board: chess.Board, refutation: Refutation) -> str:
    """It completes "This move ...", and does not give the answer away."""
    if causes := [cause for reason in refutation.reasons if (cause := _without_the_answer(board, reason))]:
        return ", and ".join(causes)
    if refutation.score >= refutation.best_score:
        return "is a little worse than the best move"
    score = score_for(board.turn, for_side(board.turn, refutation.score))
    best_score = score_for(board.turn, for_side(board.turn, refutation.best_score))
    reply = f"after {PlayedLine(board, refutation.line).san(1, 1)} " if len(refutation.line) > 1 else ""
    return f"gives too much away: {reply}the score is {score}, against {best_score} with the best move"


def refusal(judgement: Judgement) -> str:
    """Why practice does not accept a move. It completes "This move ..."."""
    return refute(judgement.board, Refutation.of(judgement))


def symbol(finding: Finding) -> str:
    if finding.fault:
        return SYMBOLS[finding.fault.verdict]
    return "!" if finding.praise else ""


def format_accuracy(player: Summary) -> str:
    return "–" if player.accuracy is None else f"{player.accuracy:.0f}%"


def _counted(verdict: Verdict, count: int) -> str:
    name = VERDICTS[verdict].lower()
    plural = "inaccuracies" if verdict == Verdict.INACCURACY else f"{name}s"
    return f"{count} {name if count == 1 else plural}"


def sum_up(player: Summary) -> str:
    if not player.moves:
        return f"{player.name}: no moves to judge"
    given = [verdict for verdict in Verdict if player.verdicts[verdict]]
    counts = "".join(f", {_counted(verdict, player.verdicts[verdict])}" for verdict in given)
    moves = "1 move" if player.moves == 1 else f"{player.moves} moves"
    return f"{player.name}: accuracy {format_accuracy(player)} over {moves}{counts}"
