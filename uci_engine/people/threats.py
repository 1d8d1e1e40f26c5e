"""Who attacks what, as a person sees it at a glance: pins are ignored."""

from chess_core.attacks import king_attacks, pawn_attacks, piece_attacks
from chess_core.bitboards import bit, contains, several, without_lowest
from chess_core.constants import KING, NO_PIECE, PAWN, PIECE_POINTS, QUEEN
from chess_core.moves import NO_MOVE, origin_of, target_of
from chess_core.position import Position, attackers, king_square, men_of, occupied
from plywood_base.jit.decorators import kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.records import constant

POINTS = constant(PIECE_POINTS)
DANGER_BY_POINTS = constant([0, 1, 2, 2, 3, 3, 4, 4, 4, 4])


@kernel
def attackers_of(pos: Position, side: int, square: int) -> int:
    return attackers(pos, side, square, occupied(pos))


@kernel
def cheapest(pos: Position, men: int) -> int:
    kind = PAWN
    while kind < NO_PIECE and not men & pos.by_kind[kind]:
        kind += 1
    return kind


@kernel
def dearest(pos: Position, men: int) -> int:
    for kind in range(KING, PAWN - 1, -1):
        if men & pos.by_kind[kind]:
            return kind
    return NO_PIECE


@kernel
def attacks_as(pos: Position, side: int, kind: int, square: int) -> int:
    if kind == NO_PIECE:  # After castling.
        return 0
    return pawn_attacks(side, bit(square)) if kind == PAWN else piece_attacks(kind, square, occupied(pos))


@kernel
def attacks_of(pos: Position, side: int, men: int) -> int:
    squares = 0
    while men:
        square = lowest_bit(men)
        squares |= attacks_as(pos, side, pos.kind_on[square], square)
        men = without_lowest(men)
    return squares


@kernel
def attacks_around(pos: Position, side: int, earlier: int) -> tuple[int, int]:
    """Those of the man that made an earlier move, from its origin and from its target."""
    if earlier == NO_MOVE or not contains(pos.by_side[side], target_of(earlier)):
        return 0, 0
    kind = pos.kind_on[target_of(earlier)]
    return attacks_as(pos, side, kind, origin_of(earlier)), attacks_as(pos, side, kind, target_of(earlier))


@kernel
def danger(pos: Position, side: int) -> int:
    """A class for the most that the side stands to lose on one square."""
    most, men = 0, pos.by_side[side] & ~pos.by_kind[KING]
    while men:
        square = lowest_bit(men)
        taker = cheapest(pos, attackers_of(pos, side ^ 1, square))
        if taker != NO_PIECE:
            loss = POINTS[pos.kind_on[square]]
            if attackers_of(pos, side, square):
                loss -= POINTS[min(taker, QUEEN)]
            most = max(most, loss)
        men = without_lowest(men)
    return DANGER_BY_POINTS[most]


@kernel
def outnumbered(pos: Position, side: int) -> int:
    """The side's men that have more attackers than defenders."""
    found, men = 0, pos.by_side[side] & ~pos.by_kind[KING]
    while men:
        square = lowest_bit(men)
        if popcount(attackers_of(pos, side ^ 1, square)) > popcount(attackers_of(pos, side, square)):
            found |= bit(square)
        men = without_lowest(men)
    return found


@kernel
def attacked_twice(pos: Position, side: int, squares: int) -> int:
    found = 0
    while squares:
        square = lowest_bit(squares)
        if several(attackers_of(pos, side, square)):
            found |= bit(square)
        squares = without_lowest(squares)
    return found


@kernel
def threatens_king(pos: Position, side: int) -> bool:
    """The queen has a backed square beside the enemy king, which he alone defends."""
    queens = men_of(pos, side, QUEEN)
    squares = king_attacks(king_square(pos, side ^ 1)) & attacks_of(pos, side, queens) & ~pos.by_side[side]
    while squares:
        square = lowest_bit(squares)
        is_backed = several(attackers(pos, side, square, occupied(pos) & ~queens))
        if is_backed and not several(attackers_of(pos, side ^ 1, square)):
            return True
        squares = without_lowest(squares)
    return False
