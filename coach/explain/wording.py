"""Each of `explain`'s claims as a sentence. The review supplies the words for what a move wins or loses."""

from collections import Counter

import chess

from chess_core.facts.attacks import after, captured_square, exchange_after
from chess_core.facts.material import points
from chess_core.facts.outcome import Termination
from chess_core.facts.stage import Stage, stage_of
from coach.concepts.sighting import Sighting
from coach.explain.claims import (
    Advantage,
    Assets,
    BestMove,
    Effects,
    Explanation,
    GameOver,
    JudgedMove,
    MaterialBalance,
    ObviousCapture,
    PinnedAttacker,
    Standing,
    Statement,
    Theory,
    Threat,
    Unexplained,
)
from coach.explain.endings import idea_in_words
from coach.explain.naming import LAST_OPENING_MOVE
from coach.explain.standing import LEAST_SCORES, is_about_as_good
from coach.review.judging.judgement import Judgement
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import moves_to_mate
from coach.review.output.phrases import LONGEST_SPELT_MATE, point_of, threat_of, why
from coach.review.output.wording import format_score
from coach.review.reasons.claims import Claim, Gain, Pattern, Pressure, Trade
from coach.wording import side_name
from eval.explain.wording import count_word, listed
from uci_engine.results import SHOWN_TABLE_WIN

ANSWER_PLIES = 4
PLAYABLE = 50  # Centipawns below the best move.
DRAWS = {
    Termination.INSUFFICIENT_MATERIAL: "The game is drawn: neither side has the material to mate.",
    Termination.FIFTY_MOVES: "The game is a draw by rule: fifty moves have passed without a capture or a pawn move.",
    Termination.THREEFOLD_REPETITION: "The game is a draw by rule: this position has occurred three times.",
}
STAGES = {Stage.OPENING: "opening", Stage.MIDDLEGAME: "position", Stage.ENDGAME: "ending"}
VERDICTS = {
    Verdict.BLUNDER: "is a blunder",
    Verdict.MISTAKE: "is a mistake",
    Verdict.INACCURACY: "is an inaccuracy",
    Verdict.MISSED_MATE: "is not the best move",
}


def _game_over(claim: GameOver) -> str:
    stuck = side_name(claim.board.turn)
    if claim.outcome.termination == Termination.CHECKMATE:
        return f"{stuck} is checkmated, so the game is over."
    if claim.outcome.termination == Termination.STALEMATE:
        return f"{stuck} is stalemated, so the game is drawn."
    return DRAWS[claim.outcome.termination]


def _whose_man(board: chess.Board, square: chess.Square) -> str:
    """As in "White's knight on e4"."""
    kind = chess.piece_name(board.piece_type_at(square) or chess.PAWN)
    return f"{side_name(bool(board.color_at(square)))}'s {kind} on {chess.square_name(square)}"


def _spoken_stage(board: chess.Board) -> Stage:
    """Late in a game it is no opening, however many pieces are still at home."""
    stage = stage_of(board)
    return Stage.MIDDLEGAME if stage == Stage.OPENING and board.fullmove_number > LAST_OPENING_MOVE else stage


def _verdict(claim: Standing) -> str:
    """A clause."""
    leader = side_name(claim.score > 0)
    if moves := moves_to_mate(abs(claim.score)):
        is_counted = moves <= LONGEST_SPELT_MATE and claim.after is None
        return f"{leader} has mate in {count_word(moves)}" if is_counted else f"{leader} has a forced mate"
    if abs(claim.score) >= SHOWN_TABLE_WIN:
        return f"{leader} is winning, by the tablebases"
    if claim.is_by_the_book:
        return "the ending is a draw" if claim.leader is None else f"{leader} is winning"
    score = f"({format_score(claim.score)})"
    stage = Stage.MIDDLEGAME if claim.after else _spoken_stage(claim.board)  # Two moves may lead to different stages.
    if claim.advantage == Advantage.LEVEL:
        return f"the {STAGES[stage]} is about level {score}"
    degree = claim.advantage.name.lower().replace("_", " ")
    is_stage_said = stage != Stage.MIDDLEGAME and claim.advantage != Advantage.WINNING
    return f"{leader} is {degree} in this {STAGES[stage]} {score}" if is_stage_said else f"{leader} is {degree} {score}"


def _standing(claim: Standing) -> str:
    verdict = _verdict(claim)
    if claim.after:
        return f"After {claim.board.san(claim.after)}, {verdict}."
    return f"{verdict[0].upper()}{verdict[1:]}."


def _threat(claim: Threat) -> str:
    board, win, side = claim.board, claim.win, side_name(claim.board.turn)
    if isinstance(win, Pressure):
        return f"{side} threatens {board.san(win.line[0])}, which {point_of(board, win)}."
    if not isinstance(win, Trade):
        return f"{side} threatens {threat_of(board, win)}."
    capture = win.line[0]
    return f"{side} threatens to take {_whose_man(board, captured_square(board, capture))}, with {board.san(capture)}."


