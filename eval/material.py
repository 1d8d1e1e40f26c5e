"""Material, and how the pieces' values depend on what else is on the board."""

from chess_core.bitboards import LIGHT_SQUARES, several, without_lowest
from chess_core.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, PIECE_POINTS, QUEEN, WHITE
from chess_core.position import Position, officers, pieces, straight_sliders
from eval.sinks import Sink, add
from eval.terms import BISHOP_PAIR, FORCES, MATERIAL, NO_PAWNS, PIECE_BY_PAWNS, PIECE_LEAD, TWIN_PIECES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount

# Set-up positions can exceed the tables, so counts are capped at those of a real game.
FULL_PAWNS = 8
FULL_OFFICERS = 7
NO_FORCE, TWO_OFFICERS, QUEEN_AND_MORE = map(FORCES.index, ("none", "two", "queen_and_more"))


@inline
def count_pawns(pawns: int) -> int:
    return min(popcount(pawns), FULL_PAWNS)


@inline
def count_officers(pos: Position, side: int) -> int:
    return min(popcount(officers(pos, side)), FULL_OFFICERS)


@inline
def officer_points(pos: Position, side: int) -> int:
    points = 0
    for kind in range(KNIGHT, KING):
        points += PIECE_POINTS[kind] * popcount(pieces(pos, side, kind))
    return points


@inline
def has_bishop_pair(pos: Position, side: int) -> bool:
    bishops = pieces(pos, side, BISHOP)
    return (bishops & LIGHT_SQUARES != 0) & (bishops & ~LIGHT_SQUARES != 0)


@inline
def material(sink: Sink, pos: Position, us: int) -> None:
    for kind in range(KING):
        add(sink, us, MATERIAL[kind], popcount(pieces(pos, us, kind)))


@inline
def imbalance(sink: Sink, pos: Position, us: int) -> None:
    pawns = count_pawns(pieces(pos, us, PAWN))
    add(sink, us, NO_PAWNS[0], pawns == 0)
    for kind in range(KNIGHT, KING):
        count = popcount(pieces(pos, us, kind))
        add(sink, us, PIECE_BY_PAWNS[kind - KNIGHT, pawns], count)
        add(sink, us, TWIN_PIECES[kind - KNIGHT], count > 1)
    add(sink, us, BISHOP_PAIR[0], has_bishop_pair(pos, us))
    theirs = count_officers(pos, us ^ 1)
    add(sink, us, PIECE_LEAD[theirs], count_officers(pos, us) > theirs)


@inline
def material_lead(pos: Position) -> int:
    """White's, in points."""
    pawns = popcount(pieces(pos, WHITE, PAWN)) - popcount(pieces(pos, BLACK, PAWN))
    return pawns + officer_points(pos, WHITE) - officer_points(pos, BLACK)


@inline
def force_of(pos: Position, side: int) -> int:
    """A side's officers, as an index into FORCES."""
    men = officers(pos, side)
    if not several(men):
        return pos.kind_on[lowest_bit(men)] if men else NO_FORCE
    return QUEEN_AND_MORE if men & pos.by_kind[QUEEN] else TWO_OFFICERS + several(without_lowest(men))


@inline
def can_force_mate(pos: Position, us: int) -> bool:
    """Against a lone king, without promoting."""
    if pos.by_side[us] & straight_sliders(pos) or has_bishop_pair(pos, us):
        return True
    knights = popcount(pieces(pos, us, KNIGHT))
    return knights > (0 if pieces(pos, us, BISHOP) else 2)
