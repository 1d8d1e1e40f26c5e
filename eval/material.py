"""Material, and how the pieces' values depend on what else is on the board."""

from chess_core.bitboards import LIGHT_SQUARES
from chess_core.constants import BISHOP, KING, KNIGHT, PAWN, PIECE_POINTS
from chess_core.position import Position, officers, pieces
from eval.sinks import Sink, add
from eval.terms import BISHOP_PAIR, MATERIAL, NO_PAWNS, PIECE_BY_PAWNS, PIECE_LEAD, TWIN_PIECES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import popcount

# Set-up positions can exceed the tables, so counts are capped at those of a real game.
FULL_PAWNS = 8
FULL_OFFICERS = 7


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
