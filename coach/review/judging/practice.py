"""For practice: which other moves would have done, and why the rest would not."""

from collections.abc import Iterator

import chess

from chess_core.facts.lines import ScoredLine
from coach.review.judging.findings import Refutation
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import Judgement, may_be_refused
from coach.review.lines.finder import GLANCE
from coach.review.reasons.concrete import Comparison
from coach.review.reasons.plain_lines import PlainLines

GOOD_MOVES_AT_FIRST = 4
LEAST_IMPROVEMENT = 30  # Centipawns.


def _glanced_at(judge: Judge, best: ScoredLine, other: ScoredLine) -> Judgement:
    """With reasons from short searches, as there are many moves to judge."""
    other = judge.finder.followed(other)
    return Judgement(best, other, Comparison(best, other, PlainLines(judge.finder, GLANCE)).reasons())


def _is_as_good(judge: Judge, best: ScoredLine, other: ScoredLine) -> bool:
    if not may_be_refused(best.line.boards[0], other.line.moves[0], best.score, other.score):
        return True
    return _glanced_at(judge, best, other).is_accepted


def good_moves(judge: Judge, best: ScoredLine, played: ScoredLine) -> list[chess.Move]:
    """The best comes first. The others must be clearly better than the move that was played."""
    board, good, refused = best.line.boards[0], best.line.moves[:1], played.line.moves[:1]
    least_score = played.score + min(LEAST_IMPROVEMENT, best.score - played.score)
    while untried := [move for move in board.legal_moves if move not in good + refused]:
        choices = judge.finder.lines(board, judge.deeper, max(GOOD_MOVES_AT_FIRST, len(good)), untried)
        close = [choice for choice in choices if choice.score >= least_score and Judgement(best, choice).is_accepted]
        for choice in close:
            (good if _is_as_good(judge, best, choice) else refused).append(choice.line.moves[0])
        if len(close) < len(choices):  # The rest are worse still.
            break
    return good


def refutations(judge: Judge, best: ScoredLine, judged: list[chess.Move]) -> Iterator[Refutation]:
    """Of all moves but the `judged`."""
    board = best.line.boards[0]
    for move in board.legal_moves:
        if move in judged:
            continue
        other = judge.finder.best(board, GLANCE, [move])
        if Judgement(best, other).is_accepted:  # The glance has missed what is wrong.
            other = judge.finder.best(board, judge.limit, [move])
        yield Refutation.of(_glanced_at(judge, best, other))
