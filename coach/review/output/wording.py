"""A review's findings in words."""

from collections import Counter

import chess

from chess_core.facts.lines import Capture, PlayedLine
from chess_core.facts.material import points
from coach.concepts.table import CONCEPTS
from coach.concepts.wording import worded
from coach.review.judging.findings import (
    Difficulty,
    Fault,
    Finding,
    OnlyMove,
    Praise,
    Refutation,
    Sacrifice,
    Slide,
)
from coach.review.judging.openings import Opening
from coach.review.judging.summary import Summary
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.facts import (
    Device,
    Draw,
    Exchange,
    Kind,
    Mate,
    Material,
    Observation,
    Promotion,
    Reason,
    Trap,
    WayToDraw,
    Written,
)
from coach.wording import side_name
from eval.explain.wording import count_word, listed
from uci_engine.results import SHOWN_TABLE_WIN

NAMED_PLIES = 4
LOSING = 300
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
DEVICES = {
    Device.DOUBLE_CHECK: "a double check",
    Device.DISCOVERED_CHECK: "a discovered check",
    Device.DISCOVERED_ATTACK: "a discovered attack",
    Device.SKEWER: "a skewer",
    Device.PIN: "a pin",
    Device.FORK: "a fork",
    Device.TRAP: "which traps it",
    Device.PINNED_DEFENDER: "as its defender is pinned",
}
DRAWS = {
    WayToDraw.STALEMATE: "stalemate",
    WayToDraw.PERPETUAL_CHECK: "perpetual check, starting with {}",
    WayToDraw.INSUFFICIENT_MATERIAL: "a draw, with too little left to mate",
    WayToDraw.FIFTY_MOVES: "a draw by the fifty-move rule",
    WayToDraw.REPETITION: "a draw by repetition",
    WayToDraw.DISTANT: "a draw",
}
ONLY_MOVES = {
    OnlyMove.HOLDS: "the only move that holds",
    OnlyMove.KEEPS_ADVANTAGE: "the only move that keeps the advantage",
}
MOST_PLAYERS, FEW_PLAYERS = 0.5, 0.15


def format_score(score: int) -> str:
    if (moves := moves_to_mate(abs(score))) is not None:
        return f"#{'-' * (score < 0)}{moves}"
    return f"{score / 100:+.2f}" if abs(score) < SHOWN_TABLE_WIN else "wins" if score > 0 else "loses"


def score_for(side: chess.Color, white_score: int) -> str:
    """From one side's point of view, or else with the winner's name."""
    winner, moves = side_name(white_score > 0), moves_to_mate(abs(white_score))
    if moves is not None:
        return f"{winner} mates in {moves}" if moves else "checkmate"
    if abs(white_score) >= SHOWN_TABLE_WIN:
        return f"{winner} wins"
    return f"{format_score(white_score if side == chess.WHITE else -white_score)} for {side_name(side)}"


def _captured(captures: list[Capture]) -> str:
    """As in "the queen and two pawns"."""
    counts = Counter(chess.piece_name(capture.kind) for capture in captures)
    return " and ".join(
        f"{count_word(count)} {name}s" if count > 1 else f"the {name}" if name == "queen" else f"a {name}"
        for name, count in counts.items()
    )


def _prize(material: Material) -> tuple[str, str]:
    """What changes hands, and what for."""
    taken, given = ([points(man.kind) for man in men] for men in (material.taken, material.given))
    if taken == [points(chess.ROOK)] and given == [points(chess.KNIGHT)]:
        return "the exchange", ""
    if taken == [points(chess.PAWN)] and not given:
        return f"the {chess.square_name(material.taken[0].square)} pawn", ""
    return _captured(material.taken), f" for {_captured(material.given)}" if given else ""


def _material(reason: Reason, material: Material, moves: str, last: str) -> str:
    men, price = _prize(material)
    device = f", {DEVICES[material.device]}" if material.device else ""
    if reason.kind == Kind.SLOW_MATERIAL:
        return f"{'misses winning' if reason.missed else 'loses'} {men}{price} in the long run, as in {moves}"
    if reason.missed:
        return f"misses winning {men}{price} with {moves}{device}"
    if reason.kind == Kind.HUNG_PIECE:
        prize = material.taken[0]
        return f"hangs the {chess.piece_name(prize.kind)} on {chess.square_name(prize.square)}: {last}"
    price_comma = "," if price else ""
    return (
        f"loses {men} to {moves}{device}{price_comma}{price}"
        if device
        else f"loses {men}{price}{price_comma} to {moves}"
    )


def _observation(board: chess.Board, seen: Observation) -> str:
    return worded(CONCEPTS[seen.concept].phrase, board, seen.side, seen.men, seen.squares, 1)


