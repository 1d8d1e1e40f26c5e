"""Mobility. It needs what each piece attacks, so it also fills the attack maps."""

from chess_core.attacks import line, piece_attacks
from chess_core.bitboards import bit, contains, without_lowest
from chess_core.constants import BISHOP, KNIGHT, QUEEN, ROOK
from chess_core.position import Position, king_square, men_of, occupied, pieces_of
from eval import terms
from eval.board.attack_maps import AttackMaps, note_attacks
from eval.board.sinks import Sink, add, focus_on, mark, view_from
from eval.themes.placement import minors_by_pawns, piece_placement
from plywood_base.jit.decorators import disjoint, inline, one_copy
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import constant

MOBILITIES = (terms.KNIGHT_MOBILITY, terms.BISHOP_MOBILITY, terms.ROOK_MOBILITY, terms.QUEEN_MOBILITY)
FIRST_CELLS = constant([term[0] for term in MOBILITIES])


@inline
def reach(pos: Position, us: int, kind: int, square: int) -> int:
    """A piece's attacks, through its own side's batteries, and only along the line of a pin."""
    blockers = occupied(pos)
    if kind in (BISHOP, ROOK):
        blockers ^= men_of(pos, us, QUEEN) | men_of(pos, us, kind)
    attacks = piece_attacks(kind, square, blockers)
    if contains(pos.king_shields[us], square):
        attacks &= line(king_square(pos, us), square)
    return attacks


@inline
def map_kind(pos: Position, maps: AttackMaps, us: int, kind: int) -> None:
    men, by_kind = men_of(pos, us, kind), 0
    while men:
        square = lowest_bit(men)
        maps.by_square[square] = reach(pos, us, kind, square)
        by_kind |= maps.by_square[square]
        men = without_lowest(men)
    maps.by_kind[us, kind] = by_kind


@inline
def one_piece(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int) -> None:
    kind, attacks = pos.kind_on[square], maps.by_square[square]
    note_attacks(maps, us, attacks)
    on_ring = attacks & maps.king_ring[us ^ 1]
    maps.ring_attackers[us] += on_ring != 0
    maps.ring_attacks[us, kind] += popcount(on_ring)
    safe = attacks & maps.mobility_area[us]
    focus_on(sink, bit(square))
    mark(sink, safe)
    add(sink, us, FIRST_CELLS[kind - KNIGHT] + popcount(safe))
    piece_placement(sink, pos, maps, us, kind, square)


@disjoint
@one_copy
def piece_activity(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    """Only the attacks have a loop for each kind. For a piece or two, a long loop costs more to start than to run."""
    map_kind(pos, maps, us, KNIGHT)
    map_kind(pos, maps, us, BISHOP)
    map_kind(pos, maps, us, ROOK)
    map_kind(pos, maps, us, QUEEN)
    view_from(sink, us)
    pieces = pieces_of(pos, us)
    while pieces:
        one_piece(sink, pos, maps, us, lowest_bit(pieces))
        pieces = without_lowest(pieces)
    minors_by_pawns(sink, pos, us)
