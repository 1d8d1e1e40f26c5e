"""For practice: which other moves would have done, and why the rest would not."""

import chess
from chess.engine import Limit

from chess_core.facts.attacks import exchange_on
from chess_core.facts.lines import PlayedLine, ScoredLine, material_gain
from coach.review.judging.findings import Refutation
from coach.review.judging.verdicts import is_suspect
from coach.review.lines.finder import LineFinder
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.concrete import concrete_reason

GOOD_MOVES_AT_FIRST = 4
LARGEST_GAP, SMALL_GAP = 150, 50  # Centipawns. In a decided game every move keeps its share of the point.
GLANCE = Limit(depth=6)
SHOWN_PLIES = 4


def _points_lost(scored: ScoredLine) -> int:
    gain = material_gain(scored.line, not scored.line.boards[0].turn)
    return gain.points if gain else 0


def _is_as_good(best: ScoredLine, other: ScoredLine) -> bool:
    gap = best.score - other.score
    if is_suspect(best.score, other.score) or gap > LARGEST_GAP:
        return False
    return moves_to_mate(other.score) is not None or gap <= SMALL_GAP or _points_lost(other) <= _points_lost(best)


def good_moves(finder: LineFinder, limit: Limit, best: ScoredLine, played: chess.Move) -> list[chess.Move]:
    board, good = best.line.boards[0], best.line.moves[:1]
    while untried := [move for move in board.legal_moves if move not in good and move != played]:
        choices = finder.lines(board, limit, max(GOOD_MOVES_AT_FIRST, len(good)), untried)
        found = [scored.line.moves[0] for scored in choices if _is_as_good(best, scored)]
        good += found
        if len(found) < len(choices):
            break
    return good


def _plainest(finder: LineFinder, scored: ScoredLine) -> ScoredLine:
    """Where a man can simply be taken, the engine may prefer to put that off. A learner should see it at once."""
    move, (board, after, *_) = scored.line.moves[0], scored.line.boards
    if exchange_on(after, move.to_square) <= 0:
        return scored
    reply = finder.best(after, GLANCE, list(after.generate_legal_moves(to_mask=chess.BB_SQUARES[move.to_square])))
    taken = ScoredLine(PlayedLine(board, [move, *reply.line.moves]), -reply.score)
    return taken if moves_to_mate(reply.score) is None and taken.score <= scored.score + LARGEST_GAP else scored


def refutations(finder: LineFinder, best: ScoredLine, judged: list[chess.Move]) -> list[Refutation]:
    """Of all moves but the `judged`. A reason that names the better move would give the answer away."""
    board, found = best.line.boards[0], []
    for move in (move for move in board.legal_moves if move not in judged):
        scored = _plainest(finder, finder.best(board, GLANCE, [move]))
        reason = concrete_reason(best, scored) if scored.score < best.score else None
        found.append(Refutation(scored.line.moves[:SHOWN_PLIES], reason if reason and not reason.missed else None))
    return found
