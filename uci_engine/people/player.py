"""Choosing a move as a person of some rating would."""

import random

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import decode_move
from uci_engine.people.model import Floats, MoveModel
from uci_engine.people.records import UNSEARCHED
from uci_engine.people.scoring import ScoredMoves

# From the first rating to the second, ever fewer moves are the model's, and ever more the limited search's.
FADE = (2200, 2400)
# By rating: the temperature, and what a pawn's loss takes off a move's logit. benchmarks/people.py sets them.
RATINGS = (600, 900, 1200, 1500, 1800, 2100, 2400)
TEMPERATURES = (0.9, 0.8, 0.77, 0.75, 0.68, 0.62, 0.55)
LOSS_PENALTIES = (-0.08, -0.08, -0.14, -0.14, 0.0, 0.8, 2.0)
LARGEST_LOSS = 500  # Centipawns.
WINNING = 300
FREE_QUEEN, MOST_OVERLOOKED = 450, 0.02  # People miss one more often, but then a learner is taught nothing.
LONGEST_DITHER = 24  # Plies without a capture or a pawn move.


def plays_by_model(rating: int, rng: random.Random) -> bool:
    return rating <= rng.uniform(*FADE)


def _is_winning(scored: ScoredMoves) -> bool:
    return bool(scored.choices["shallow"].max() >= WINNING)


def is_dithering(board: chess.Board, scored: ScoredMoves) -> bool:
    """People get on with a won game. A model of single moves has no such plan."""
    return board.halfmove_clock >= LONGEST_DITHER and _is_winning(scored)


def losses_of(scored: ScoredMoves) -> NDArray[np.int64]:
    shallow, deep = (scored.choices[name].astype(np.int64) for name in ("shallow", "deep"))
    losses = np.where(deep == UNSEARCHED, shallow.max() - shallow, deep.max() - deep)
    return np.asarray(losses.clip(max=LARGEST_LOSS))


def _throws_the_win_away(board: chess.Board, code: int) -> bool:
    board.push(decode_move(code, board.chess960))
    is_draw = board.is_repetition(2) or board.is_stalemate()
    board.pop()
    return is_draw


def _seeing_a_free_queen(chances: Floats, board: chess.Board, scored: ScoredMoves) -> Floats:
    static, shallow = (scored.choices[name].max() - scored.choices[name] for name in ("static", "shallow"))
    best = decode_move(int(scored.choices["move"][shallow.argmin()]), board.chess960)
    overlooks = np.minimum(static, shallow) >= FREE_QUEEN
    share = chances[overlooks].sum()
    if board.piece_type_at(best.to_square) != chess.QUEEN or share <= MOST_OVERLOOKED:
        return chances
    factors = np.where(overlooks, MOST_OVERLOOKED / share, (1 - MOST_OVERLOOKED) / chances[~overlooks].sum())
    return np.asarray(chances * factors)


def tempered(chances: Floats, scored: ScoredMoves, rating: int) -> Floats:
    """People's errors come in runs, and in hard positions. Drawn one by one at their own rate, they would cost more."""
    temperature, penalty = (np.interp(rating, RATINGS, values) for values in (TEMPERATURES, LOSS_PENALTIES))
    weights = chances ** (1 / temperature) * np.exp(-penalty * losses_of(scored) / 100)
    return np.asarray(weights / weights.sum())


def playing_chances(model: MoveModel, board: chess.Board, scored: ScoredMoves, rating: int) -> Floats:
    moves = scored.choices["move"].tolist()
    if (from_book := model.book_chances(board, moves, rating)) is not None:
        return from_book
    chances = tempered(model.chances(scored.situation, scored.choices), scored, rating)
    chances = _seeing_a_free_queen(chances, board, scored)
    if _is_winning(scored):
        kept = np.where([_throws_the_win_away(board, move) for move in moves], 0.0, chances)
        return np.asarray(kept / kept.sum()) if kept.any() else chances
    return chances
