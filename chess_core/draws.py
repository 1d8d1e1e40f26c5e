"""The drawing rules."""

from chess_core.bitboards import LIGHT_SQUARES, several
from chess_core.constants import BISHOP, FIFTY_MOVE_PLIES, KNIGHT, PAWN, SHORTEST_CYCLE
from chess_core.movegen import legal_moves
from chess_core.moves import MoveList
from chess_core.position import Position, straight_sliders
from plywood_base.jit.decorators import inline
from plywood_base.jit.records import Table


@inline
def is_insufficient_material(pos: Position) -> bool:
    """No mate is possible: at most one knight, or only bishops that share a colour."""
    if pos.by_kind[PAWN] | straight_sliders(pos):
        return False
    bishops = pos.by_kind[BISHOP]
    if pos.by_kind[KNIGHT]:
        return not several(pos.by_kind[KNIGHT] | bishops)
    return bishops & LIGHT_SQUARES == 0 or bishops & ~LIGHT_SQUARES == 0


@inline
def is_repetition(pos: Position, keys: Table[int], index: int, ply: int) -> bool:
    """`keys[:index]` are the positions before this one, the last `ply` of them inside the search.

    There one recurrence is a draw, as it could be repeated at will. From the game it takes two.
    """
    seen = False
    back = SHORTEST_CYCLE
    while back <= pos.reversible_plies:
        if keys[index - back] == pos.key:
            if seen or back <= ply:
                return True
            seen = True
        back += 2
    return False


@inline
def is_fifty_move_draw(pos: Position, scratch: MoveList) -> bool:
    """Checkmate outranks the rule."""
    return pos.halfmove_clock >= FIFTY_MOVE_PLIES and (not pos.checkers or legal_moves(pos, scratch) > 0)


@inline
def is_draw(pos: Position, keys: Table[int], index: int, ply: int, scratch: MoveList) -> bool:
    """A draw by any rule but stalemate."""
    if is_fifty_move_draw(pos, scratch):
        return True
    return is_insufficient_material(pos) or is_repetition(pos, keys, index, ply)
