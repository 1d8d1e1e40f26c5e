"""The safety of a side's own king.

Danger grows faster than the sum of its signs. Other engines square a weighted sum. To stay linear,
the tables here are indexed by the size of the assault, and by a plain count of the signs.
"""

import chess

from chess_core.attacks import piece_attacks
from chess_core.bitboards import (
    FIFTH_RANK,
    FLIP_RANK,
    WING_FILES,
    bit,
    file_of,
    without_lowest,
)
from chess_core.constants import KING, KNIGHT, QUEEN, SIDES
from chess_core.position import Position, king_square, men_of, occupied, pieces_of
from eval import terms
from eval.board.attack_maps import AttackMaps, king_flights
from eval.board.sinks import Sink, add, add_each, add_scale, focus_on, mark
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
def assault_on(pos: Position, maps: AttackMaps, us: int) -> int:
    """An index for the axis ASSAULT."""
    return 1 + min(maps.ring_attackers[us ^ 1], MOST_ATTACKERS) if men_of(pos, us ^ 1, QUEEN) else 0


@inline
def weak_squares(maps: AttackMaps, us: int) -> int:
    """Attacked, and defended at most by king or queen."""
    return maps.once[us ^ 1] & ~maps.twice[us] & (~maps.once[us] | maps.by_kind[us, KING] | maps.by_kind[us, QUEEN])


@inline
def checks_by(pos: Position, maps: AttackMaps, us: int, kind: int) -> tuple[int, int]:
    """The squares from which a kind of enemy piece can check: safely, and not."""
    them = us ^ 1
    squares = piece_attacks(kind, king_square(pos, us), occupied(pos)) & maps.by_kind[them, kind] & ~pos.by_side[them]
    safe = ~maps.once[us] | weak_squares(maps, us) & maps.twice[them]
    if kind == QUEEN:
        safe &= ~maps.by_kind[us, QUEEN]
    return squares & safe, squares & ~safe


@inline
def checks(sink: Sink, pos: Position, maps: AttackMaps, us: int, assault: int) -> int:
    """Returns their signs."""
    signs = kinds = 0
    for kind in range(KNIGHT, KING):
        safe, unsafe = checks_by(pos, maps, us, kind)
        add_each(sink, us, terms.SAFE_CHECKS[assault, kind - KNIGHT], safe)
        kinds |= int(safe != 0) << (kind - KNIGHT)
        signs += SAFE_CHECK_SIGNS if safe else int(unsafe != 0)
    flights = king_flights(pos, maps, us)
    add(sink, us, terms.KING_MOBILITY[popcount(flights)])
    mark(sink, flights)
    add(sink, us, terms.CHECKS_AND_FLIGHTS[maps.balance.kinds[us ^ 1], pos.side == us, popcount(flights), kinds])
    return signs


@inline
def pins(sink: Sink, pos: Position, us: int) -> None:
    mark(sink, pos.king_shields[us] & pieces_of(pos, us ^ 1))
    add(sink, us, terms.DISCOVERY[0], pos.king_shields[us] & pieces_of(pos, us ^ 1) != 0)
    pinned = pos.king_shields[us] & pos.by_side[us]
    while pinned:
        focus_on(sink, bit(lowest_bit(pinned)))
        add(sink, us, terms.PINNED[pos.kind_on[lowest_bit(pinned)]])
        pinned = without_lowest(pinned)


@inline
def pressure(sink: Sink, pos: Position, maps: AttackMaps, us: int, queen_on: bool, signs: int) -> None:
    force = min(maps.balance.piece_points[us ^ 1] // POINTS_PER_ROW, LAST_ROW)
    standing, moving, sign_pairs = maps.balance.standing[us], pos.side == us, signs >> 1
    add(sink, us, terms.KING_PRESSURE[queen_on, signs])
    add(sink, us, terms.PRESSURE_BY_TURN[queen_on, moving, sign_pairs])
    add(sink, us, terms.PRESSURE_BY_FORCE[force, sign_pairs])
    add(sink, us, terms.PRESSURE_BY_LEAD[standing, queen_on, moving, sign_pairs])
    add_scale(sink, terms.SCALE_BY_PRESSURE[standing, queen_on, moving, sign_pairs])


@inline
def king_flank(pos: Position, us: int) -> int:
    return FLANKS[us, file_of(king_square(pos, us))]


@inline
def king_safety(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, king, ring = us ^ 1, king_square(pos, us), maps.king_ring[us]
    signs, assault = maps.ring_attackers[them], assault_on(pos, maps, us)
    queen_on = assault > 0

    focus_on(sink, bit(king))
    for kind in range(KNIGHT, KING):
        mark(sink, ring & maps.by_kind[them, kind])
        add(sink, us, terms.RING_ATTACKS[assault, kind - KNIGHT], maps.ring_attacks[them, kind])
        signs += maps.ring_attacks[them, kind]
    weak = weak_squares(maps, us) & ring
    add_each(sink, us, terms.WEAK_RING[assault], weak)
    signs += WEAK_SQUARE_SIGNS * popcount(weak)

    signs += checks(sink, pos, maps, us, assault)
    add_each(sink, us, terms.KING_LINES[assault], piece_attacks(QUEEN, king, occupied(pos)) & ~occupied(pos))

    flank = king_flank(pos, us)
    flank_attacks = popcount(flank & maps.once[them]) + popcount(flank & maps.twice[them])
    add(sink, us, terms.FLANK_ATTACKS[queen_on], flank_attacks)
    signs += flank_attacks // FLANK_ATTACKS_PER_SIGN

    pressure(sink, pos, maps, us, queen_on, min(signs, MOST_SIGNS))
    add_each(sink, us, terms.CASTLING_RIGHTS[0], pos.castling & pos.by_side[us])
    pins(sink, pos, us)
