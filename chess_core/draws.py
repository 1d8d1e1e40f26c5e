"""The drawing rules."""

from chess_core.attacks import piece_attacks
from chess_core.bitboards import LIGHT_SQUARES, several
from chess_core.constants import BISHOP, FIFTY_MOVE_PLIES, KNIGHT, PAWN
from chess_core.makemove import likely_key_after
from chess_core.movegen import legal_moves
from chess_core.moves import NORMAL, MoveList, encode
from chess_core.position import Position, occupied, straight_sliders
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Table

SHORTEST_CYCLE = 4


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
def is_one_move_from(pos: Position, earlier: Position) -> bool:
    """Whether a piece can go back to where it stood in an earlier position, and so repeat it."""
    now, then = pos.by_side[pos.side], earlier.by_side[pos.side]
    away, home = now & ~then, then & ~now
    if not away or several(away):
        return False
    origin = lowest_bit(away)
    if likely_key_after(pos, encode(origin, lowest_bit(home), NORMAL)) != earlier.key:
        return False
    return piece_attacks(pos.kind_on[origin], origin, occupied(pos)) & home != 0


@inline
def is_draw(pos: Position, keys: Table[int], index: int, ply: int, scratch: MoveList) -> bool:
    """A draw by any rule but stalemate. Checkmate outranks the fifty-move rule."""
    if pos.halfmove_clock >= FIFTY_MOVE_PLIES:
        return not pos.checkers or legal_moves(pos, scratch) > 0
    return is_insufficient_material(pos) or is_repetition(pos, keys, index, ply)
