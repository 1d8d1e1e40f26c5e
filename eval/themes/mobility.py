"""Mobility. This is the one walk over the pieces, so it also fills the attack maps."""

from chess_core.attacks import line, piece_attacks
from chess_core.bitboards import bit, contains, without_lowest
from chess_core.constants import BISHOP, KNIGHT, QUEEN, ROOK
from chess_core.position import Position, king_square, men_of, occupied
from eval import terms
from eval.board.attack_maps import AttackMaps, note_attacks
from eval.board.sinks import Sink, add, focus_on, mark
from eval.themes.placement import piece_placement
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount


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
def mobility_index(kind: int, squares: int) -> int:
    if kind == KNIGHT:
        return terms.KNIGHT_MOBILITY[squares]
    if kind == BISHOP:
        return terms.BISHOP_MOBILITY[squares]
    return terms.ROOK_MOBILITY[squares] if kind == ROOK else terms.QUEEN_MOBILITY[squares]


@inline
def pieces_of_kind(sink: Sink, pos: Position, maps: AttackMaps, us: int, kind: int) -> None:
    men = men_of(pos, us, kind)
    while men:
        square = lowest_bit(men)
        attacks = reach(pos, us, kind, square)
        note_attacks(maps, us, kind, attacks)
        on_ring = attacks & maps.king_ring[us ^ 1]
        maps.ring_attackers[us] += on_ring != 0
        maps.ring_attacks[us, kind] += popcount(on_ring)
        safe = attacks & maps.mobility_area[us]
        focus_on(sink, bit(square))
        mark(sink, safe)
        add(sink, us, mobility_index(kind, popcount(safe)))
        piece_placement(sink, pos, maps, us, kind, square)
        men = without_lowest(men)


@inline
def piece_activity(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    # Spelled out, so that each loop is compiled for its own kind.
    pieces_of_kind(sink, pos, maps, us, KNIGHT)
    pieces_of_kind(sink, pos, maps, us, BISHOP)
    pieces_of_kind(sink, pos, maps, us, ROOK)
    pieces_of_kind(sink, pos, maps, us, QUEEN)
