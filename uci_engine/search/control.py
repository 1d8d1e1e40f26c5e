"""Which squares a side attacks, how often, and with what."""

from typing import Annotated

from chess_core.attacks import bishop_attacks, king_attacks, knight_attacks, rook_attacks
from chess_core.bitboards import east, forward, west, without_lowest
from chess_core.constants import BISHOP, KINDS, KNIGHT, PAWN, QUEEN, ROOK
from chess_core.position import Position, diagonal_sliders, king_square, men_of, occupied, straight_sliders
from plywood_base.jit.decorators import disjoint, inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Record, Table


class Control(Record):
    """A slider counts through the others of its battery."""

    once: int
    twice: int
    thrice: int
    by_cheaper: Annotated[Table[int], KINDS]  # Squares where a man of this kind would be attacked by a cheaper one.


@inline
def count_attacks(control: Control, attacks: int) -> None:
    control.thrice |= control.twice & attacks
    control.twice |= control.once & attacks
    control.once |= attacks


@inline
def count_kind(pos: Position, side: int, kind: int, control: Control) -> None:
    men, ours = men_of(pos, side, kind), pos.by_side[side]
    while men:
        square = lowest_bit(men)
        attacks = knight_attacks(square) if kind == KNIGHT else 0
        if kind in (BISHOP, QUEEN):
            attacks |= bishop_attacks(square, occupied(pos) ^ ours & diagonal_sliders(pos))
        if kind in (ROOK, QUEEN):
            attacks |= rook_attacks(square, occupied(pos) ^ ours & straight_sliders(pos))
        count_attacks(control, attacks)
        men = without_lowest(men)


@disjoint
def map_control(pos: Position, side: int, control: Control) -> None:
    advanced = forward(side, men_of(pos, side, PAWN))
    control.once = east(advanced) | west(advanced)
    control.twice = east(advanced) & west(advanced)
    control.thrice = 0
    control.by_cheaper[KNIGHT] = control.by_cheaper[BISHOP] = control.once
    count_kind(pos, side, KNIGHT, control)
    count_kind(pos, side, BISHOP, control)
    control.by_cheaper[ROOK] = control.once
    count_kind(pos, side, ROOK, control)
    control.by_cheaper[QUEEN] = control.once
    count_kind(pos, side, QUEEN, control)
    count_attacks(control, king_attacks(king_square(pos, side)))
