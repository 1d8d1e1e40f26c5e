"""Counting the men: what each side has, and who leads."""

from typing import Annotated

from chess_core.bitboards import LIGHT_SQUARES, several, without_lowest
from chess_core.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, PIECE_POINTS, QUEEN, SIDES, WHITE
from chess_core.position import Position, men_of, pieces_of, straight_sliders
from eval.terms import FORCES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import Int8, Int16, Record, Table

# Set-up positions can exceed the tables, so counts are capped at those of a real game.
FULL_PAWNS = 8
FULL_PIECES = 7
TWINS = 2
NO_FORCE, TWO_PIECES, QUEEN_AND_MORE = map(FORCES.index, ("none", "two", "queen_and_more"))


class Balance(Record):
    """What the material says. It is small, since the search caches it."""

    leader: Int8
    lacks_pawns: bool  # The leader can hardly win, but the other side's pawns may.
    lead: Int16
    standing: Annotated[Table[Int8], SIDES]  # An index for the axis STANDING.
    forces: Annotated[Table[Int8], SIDES]
    kinds: Annotated[Table[Int8], SIDES]
    piece_points: Annotated[Table[Int16], SIDES]
    all_pieces: Int8
    phase: Int8
    chances: Int8  # The scale, as far as counting can tell.
    # By the rules, in parts of TAPER.
    middlegame: Int16
    endgame: Int16


@inline
def count_pawns(pawns: int) -> int:
    return min(popcount(pawns), FULL_PAWNS)


@inline
def count_pieces(pos: Position, side: int) -> int:
    return min(popcount(pieces_of(pos, side)), FULL_PIECES)


@inline
def piece_points(pos: Position, side: int) -> int:
    points = 0
    for kind in range(KNIGHT, KING):
        points += PIECE_POINTS[kind] * popcount(men_of(pos, side, kind))
    return points


@inline
def piece_kinds(pos: Position, side: int) -> int:
    """An index into KIND_SETS."""
    kinds = 0
    for kind in range(KNIGHT, KING):
        kinds |= int(men_of(pos, side, kind) != 0) << (kind - KNIGHT)
    return kinds


@inline
def army_of(pos: Position, side: int) -> int:
    """An index into ARMY_NAMES, with a digit for each kind."""
    army = int(men_of(pos, side, QUEEN) != 0)
    for kind in range(KNIGHT, QUEEN):
        army = army * (TWINS + 1) + min(popcount(men_of(pos, side, kind)), TWINS)
    return army


@inline
def has_bishop_pair(pos: Position, side: int) -> bool:
    bishops = men_of(pos, side, BISHOP)
    return (bishops & LIGHT_SQUARES != 0) & (bishops & ~LIGHT_SQUARES != 0)


@inline
def material_lead(pos: Position) -> int:
    """White's, in points."""
    pawns = popcount(men_of(pos, WHITE, PAWN)) - popcount(men_of(pos, BLACK, PAWN))
    return pawns + piece_points(pos, WHITE) - piece_points(pos, BLACK)


@inline
def force_of(pos: Position, side: int) -> int:
    """A side's pieces, as an index into FORCES."""
    men = pieces_of(pos, side)
    if not several(men):
        return pos.kind_on[lowest_bit(men)] if men else NO_FORCE
    return QUEEN_AND_MORE if men & pos.by_kind[QUEEN] else TWO_PIECES + several(without_lowest(men))


@inline
def can_force_mate(pos: Position, us: int) -> bool:
    """Against a lone king, without promoting."""
    if pos.by_side[us] & straight_sliders(pos) or has_bishop_pair(pos, us):
        return True
    knights = popcount(men_of(pos, us, KNIGHT))
    return knights > (0 if men_of(pos, us, BISHOP) else 2)
