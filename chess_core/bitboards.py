"""Sets of squares as 64-bit integers, and the geometry of the board."""

import chess

from chess_core.constants import WHITE
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import highest_bit, lowest_bit, shift_right
from plywood_base.jit.records import constant, signed

ALL_SQUARES = -1
FILE_A = signed(chess.BB_FILE_A)
FILE_H = signed(chess.BB_FILE_H)
RANK_1 = signed(chess.BB_RANK_1)
LIGHT_SQUARES = signed(chess.BB_LIGHT_SQUARES)
CENTRE = signed(chess.BB_CENTER)
QUEEN_SIDE = signed(chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C | chess.BB_FILE_D)

# Files and ranks count from zero.
C_FILE, D_FILE, E_FILE, F_FILE, G_FILE, H_FILE = range(2, 8)
FIRST_RANK, SECOND_RANK, THIRD_RANK, FOURTH_RANK, FIFTH_RANK, SIXTH_RANK, SEVENTH_RANK, LAST_RANK = range(8)
WING_FILES = 4

# XOR a square with these to mirror it.
FLIP_FILE = 7
FLIP_RANK = 56

DISTANCES = constant([[chess.square_distance(a, b) for b in chess.SQUARES] for a in chess.SQUARES], "int8")


@inline
def bit(square: int) -> int:
    return 1 << square


@inline
def contains(squares: int, square: int) -> bool:
    return (squares >> square) & 1 != 0


@inline
def without_lowest(squares: int) -> int:
    return squares & (squares - 1)


@inline
def several(squares: int) -> bool:
    return without_lowest(squares) != 0


@inline
def file_of(square: int) -> int:
    return square & 7


@inline
def rank_of(square: int) -> int:
    return square >> 3


@inline
def square_at(file: int, rank: int) -> int:
    return rank * 8 + file


@inline
def relative_rank(side: int, square: int) -> int:
    """The rank as `side` counts it, from its own back rank."""
    return rank_of(square ^ (side * FLIP_RANK))


@inline
def edge_distance(file_or_rank: int) -> int:
    return min(file_or_rank, 7 - file_or_rank)


@inline
def distance(first: int, second: int) -> int:
    """In king steps."""
    return DISTANCES[first, second]


@inline
def file_mask(square: int) -> int:
    return FILE_A << file_of(square)


@inline
def rank_mask(side: int, rank: int) -> int:
    """The squares of a rank as `side` counts it."""
    return RANK_1 << (square_at(0, rank) ^ (side * FLIP_RANK))


@inline
def same_colour(square: int) -> int:
    return LIGHT_SQUARES if contains(LIGHT_SQUARES, square) else ~LIGHT_SQUARES


@inline
def pawn_step(side: int) -> int:
    return 8 if side == WHITE else -8


@inline
def forward(side: int, squares: int) -> int:
    return squares << 8 if side == WHITE else shift_right(squares, 8)


@inline
def east(squares: int) -> int:
    return (squares & ~FILE_H) << 1


@inline
def west(squares: int) -> int:
    return shift_right(squares & ~FILE_A, 1)


@inline
def beside(squares: int) -> int:
    return east(squares) | west(squares)


@inline
def ahead(side: int, squares: int) -> int:
    """Every square in front of these on their files."""
    squares = forward(side, squares)
    for step in (8, 16, 32):
        squares |= squares << step if side == WHITE else shift_right(squares, step)
    return squares


@inline
def files_of(squares: int) -> int:
    """As squares of the first rank."""
    for step in (8, 16, 32):
        squares |= shift_right(squares, step)
    return squares & RANK_1


@inline
def rearmost(side: int, squares: int) -> int:
    return lowest_bit(squares) if side == WHITE else highest_bit(squares)


@inline
def rearmost_rank(side: int, pawns: int) -> int:
    """As `side` counts it. Without pawns, the first."""
    return relative_rank(side, rearmost(side, pawns)) if pawns else FIRST_RANK
