"""What is going on in a position: the threat, the point of a move, and captures that only seem to be on."""

import chess

from chess_core.facts.attacks import captured_square, exchange_after, is_loose, with_turn, worth
from chess_core.facts.lines import PlayedLine, ScoredLine
from chess_core.facts.material import points, points_ahead
from coach.concepts.table import CONCEPTS
from coach.explain.claims import BestMove, PinnedAttacker, Threat
from coach.explain.concepts import UNSAID
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import Judgement
from coach.review.lines.finder import shown
from coach.review.lines.scores import moves_to_mate
from coach.review.output.phrases import LONGEST_COUNTED_MATE
from coach.review.reasons.claims import Claim, ConceptClaim, Gain, Mate, Pace, Pressure, Rescue, Trade
from coach.review.reasons.plain_lines import winning_captures
from coach.review.reasons.results import mate_in

LONGEST_TOLD = 5  # Plies. A longer line is no longer the point of its first move.
RESCUE_PLIES = 4
LEAST_CAPTURE_THREAT = 100  # Centipawns that the capture must bring.


def _is_plain_capture(gain: Gain, line: PlayedLine) -> bool:
    """Nobody calls it a win if it only restores the balance, or counts a pawn against it that goes moves later."""
    if gain.pace != Pace.AT_ONCE or gain.promoted or gain.tactic or gain.is_recapture:
        return False
    if points_ahead(line.boards[0], gain.winner) + gain.points <= 0:
        return True
    return line.is_settled_at(1) and {man.piece for man in gain.given} == {chess.PAWN}


def _is_hard_to_follow(gain: Gain, board: chess.Board) -> bool:
    """The moves that show it are many, or end by taking a man that the gain does not count."""
    if gain.shown > LONGEST_TOLD:
        return True
    last = PlayedLine(board, gain.line).captures.get(gain.shown - 1)
    counted = [man.piece for man in gain.taken + gain.given]
    return gain.shown > 1 and last is not None and last.kind not in counted and points(last.kind) > gain.points


def _is_lost_anyway(rescue: Rescue, line: PlayedLine) -> bool:
    soon = [capture for ply, capture in line.captures.items() if ply < RESCUE_PLIES]
    return any(line.traced_back(capture.square, capture.ply, 0) == rescue.square for capture in soon)


def _is_poisoned(rescue: Rescue, scored: ScoredLine, judge: Judge) -> bool:
    """The man only seemed to hang: the opponent would have gained nothing by taking it."""
    board = scored.line.boards[0]
    passed = with_turn(board, not board.turn)
    captures = [move for move in passed.generate_legal_captures() if captured_square(passed, move) == rescue.square]
    return not captures or judge.finder.best(passed, judge.limit, captures).score <= -scored.score


def point_of_move(scored: ScoredLine, judge: Judge) -> Claim | None:
    line, point = scored.line, judge.point(scored)
    if isinstance(point, Gain) and (_is_hard_to_follow(point, line.boards[0]) or _is_plain_capture(point, line)):
        return Trade(line=point.line[:1]) if 0 in line.captures else None
    if isinstance(point, Rescue) and (_is_lost_anyway(point, line) or _is_poisoned(point, scored, judge)):
        return None
    return point


def best_move_of(best: ScoredLine, judge: Judge) -> BestMove:
    board, line = best.line.boards[0], shown(best.line)
    if mate := mate_in(best, not board.turn):
        return BestMove(board, line, mated_by=mate)
    return BestMove(board, line, point_of_move(best, judge))


def _plainest_threat(passed: chess.Board, gain: Gain, least_score: int, judge: Judge) -> Gain | Pressure | Trade | None:
    """A capture of a piece that hangs, if it scores so much. Or else the gain, as shortly as it can be told."""
    first = gain.line[0]
    if gain.pace == Pace.AT_ONCE and not first.promotion and exchange_after(passed, first) > 0:
        return Trade(line=[first])
    captures = winning_captures(passed)
    if captures and first not in captures:
        taking = judge.finder.best(passed, judge.limit, captures)
        if taking.score >= least_score:
            return Trade(line=taking.line.moves[:1])
    if gain.tactic and gain.tactic.ply == 0:
        return Pressure(line=[first], tactic=gain.tactic)
    return None if _is_hard_to_follow(gain, passed) else gain


def threat_before(best: ScoredLine, point: Claim | None, judge: Judge) -> Threat | None:
    """Only one that a player can see to its end. A side that strikes first need hear of none but mate."""
    board = best.line.boards[0]
    win = None if isinstance(point, Mate) else judge.threat(board)
    if win is None:
        return None
    passed = with_turn(board, not board.turn)
    if isinstance(win, Mate):
        return Threat(passed, win) if win.moves <= LONGEST_COUNTED_MATE else None
    if isinstance(point, Gain) or best.line.moves[0] in winning_captures(board):
        return None
    plainest = _plainest_threat(passed, win, LEAST_CAPTURE_THREAT - best.score, judge)
    return Threat(passed, plainest) if plainest else None


def pinned_attacker(board: chess.Board) -> PinnedAttacker | None:
    """A man that would win a piece, if it were not pinned to its king."""
    pieces = board.occupied & ~board.pawns & ~board.kings
    for square, man in board.piece_map().items():
        out_of_reach = board.attacks(square) - board.pin(man.color, square)
        for target in out_of_reach & pieces & board.occupied_co[not man.color]:
            if worth(board, target) > worth(board, square) or is_loose(board, target):
                return PinnedAttacker(board, square, target)
    return None


def obvious_capture(best: ScoredLine, judge: Judge) -> ScoredLine | None:
    """If a piece hangs and the best move passes it by, the reader wants to know what taking it is worth."""
    board, move = best.line.boards[0], best.line.moves[0]
    captures = winning_captures(board)
    if not captures or move in captures or moves_to_mate(abs(best.score)) is not None:
        return None
    taking = judge.finder.followed(judge.finder.best(board, judge.limit, captures))
    return taking._replace(score=min(taking.score, best.score))  # The one search of all moves has the last word.


def without_weak_concept(judgement: Judgement) -> Judgement:
    """A concept is a reason only for a move with a verdict, and only if the move's own line soon shows it."""
    reason = judgement.reason
    if reason is None or not isinstance(reason.claim, ConceptClaim):
        return judgement
    is_shown_soon = not reason.missed and len(reason.claim.line) <= LONGEST_TOLD
    is_telling = judgement.verdict and is_shown_soon and CONCEPTS[reason.claim.key] not in UNSAID
    return judgement if is_telling else Judgement(judgement.best, judgement.played)
