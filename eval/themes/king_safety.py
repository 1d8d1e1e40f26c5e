"""The safety of a side's own king.

Danger grows faster than the sum of its signs. Other engines square a weighted sum. To stay linear,
the tables here are indexed by the size of the assault, and by a plain count of the signs.
"""

import chess

from chess_core.attacks import bishop_attacks, knight_attacks, rook_attacks
from chess_core.bitboards import (
    FIFTH_RANK,
    FLIP_RANK,
    WING_FILES,
    bit,
    file_of,
    without_lowest,
)
from chess_core.constants import BISHOP, KING, KNIGHT, QUEEN, ROOK, SIDES
from chess_core.position import Position, king_square, men_of, occupied, pieces_of
from eval import terms
from eval.board.attack_maps import AttackMaps, king_flights
from eval.board.sinks import Sink, add, add_each, focus_on, mark
from eval.board.viewpoint import king_cell, ring_pattern
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import constant, signed

MOST_ATTACKERS = len(terms.ASSAULT.labels) - 2
MOST_SIGNS = terms.KING_PRESSURE.shape[1] - 1
POINTS_PER_ROW, LAST_ROW = 4, terms.PRESSURE_BY_FORCE.shape[0] - 1
# How many signs each of these counts as. Every attack on the ring, and every attacker, is one.
SAFE_CHECK_SIGNS, WEAK_SQUARE_SIGNS, FLANK_ATTACKS_PER_SIGN = 4, 2, 4


def _flank(side: int, king_file: int) -> int:
    """The king's half of the board and the files next to the king, up to the fifth rank."""
    files = [file for file in range(8) if file // WING_FILES == king_file // WING_FILES or abs(file - king_file) == 1]
    squares = [chess.square(file, rank) ^ side * FLIP_RANK for file in files for rank in range(FIFTH_RANK + 1)]
    return signed(int(chess.SquareSet(squares)))


FLANKS = constant([[_flank(side, file) for file in range(8)] for side in range(SIDES)])


@inline
def checks_by(
    sink: Sink, pos: Position, maps: AttackMaps, us: int, kind: int, squares: int, safe: int, assault: int
) -> int:
    """Count the checks that a kind of enemy piece has from `squares`, and return their signs."""
    if not men_of(pos, us ^ 1, kind):
        return 0
    checks = squares & maps.by_kind[us ^ 1, kind]
    add_each(sink, us, terms.SAFE_CHECKS[assault, kind - KNIGHT], checks & safe)
    add_each(sink, us, terms.UNSAFE_CHECKS[assault > 0, kind - KNIGHT], checks & ~safe)
    mark(sink, checks & safe)
    add(sink, us, terms.CHECK_AT_HAND[assault > 0, kind - KNIGHT], (checks & safe != 0) & (pos.side != us))
    return SAFE_CHECK_SIGNS if checks & safe else int(checks != 0)


@inline
def pins(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    mark(sink, maps.king_shields[us] & pieces_of(pos, us ^ 1))
    add(sink, us, terms.DISCOVERY[0], maps.king_shields[us] & pieces_of(pos, us ^ 1) != 0)
    pinned = maps.king_shields[us] & pos.by_side[us]
    while pinned:
        focus_on(sink, bit(lowest_bit(pinned)))
        add(sink, us, terms.PINNED[pos.kind_on[lowest_bit(pinned)]])
        pinned = without_lowest(pinned)


@inline
def pressure(sink: Sink, pos: Position, maps: AttackMaps, us: int, queen_on: bool, signs: int) -> None:
    force = min(maps.balance.piece_points[us ^ 1] // POINTS_PER_ROW, LAST_ROW)
    add(sink, us, terms.KING_PRESSURE[queen_on, signs])
    add(sink, us, terms.PRESSURE_BY_TURN[queen_on, pos.side == us, signs >> 1])
    add(sink, us, terms.PRESSURE_BY_FORCE[force, signs >> 1])


@inline
def flights(sink: Sink, pos: Position, maps: AttackMaps, us: int, queen_on: bool) -> None:
    king, squares = king_square(pos, us), king_flights(pos, maps, us)
    pattern = ring_pattern(us, king, maps.king_ring[us], squares)
    mark(sink, squares)
    add(sink, us, terms.RING_FLIGHTS[queen_on, pos.side == us, king_cell(us, king), pattern])


@inline
def king_safety(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, king, ring = us ^ 1, king_square(pos, us), maps.king_ring[us]
    queen_on = men_of(pos, them, QUEEN) != 0
    signs = maps.ring_attackers[them]
    assault = 1 + min(signs, MOST_ATTACKERS) if queen_on else 0

    focus_on(sink, bit(king))
    flights(sink, pos, maps, us, queen_on)
    for kind in range(KNIGHT, KING):
        mark(sink, ring & maps.by_kind[them, kind])
        add(sink, us, terms.RING_ATTACKS[assault, kind - KNIGHT], maps.ring_attacks[them, kind])
        signs += maps.ring_attacks[them, kind]
    poorly_defended = ~maps.twice[us] & (~maps.once[us] | maps.by_kind[us, KING] | maps.by_kind[us, QUEEN])
    weak = maps.once[them] & poorly_defended
    add_each(sink, us, terms.WEAK_RING[assault], weak & ring)
    signs += WEAK_SQUARE_SIGNS * popcount(weak & ring)
    defended = ring & (maps.by_kind[us, KNIGHT] | maps.by_kind[us, BISHOP])
    add_each(sink, us, terms.RING_DEFENDERS[assault], defended)

    safe = ~maps.once[us] | weak & maps.twice[them]
    open_to_them = ~pos.by_side[them]
    diagonals = bishop_attacks(king, occupied(pos)) & open_to_them
    straights = rook_attacks(king, occupied(pos)) & open_to_them
    signs += checks_by(sink, pos, maps, us, KNIGHT, knight_attacks(king) & open_to_them, safe, assault)
    signs += checks_by(sink, pos, maps, us, BISHOP, diagonals, safe, assault)
    signs += checks_by(sink, pos, maps, us, ROOK, straights, safe, assault)
    signs += checks_by(sink, pos, maps, us, QUEEN, diagonals | straights, safe & ~maps.by_kind[us, QUEEN], assault)
    add_each(sink, us, terms.KING_LINES[assault], (diagonals | straights) & ~pos.by_side[us])

    camp = FLANKS[us, file_of(king)]
    flank_attacks = popcount(camp & maps.once[them]) + popcount(camp & maps.twice[them])
    add(sink, us, terms.FLANK_ATTACKS[queen_on], flank_attacks)
    add_each(sink, us, terms.FLANK_DEFENCE[queen_on], camp & maps.once[us])
    signs += flank_attacks // FLANK_ATTACKS_PER_SIGN

    pressure(sink, pos, maps, us, queen_on, min(signs, MOST_SIGNS))
    add_each(sink, us, terms.CASTLING_RIGHTS[0], pos.castling & pos.by_side[us])
    pins(sink, pos, maps, us)