def _pinned_attacker(claim: PinnedAttacker) -> str:
    pinned, target = _whose_man(claim.board, claim.square), _whose_man(claim.board, claim.target)
    return f"{pinned} is pinned to its king, so it cannot take {target}."


def _offered_trade(board: chess.Board, point: Pressure) -> chess.PieceType | None:
    """A piece that attacks or pins one of its own kind can be taken by it."""
    later, tactic = after(board, point.line[0]), point.tactic
    kind = later.piece_type_at(tactic.attacker)
    if (
        tactic.pattern not in (Pattern.ATTACK, Pattern.PIN)
        or kind == chess.PAWN
        or kind != later.piece_type_at(tactic.targets[0])
    ):
        return None
    taking = chess.Move(tactic.targets[0], tactic.attacker)
    return kind if later.is_legal(taking) and exchange_after(later, taking) == 0 else None


def _point(board: chess.Board, point: Claim) -> str:
    """It completes "This move ..."."""
    if not isinstance(point, Pressure):
        return point_of(board, point)
    traded = _offered_trade(board, point)
    words = f"offers a trade of {chess.piece_name(traded)}s" if traded else point_of(board, point)
    move = point.line[0]
    is_block = board.is_check() and move.from_square != board.king(board.turn) and not board.is_capture(move)
    return f"blocks the check and {words}" if is_block else words


def _with_point(start: str, link: str, point: str) -> str:
    """A point that has a clause of its own gets a sentence of its own."""
    is_long = ":" in point or "which" in point
    return f"{start}. It {point}." if is_long else f"{start}{link} {point}."


def _best_move(claim: BestMove) -> str:
    board, side = claim.board, side_name(claim.board.turn)
    move = board.san(claim.line[0])
    if mate := claim.mated_by:
        if mate.moves <= LONGEST_SPELT_MATE:
            return f"{side} cannot escape the mate, as in {board.variation_san(mate.line)}."
        return f"{side} cannot escape the mate, and the search's choice is {move}."
    if board.legal_moves.count() == 1:
        start = f"{side}'s only legal move is {move}"
    elif not claim.is_clearly_best:
        start = f"The search's choice for {side} is {move}"
    elif board.is_check():
        start = f"{side}'s best way out of check is {move}"
    else:
        start = f"{side}'s best move is {move}"
    return _with_point(start, ", which", _point(board, claim.point)) if claim.point else f"{start}."


def _men(kinds: list[chess.PieceType]) -> list[str]:
    counts = Counter(map(chess.piece_name, kinds))
    return [f"a {name}" if count == 1 else f"{count_word(count)} {name}s" for name, count in counts.items()]


def _material(claim: MaterialBalance) -> str:
    """A clause, as in "White is the exchange up for a pawn"."""
    if not claim.white and not claim.black:
        return "material is level"
    # With equal points, the side with the largest man is named.
    is_white = (sum(map(points, claim.white)), claim.white) > (sum(map(points, claim.black)), claim.black)
    side = side_name(is_white)
    ours, theirs = (claim.white, claim.black) if is_white else (claim.black, claim.white)
    if not theirs:
        return f"{side} is {listed(_men(ours))} up"
    is_exchange = ours[0] == chess.ROOK and theirs[0] in (chess.KNIGHT, chess.BISHOP)
    if is_exchange and set(ours[1:] + theirs[1:]) <= {chess.PAWN}:
        lead = f"{side} is {listed(['the exchange', *_men(ours[1:])])} up"
        return f"{lead} for {listed(_men(theirs[1:]))}" if theirs[1:] else lead
    return f"{side} has {listed(_men(ours))} for {listed(_men(theirs))}"


def _balance(claim: MaterialBalance) -> str:
    if len(claim.line) > 1:
        return f"After {claim.board.variation_san(claim.line)}, {_material(claim)}."
    if claim.line:
        start = "Right after" if claim.is_passing else "After"
        return f"{start} {claim.board.san(claim.line[0])}, {_material(claim)}."
    clause = _material(claim)
    return f"For now, {clause}." if claim.is_passing else f"{clause[0].upper()}{clause[1:]}."


def _clauses(sightings: list[Sighting]) -> str:
    return "; ".join(seen.name for seen in sightings)


def _assets(claim: Assets) -> str:
    then = " after that" if claim.line else ""
    return f"In {side_name(claim.side)}'s favour{then}: {_clauses(claim.sightings)}."


