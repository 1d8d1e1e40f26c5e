"""A move in 15 bits: origin, target and a flag. Castling is the king moving onto its rook."""

from typing import Annotated

from chess_core.constants import KNIGHT, MAX_MOVES
from plywood_base.jit.decorators import inline
from plywood_base.jit.records import Int16, Record, Table

NO_MOVE = 0
TARGET_SHIFT, FLAG_SHIFT, MOVE_BITS = 6, 12, 15
SQUARE_MASK = (1 << TARGET_SHIFT) - 1
ROUTES = 1 << FLAG_SHIFT

NORMAL, DOUBLE_PUSH, CASTLING, EN_PASSANT, TO_KNIGHT, TO_BISHOP, TO_ROOK, TO_QUEEN = range(8)


class MoveList(Record):
    length: int
    moves: Annotated[Table[Int16], MAX_MOVES]


@inline
def encode(origin: int, target: int, flag: int) -> int:
    return origin | target << TARGET_SHIFT | flag << FLAG_SHIFT


@inline
def origin_of(move: int) -> int:
    return move & SQUARE_MASK


@inline
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & SQUARE_MASK


@inline
def route_of(move: int) -> int:
    """Origin and target as one index below ROUTES."""
    return move & (ROUTES - 1)


@inline
def flag_of(move: int) -> int:
    return move >> FLAG_SHIFT


@inline
def is_promotion(move: int) -> bool:
    return flag_of(move) >= TO_KNIGHT


@inline
def promoted_kind(move: int) -> int:
    return flag_of(move) - TO_KNIGHT + KNIGHT