def why(board: chess.Board, reason: Reason) -> str:
    """It completes "This move ...". `board` is before the move."""
    line, first = PlayedLine(board, reason.line), int(not reason.missed)
    verb, moves = "misses" if reason.missed else "allows", line.san(min(first, len(line.moves)), len(line.moves))
    last = line.boards[-2].san(line.moves[-1]) if len(line.moves) > first else ""
    match reason.fact:
        case Mate(count):
            start = f": {last}" if count == 1 else f", starting with {last}"
            return f"{verb} mate in {count_word(count)}{start if last else ''}"
        case Draw(way):
            return f"{verb} {DRAWS[way].format(last)}" if last or way != WayToDraw.STALEMATE else DRAWS[way]
        case Material():
            return _material(reason, reason.fact, moves, last)
        case Promotion():
            return f"misses the promotion {moves}" if reason.missed else f"lets a pawn promote: {moves}"
        case Exchange(ending):
            name = f"an exchange into a {chess.piece_name(ending)} ending" if ending else "the exchange of queens"
            return f"{verb} {name}: {board.variation_san(line.moves)}"
        case Observation():
            start = f"misses {moves}, when" if reason.missed else f"after {moves},"
            return f"{start} {_observation(line.boards[-1], reason.fact)}"
        case Trap(square):
            piece = chess.piece_name(line.boards[-1].piece_type_at(square) or chess.PAWN)
            return f"lets the {piece} be trapped on {chess.square_name(square)}, after {moves}"
        case Written(text):
            return text
    return ""


def _praise(praise: Praise) -> str:
    if isinstance(praise, Sacrifice):
        return f"a sound sacrifice of the {chess.piece_name(praise.man)}"
    return praise.text if isinstance(praise, Written) else ONLY_MOVES[praise]


def difficulty(found: Difficulty | None) -> str:
    if found and found.share >= MOST_PLAYERS:
        return f"Most players rated {found.rating} find a good move here."
    return f"Few players rated {found.rating} find a good move here." if found and found.share <= FEW_PLAYERS else ""


def blame(board: chess.Board, fault: Fault) -> str:
    cause = why(board, fault.reason)
    return f"{VERDICTS[fault.verdict]}: {cause}." if cause else f"{VERDICTS[fault.verdict]}."


def _fault(board: chess.Board, finding: Finding, fault: Fault) -> list[str]:
    assert finding.best_score is not None
    kind, sentences = fault.reason.kind, [blame(board, fault)]
    if kind != Kind.MISSED_MATE:  # That has named the move.
        moves = board.san(finding.best[0]) if fault.reason.fact else board.variation_san(finding.best[:NAMED_PLIES])
        sentences.append(f"{moves} was better ({score_for(board.turn, finding.best_score)}).")
    score = finding.best_score if board.turn == chess.WHITE else -finding.best_score
    if fault.verdict == Verdict.INACCURACY and kind in (Kind.ALLOWED_MATE, Kind.HUNG_PIECE) and score <= -LOSING:
        sentences.append("It counts for little only because the game was already lost.")
    return [*sentences, difficulty(fault.difficulty)]


def _slide(board: chess.Board, slide: Slide, score: int) -> str:
    moves = listed(chess.Board(fen, chess960=board.chess960).variation_san([move]) for fen, move in slide.errors)
    start = format_score(slide.start if board.turn == chess.WHITE else -slide.start)
    return f"A slow slide: {moves} each give a little away, from {start} to {score_for(board.turn, score)}."


def name_opening(opening: Opening) -> str:
    return f"{opening.name} ({opening.eco})" if opening.eco else opening.name


def describe(board: chess.Board, finding: Finding) -> str:
    """The comment on a move, if it gets one. `board` is before it."""
    sentences = _fault(board, finding, finding.fault) if finding.fault else []
    sentences += [f"Well played: {_praise(finding.praise)}."] if finding.praise else []
    sentences += [_slide(board, finding.slide, finding.score)] if finding.slide else []
    sentences += [f"{name_opening(finding.left)}: this move leaves its known lines."] if finding.left else []
    return " ".join(filter(None, sentences))


def refute(board: chess.Board, refutation: Refutation) -> str:
    """It completes "This move ..."."""
    if refutation.reason:
        return f"fails: it {why(board, refutation.reason)}" if len(refutation.reason.line) > 1 else "is stalemate"
    line = PlayedLine(board, refutation.line)
    return f"is not good enough, after {line.san(1, len(line.moves))}" if len(line.moves) > 1 else "is not good enough"


def symbol(finding: Finding) -> str:
    return SYMBOLS[finding.fault.verdict] if finding.fault else "!" if finding.praise else ""


def format_accuracy(player: Summary) -> str:
    return "–" if player.accuracy is None else f"{player.accuracy:.0f}%"


def sum_up(player: Summary) -> str:
    if not player.moves:
        return f"{player.name}: no moves to judge"
    counts = (
        f", {VERDICTS[verdict].lower()} {player.verdicts[verdict]}" for verdict in Verdict if player.verdicts[verdict]
    )
    moves = f"{player.moves} move{'s' * (player.moves != 1)}"
    return f"{player.name}: accuracy {format_accuracy(player)} over {moves}{''.join(counts)}"
