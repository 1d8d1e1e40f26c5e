"""What the move model's features share: what holds for all moves, what holds for one, and the cells found so far."""

from typing import Annotated

from chess_core.constants import SQUARES
from chess_core.position import Position
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import multiply_high, popcount, shift_right
from plywood_base.jit.records import Int32, Record, Table, signed
from uci_engine.people.records import Choice
from uci_engine.people.tables import HASHES, MANY, TABLE_COUNT

HASH_FACTOR, HASH_SHIFT = signed(0x9E3779B97F4A7C15), 29


class Overview(Record):
    """What is the same for all moves of a position. `survey` finds it."""

    phase: int
    stage: int
    standing: int
    own_danger: int
    their_danger: int
    threatens_king: bool
    best: Choice  # The highest score of each kind.
    best_non_capture: int  # The highest static score.
    # The rest are bitboards.
    enemy_attacks: int
    attacked: int  # The mover's men, but for the king.
    outnumbered: int
    own_passers: int
    their_passers: int
    last_moved: int  # Where the opponent's last move went,
    newly_attacked: int  # what that man attacks since,
    released: int  # and what he attacks no longer.
    own_moved: int  # Where the mover's own last move went,
    newly_covered: int  # and what that man attacks since.


class MoveView(Record):
    """The move in hand. `try_move` fills it in."""

    overview: Overview
    after: Position
    move: int
    origin: int
    target: int
    kind: int
    victim: int
    exchange: int
    move_type: int
    own_danger: int  # After the move.
    own_vacated: int  # How it uses the square that the mover's own last move left.
    takes: bool
    takes_back: bool
    checks: bool
    is_safe: bool
    is_new: bool  # The last two moves have changed what it does, so it has not been passed over before.
    old_attacks: int  # The moving man's.
    new_attacks: int
    length: int
    cells: Annotated[Table[Int32], TABLE_COUNT]


@inline
def add(view: MoveView, cell: int) -> None:
    view.cells[view.length] = cell
    view.length += 1


@inline
def few(men: int) -> int:
    return min(popcount(men), MANY)


@inline
def mixed(key: int, more: int) -> int:
    product = (key ^ more) * HASH_FACTOR
    return product ^ shift_right(product, HASH_SHIFT)


@inline
def hashed(key: int, more: int) -> int:
    """An index for a table of HASHES cells."""
    return multiply_high(mixed(key, more) * HASH_FACTOR, HASHES)


@inline
def key_of(kind: int, square: int) -> int:
    return mixed(0, kind * SQUARES + square + 1)
