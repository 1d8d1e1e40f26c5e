"""Mobility. This is the one walk over the pieces, so it also fills the attack maps."""

import chess

from chess_core.attacks import line, piece_attacks
from chess_core.bitboards import bit, contains, forward, without_lowest
from chess_core.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess_core.position import Position, king_square, men_of, occupied
from eval import terms
from eval.board.attack_maps import AttackMaps, held_by, king_flights, note_attacks
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.themes.placement import piece_placement
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import signed

BLACK_HALF = signed(chess.BB_RANK_5 | chess.BB_RANK_6 | chess.BB_RANK_7 | chess.BB_RANK_8)


@inline
def reach(pos: Position, maps: AttackMaps, us: int, kind: int, square: int) -> int:
    """A piece's attacks, through its own side's batteries, and only along the line of a pin."""
    blockers = occupied(pos)
    if kind in (BISHOP, ROOK):
        blockers ^= men_of(pos, us, QUEEN) | men_of(pos, us, kind)
    attacks = piece_attacks(kind, square, blockers)
    if contains(maps.king_shields[us], square):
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
    enemy_half = BLACK_HALF if us == WHITE else ~BLACK_HALF
    while men:
        square = lowest_bit(men)
        attacks = reach(pos, maps, us, kind, square)
        note_attacks(maps, us, kind, attacks)
        on_ring = attacks & maps.king_ring[us ^ 1]
        maps.ring_attackers[us] += on_ring != 0
        maps.ring_attacks[us, kind] += popcount(on_ring)
        safe = attacks & maps.mobility_area[us]
        focus_on(sink, bit(square))
        mark(sink, safe)
        add(sink, us, mobility_index(kind, popcount(safe)))
        add_each(sink, us, terms.FORWARD_MOBILITY[kind - KNIGHT], safe & enemy_half)
        piece_placement(sink, pos, us, kind, square, attacks)
        men = without_lowest(men)


@inline
def piece_activity(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    # Spelled out, so that each loop is compiled for its own kind.
    pieces_of_kind(sink, pos, maps, us, KNIGHT)
    pieces_of_kind(sink, pos, maps, us, BISHOP)
    pieces_of_kind(sink, pos, maps, us, ROOK)
    pieces_of_kind(sink, pos, maps, us, QUEEN)


@inline
def safe_for_pawns(maps: AttackMaps, us: int) -> int:
    return ~maps.by_kind[us ^ 1, PAWN] & (maps.once[us] | ~maps.once[us ^ 1])


@inline
def freedom(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    """The mobility that can be told only once all attacks are known."""
    them = us ^ 1
    focus_on(sink, men_of(pos, us, KING))
    add(sink, us, terms.KING_MOBILITY[popcount(king_flights(pos, maps, us))])
    pushes = forward(us, men_of(pos, us, PAWN)) & ~occupied(pos) & safe_for_pawns(maps, us)
    focus_on(sink, NO_MEN)
    add_each(sink, us, terms.PAWN_MOBILITY[0], pushes)
    add_each(sink, us, terms.RESTRICTION[0], maps.once[us] & maps.once[them] & ~held_by(maps, them))
