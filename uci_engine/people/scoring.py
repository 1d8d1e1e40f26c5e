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


class ScoredMoves(NamedTuple):
    situation: NDArray[Any]  # One record.
    choices: NDArray[Any]
    lines: list[Variation]  # For each choice, the deepest.


def _situation(board: chess.Board, rating: int, count: int) -> NDArray[Any]:
    situation, earlier = np.zeros(1, dtype_of(Situation)), board.copy(stack=2)
    situation["pos"] = positions_of([board])
    situation["count"], situation["rating"], situation["move_number"] = count, rating, board.fullmove_number
    for field in ("last_move", "own_move"):
        move = earlier.pop() if earlier.move_stack else None
        situation[field] = encode_move(earlier, move) if move else NO_MOVE
        situation["was_capture"] |= field == "last_move" and bool(move and earlier.is_capture(move))
    return situation


def _capped(scores: list[int]) -> NDArray[np.int64]:
    return np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)


def score_moves(searcher: Searcher, board: chess.Board, moves: list[int], rating: int) -> ScoredMoves | None:
    """The searcher has the board, and has begun a search. None if it is stopped."""
    choices, statics, quiets = np.zeros(len(moves), dtype_of(Choice)), [], []
    for move in moves:
        quiets.append(searcher.score_move(move, 1))
        static = searcher.static_score_after_move
        statics.append(quiets[-1] if static == NO_SCORE or quiets[-1] == 0 else -static)  # A check, or a draw.
    lines = [searcher.line_of_move(move, SHALLOW_PLIES) for move in moves]
    choices["move"], choices["static"], choices["quiet"] = moves, _capped(statics), _capped(quiets)
    choices["shallow"], choices["deep"] = _capped([line.score for line in lines]), UNSEARCHED
    for index in np.argsort(-choices["shallow"], kind="stable")[:BEST_SEARCHED]:
        lines[index] = searcher.line_of_move(moves[index], DEEP_PLIES)
        choices["deep"][index] = min(max(lines[index].score, -LARGEST_SCORE), LARGEST_SCORE)
    return None if searcher.is_stopped else ScoredMoves(_situation(board, rating, len(moves)), choices, lines)
