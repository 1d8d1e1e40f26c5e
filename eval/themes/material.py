"""Material, and how the pieces' values depend on what else is on the board."""

from chess_core.constants import BISHOP, KING, KNIGHT, PAWN
from chess_core.position import Position, men_of
from eval.board.balance import army_of, count_pawns, count_pieces, has_bishop_pair
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.terms import ARMIES, ARMIES_BY_PAWNS, BISHOP_PAIR, MATERIAL, NO_PAWNS, PIECE_BY_PAWNS, PIECE_LEAD, TWIN_PIECES
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import popcount


@inline
def material(sink: Sink, pos: Position, us: int) -> None:
    focus_on(sink, NO_MEN)
    for kind in range(KING):
        add_each(sink, us, MATERIAL[kind], men_of(pos, us, kind))


@inline
def imbalance(sink: Sink, pos: Position, us: int) -> None:
    pawns = count_pawns(men_of(pos, us, PAWN))
    focus_on(sink, NO_MEN)
    add(sink, us, NO_PAWNS[0], pawns == 0)
    for kind in range(KNIGHT, KING):
        add_each(sink, us, PIECE_BY_PAWNS[kind - KNIGHT, pawns], men_of(pos, us, kind))
        add(sink, us, TWIN_PIECES[kind - KNIGHT], popcount(men_of(pos, us, kind)) > 1)
    mark(sink, men_of(pos, us, BISHOP))
    add(sink, us, BISHOP_PAIR[0], has_bishop_pair(pos, us))
    theirs = count_pieces(pos, us ^ 1)
    add(sink, us, PIECE_LEAD[theirs], count_pieces(pos, us) > theirs)
    our_army, their_army = army_of(pos, us), army_of(pos, us ^ 1)
    add(sink, us, ARMIES[our_army, their_army])
    add(sink, us, ARMIES_BY_PAWNS[our_army, their_army, pawns, count_pawns(men_of(pos, us ^ 1, PAWN))])
