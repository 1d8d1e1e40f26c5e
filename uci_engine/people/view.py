"""What the move model's features share: a record of the move in hand, and questions about the board."""

from typing import Annotated

from chess_core.attacks import pawn_attacks, piece_attacks
from chess_core.bitboards import bit, without_lowest
from chess_core.constants import KING, NO_PIECE, PAWN, SQUARES
from chess_core.position import Position, attackers, occupied
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, multiply_high, popcount, shift_right
from plywood_base.jit.records import Int32, Record, Table, signed
from uci_engine.people import tables

FORWARD, BACKWARD, CAPTURE, CHECK, ESCAPE = range(tables.MANNERS)
MOST, FARTHEST = tables.FEW - 1, tables.STEPS - 1
HASH_FACTOR, HASH_SHIFT = signed(0x9E3779B97F4A7C15), 29


class MoveView(Record):
    """Scratch space: first what holds for all moves, then what holds for one."""

    phase: int
    standing: int
    own_danger: int
    their_danger: int
    attacked: int  # The mover's men that are.
    after: Position
    kind: int
    victim: int
    exchange: int
    takes: bool
    checks: bool
    is_safe: bool
    is_new: bool  # The last two moves have changed what it does, so it has not been passed over before.
    manner: int
    old_attacks: int  # The moving man's.
    new_attacks: int
    length: int
    cells: Annotated[Table[Int32], tables.TABLE_COUNT]


@inline
def note(view: MoveView, cell: int) -> None:
    view.cells[view.length] = cell
    view.length += 1


@kernel
def attackers_of(pos: Position, side: int, square: int) -> int:
    return attackers(pos, side, square, occupied(pos))


@kernel
def cheapest(pos: Position, men: int) -> int:
    kind = PAWN
    while kind < NO_PIECE and not men & pos.by_kind[kind]:
        kind += 1
    return kind


@kernel
def dearest(pos: Position, men: int) -> int:
    for kind in range(KING, PAWN - 1, -1):
        if men & pos.by_kind[kind]:
            return kind
    return NO_PIECE


@kernel
def attacks_as(pos: Position, side: int, kind: int, square: int) -> int:
    if kind == NO_PIECE:  # After castling.
        return 0
    return pawn_attacks(side, bit(square)) if kind == PAWN else piece_attacks(kind, square, occupied(pos))


@kernel
def attacks_of(pos: Position, side: int, men: int) -> int:
    squares = 0
    while men:
        square = lowest_bit(men)
        squares |= attacks_as(pos, side, pos.kind_on[square], square)
        men = without_lowest(men)
    return squares


@inline
def few(men: int) -> int:
    return min(popcount(men), MOST)


@inline
def mixed(key: int, more: int) -> int:
    product = (key ^ more) * HASH_FACTOR
    return product ^ shift_right(product, HASH_SHIFT)


@inline
def hashed(key: int, more: int) -> int:
    """An index for a table of HASHES cells."""
    return multiply_high(mixed(key, more) * HASH_FACTOR, tables.HASHES)


@inline
def key_of(kind: int, square: int) -> int:
    return mixed(0, kind * SQUARES + square + 1)
