"""Scoring every legal move by short searches, for the move model."""

from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import encode_move, positions_of
from chess_core.moves import NO_MOVE
from plywood_base.jit.records import dtype_of
from uci_engine.people.records import LARGEST_SCORE, UNSEARCHED, Choice, Situation
from uci_engine.search.scores import NO_SCORE
from uci_engine.thinking.searcher import Searcher, Variation

SHALLOW_PLIES, DEEP_PLIES = 2, 5
BEST_SEARCHED = 8  # So many moves get the deep search.
MOST_NODES = 200_000  # No position from a game comes near it.
LATEST_MOVE = 10_000  # A FEN can give any move number. The model treats all late ones alike.


class ScoredMoves(NamedTuple):
    situation: NDArray[Any]  # One record.
    choices: NDArray[Any]
    lines: list[Variation]  # For each choice, the deepest.


def _situation(board: chess.Board, rating: int, count: int) -> NDArray[Any]:
    situation, earlier = np.zeros(1, dtype_of(Situation)), board.copy(stack=2)
    situation["pos"] = positions_of([board])
    situation["count"], situation["rating"] = count, rating
    situation["move_number"] = min(board.fullmove_number, LATEST_MOVE)
    for field in ("last_move", "own_move"):
        move = earlier.pop() if earlier.move_stack else None
        situation[field] = encode_move(earlier, move) if move else NO_MOVE
        situation["was_capture"] |= field == "last_move" and bool(move and earlier.is_capture(move))
    return situation


def _capped(scores: list[int]) -> NDArray[np.int64]:
    return np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)


def _scores_of(lines: list[Variation]) -> NDArray[np.int64]:
    return _capped([line.score for line in lines])


def _deepened(searcher: Searcher, lines: list[Variation], depth: int) -> list[Variation]:
    """The same moves, searched to `depth`. If the search is stopped on the way, the old lines stand."""
    deeper = []
    for line in lines:
        if searcher.is_stopped or line.depth >= depth:
            return lines
        deeper.append(searcher.line_of_move(line.moves[0], depth))
    return lines if searcher.is_stopped else deeper


def score_within_limits(
    searcher: Searcher, board: chess.Board, moves: list[int], rating: int, max_depth: int
) -> ScoredMoves | None:
    """Where the depth or the searcher's nodes run out, a shorter search stands in for a longer one.

    The searcher has the board, and has begun a search. None if it is stopped before each move has a score.
    """
    lines, statics = [], []
    for move in moves:
        line = searcher.line_of_move(move, 1)
        if searcher.is_stopped:
            return None
        static = searcher.static_score_after_move
        is_check_or_draw = static == NO_SCORE or line.score == 0
        statics.append(line.score if is_check_or_draw else -static)
        lines.append(line)
    choices = np.zeros(len(moves), dtype_of(Choice))
    choices["move"], choices["static"], choices["quiet"] = moves, _capped(statics), _scores_of(lines)

    lines = _deepened(searcher, lines, min(SHALLOW_PLIES, max_depth))
    choices["shallow"] = _scores_of(lines)

    best = np.argsort(-choices["shallow"], kind="stable")[:BEST_SEARCHED]
    deep_lines = _deepened(searcher, [lines[index] for index in best], min(DEEP_PLIES, max_depth))
    choices["deep"] = UNSEARCHED
    choices["deep"][best] = _scores_of(deep_lines)
    for index, line in zip(best, deep_lines, strict=True):
        lines[index] = line
    return ScoredMoves(_situation(board, rating, len(moves)), choices, lines)


def score_moves(searcher: Searcher, board: chess.Board, moves: list[int], rating: int) -> ScoredMoves | None:
    """By all the searches in full, or None if the searcher is stopped."""
    scored = score_within_limits(searcher, board, moves, rating, DEEP_PLIES)
    return None if searcher.is_stopped else scored
