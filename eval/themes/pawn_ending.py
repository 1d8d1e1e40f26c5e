"""King and pawn against king, solved by retrograde analysis.

The pawn is White's. A table holds, for each square of the pawn and of its king, the set of squares
on which the other king loses.
"""

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bitboards import FLIP_RANK, contains
from chess_core.constants import SQUARES
from chess_core.position import Position, king_square
from plywood_base.jit.decorators import inline
from plywood_base.jit.records import constant

Sets = NDArray[np.uint64]
PUSH = 8


def _next_to(sets: Sets) -> Sets:
    sideways = (sets & ~np.uint64(chess.BB_FILE_H)) << 1 | (sets & ~np.uint64(chess.BB_FILE_A)) >> 1
    return np.asarray(sideways | (sets | sideways) << PUSH | (sets | sideways) >> PUSH, np.uint64)


def _best_king_move(wins: Sets) -> Sets:
    boards = np.pad(wins.reshape(SQUARES, 8, 8), ((0, 0), (1, 1), (1, 1)))
    sideways = boards[:, :, :-2] | boards[:, :, 2:]
    rows = sideways | boards[:, :, 1:-1]
    return np.reshape(sideways[:, 1:-1] | rows[:, :-2] | rows[:, 2:], (SQUARES, SQUARES))


def _solve() -> Sets:
    """With the pawn's side to move, then with the other."""
    kings = np.array(chess.BB_SQUARES, np.uint64)
    pawns, pawn_attacks = kings[:, None], np.array(chess.BB_PAWN_ATTACKS[chess.WHITE], np.uint64)[:, None]
    legal = np.where(pawns == kings, 0, ~(_next_to(kings) | kings | pawns))
    open_squares = ~(_next_to(kings) | kings | pawn_attacks)
    not_stalemated = legal & _next_to(open_squares)
    # A new queen wins unless it is taken. Where it would stalemate, a rook does not.
    promoted = (legal & ~_next_to(open_squares & pawns))[chess.A8 :]
    moving, waiting = np.zeros((2, SQUARES, SQUARES), np.uint64)
    while True:
        waiting[chess.A8 :] = promoted
        pushed = np.roll(waiting, -PUSH, axis=0)
        second_rank, third_rank = slice(chess.A2, chess.A3), slice(chess.A3, chess.A4)
        pushed[second_rank] |= pushed[third_rank] & legal[third_rank]
        moving = (_best_king_move(waiting) | pushed) & legal & ~pawn_attacks
        known, waiting = waiting, not_stalemated & ~_next_to(open_squares & ~moving)
        if np.array_equal(known[: chess.A8], waiting[: chess.A8]):
            return np.stack([moving, waiting])


WINS = constant(_solve().view(np.int64))


@inline
def pawn_wins(pos: Position, us: int, pawn: int) -> bool:
    """Whether this pawn would win if it were alone with the kings."""
    flip = us * FLIP_RANK
    return contains(
        WINS[int(pos.side != us), pawn ^ flip, king_square(pos, us) ^ flip], king_square(pos, us ^ 1) ^ flip
    )
