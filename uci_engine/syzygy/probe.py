"""A position's result by the tables."""

from chess_core.bitboards import FLIP_RANK, edge_distance, file_of
from chess_core.constants import BLACK, KING, NO_PIECE, PAWN, SIDES
from chess_core.makemove import make_move
from chess_core.movegen import legal_moves
from chess_core.position import Position, captured_kind, men_of, occupied
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import popcount
from uci_engine.syzygy.decode import stored_result
from uci_engine.syzygy.index import index_of, men_coded, pawn_numbers
from uci_engine.syzygy.layout import (
    DRAWN,
    MATERIAL_UNITS,
    SUBTABLE_BYTES,
    TABLE_VIEW_BYTES,
    UNKNOWN,
    Prober,
    TableView,
    subtable_at,
    table_view_at,
)


@inline
def material_of(pos: Position) -> int:
    material = 0
    for side in range(SIDES):
        for kind in range(KING):
            material += MATERIAL_UNITS[side, kind] * popcount(men_of(pos, side, kind))
    return material


@inline
def nearest_view(prober: Prober, material: int) -> TableView:
    low, high = 0, prober.view_count - 1
    while low < high:
        middle = (low + high) >> 1
        if table_view_at(prober.views + middle * TABLE_VIEW_BYTES).material < material:
            low = middle + 1
        else:
            high = middle
    return table_view_at(prober.views + low * TABLE_VIEW_BYTES)


@kernel
def look_up(prober: Prober, pos: Position) -> int:
    if occupied(pos) == pos.by_kind[KING]:
        return DRAWN
    view = nearest_view(prober, material_of(pos))
    if view.material != material_of(pos) or view.damaged:
        return UNKNOWN
    flipped = pos.side == BLACK if view.symmetric else view.flipped
    file = 0
    if pos.by_kind[PAWN]:
        pawns = men_coded(pos, subtable_at(view.subtables).men[0], flipped)
        file = edge_distance(file_of(pawn_numbers(pawns, FLIP_RANK * flipped)[1]))
    subtable = subtable_at(view.subtables + SUBTABLE_BYTES * (SIDES * file + (pos.side ^ flipped)))
    result = stored_result(subtable, index_of(subtable, pos, flipped))
    if result == UNKNOWN:
        view.damaged = True
    return result


@kernel
def probe_result(prober: Prober, pos: Position, captures: int, alpha: int, beta: int) -> int:
    """Where a capture is best, the tables hold whatever packs well, and they know no en passant. So try those first."""
    moves, child, has_others = prober.moves[captures], prober.positions[captures], False
    for index in range(legal_moves(pos, moves)):
        if captured_kind(pos, moves.moves[index]) == NO_PIECE:
            has_others = True
            continue
        prober.positions[captures] = pos
        make_move(child, moves.moves[index])
        reply = probe_result(prober, child, captures + 1, -beta, -alpha)
        if reply == UNKNOWN:
            return UNKNOWN
        alpha = max(alpha, -reply)
        if alpha >= beta:
            return alpha
    return max(alpha, look_up(prober, pos)) if has_others or moves.length == 0 else alpha