def _unexplained(claim: Unexplained) -> str:
    side = side_name(claim.underrated)
    if claim.is_whole_advantage:
        return f"Plywood cannot name the main cause of {side}'s advantage, which only its search shows."
    if claim.score == 0 and abs(claim.named) >= LEAST_SCORES[Advantage.WINNING]:
        return f"The search finds that {side} holds even so. A score of exactly zero usually means a forced draw."
    return f"The search rates {side}'s chances higher than Plywood can explain."


def _quality(judgement: Judgement, is_clearly_best: bool = False) -> str:
    """It completes "This move ...". A gap too small for a verdict does not prove which move is the better."""
    best, played = judgement.best, judgement.played
    was_bad = best.score <= -LEAST_SCORES[Advantage.CLEARLY_BETTER]
    was_lost = best.score <= -LEAST_SCORES[Advantage.WINNING]
    if (was_bad and judgement.verdict and not judgement.reason) or (
        was_lost and judgement.verdict == Verdict.INACCURACY
    ):
        return "makes a bad position worse"  # A deeper search often finds that it was lost already.
    if judgement.verdict:
        return VERDICTS[judgement.verdict]
    if judgement.board.legal_moves.count() == 1:
        return "is the only legal move"
    if best.line.moves[0] == played.line.moves[0]:
        return "is the best move" if is_clearly_best else "is the search's choice"
    if is_about_as_good(judgement):
        return "is about as good as the search's choice"
    if played.score >= LEAST_SCORES[Advantage.WINNING]:
        return "keeps a winning position"
    is_near = best.score - played.score <= PLAYABLE and not judgement.reason
    is_playable = is_near and played.score > -LEAST_SCORES[Advantage.CLEARLY_BETTER]
    return "is playable" if is_playable else "is not the search's choice"


def _cost(judgement: Judgement) -> str:
    """Once a side is winning, the scores no longer count pawns."""
    best, played = judgement.best.score, judgement.played.score
    is_in_pawns = max(abs(best), abs(played)) < LEAST_SCORES[Advantage.WINNING]
    return f", about {(best - played) / 100:.1f} pawns worse than the search's choice" if is_in_pawns else ""


def _fault(judgement: Judgement) -> str:
    """It completes "This move ...", and ends the sentence."""
    quality, line = _quality(judgement), judgement.played.line
    if judgement.reason:
        return f"{quality}: it {why(judgement.board, judgement.reason)}."
    answer = f", but its search answers {line.san(1, ANSWER_PLIES - 1)}" if len(line.moves) > 1 else ""
    return f"{quality}{_cost(judgement)}. Plywood cannot name the cause{answer}."


def _has_fault(judgement: Judgement) -> bool:
    return bool(judgement.verdict or judgement.reason)


def _judged_move(claim: JudgedMove) -> str:
    board, judgement, point = claim.board, claim.judgement, claim.point
    first = judgement.played.line.moves[0]
    move = board.san(first)
    if _has_fault(judgement):
        reason = judgement.reason
        is_counted = reason is not None and isinstance(reason.claim, Gain) and not reason.missed
        is_told = board.is_capture(first) and not is_counted
        trade = point if isinstance(point, Trade) else Trade(line=[first])
        capture = f" {point_of(board, trade)}, but" if is_told else ""
        return f"{move}{capture} {_fault(judgement)}"
    start = f"{move} {_quality(judgement, claim.is_clearly_best)}"
    if point is None:
        return f"{start}."
    is_best = first == judgement.best.line.moves[0]
    return _with_point(start, ": it" if is_best else ". It", _point(board, point))


def _obvious_capture(claim: ObviousCapture) -> str:
    capture = claim.judgement.played.line.moves[0]
    man, move = _whose_man(claim.board, captured_square(claim.board, capture)), claim.board.san(capture)
    if _has_fault(claim.judgement):
        return f"{man} can be taken, but {move} {_fault(claim.judgement)}"
    return f"{man} can be taken, with {move}."


def _effects(claim: Effects) -> str:
    return f"{'For' if claim.are_welcome else 'Against'} the move: {_clauses(claim.sightings)}."


def sentence_of(claim: Statement) -> str:
    match claim:
        case GameOver():
            return _game_over(claim)
        case Standing():
            return _standing(claim)
        case Threat():
            return _threat(claim)
        case PinnedAttacker():
            return _pinned_attacker(claim)
        case BestMove():
            return _best_move(claim)
        case MaterialBalance():
            return _balance(claim)
        case Theory():
            return idea_in_words(claim.ending)
        case Assets():
            return _assets(claim)
        case Unexplained():
            return _unexplained(claim)
        case JudgedMove():
            return _judged_move(claim)
        case ObviousCapture():
            return _obvious_capture(claim)
        case Effects():
            return _effects(claim)


def sentences_of(explanation: Explanation) -> list[str]:
    return [sentence_of(claim) for claim in explanation.statements]
