"""What a move does to the fight between other men."""

from chess_core.attacks import king_attacks
from chess_core.bitboards import bit, file_mask, several, without_lowest
from chess_core.constants import KING, PAWN, QUEEN
from chess_core.moves import origin_of, target_of
from chess_core.position import (
    Position,
    attackers,
    diagonal_sliders,
    king_square,
    men_of,
    occupied,
    pinned_men,
    straight_sliders,
)
from plywood_base.jit.decorators import kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount
from uci_engine.people import tables
from uci_engine.people.view import FARTHEST, MoveView, attackers_of, attacks_of, cheapest, dearest, few, note


@kernel
def outnumbered(pos: Position, side: int) -> int:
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


@kernel
def note_pressure(view: MoveView, pos: Position, move: int) -> None:
    after, us, them = view.after, pos.side, pos.side ^ 1
    pressed = view.new_attacks & ~view.old_attacks & after.by_side[them]
    piled_on, hits_pinned = dearest(after, attacked_twice(after, us, pressed)), pressed & pinned_men(after, them) != 0
    note(view, tables.PILES_UP[view.kind, piled_on, hits_pinned, view.is_safe])

    unmoved = pos.by_side[us] & after.by_side[us] & ~bit(target_of(move))
    sliders = (diagonal_sliders(pos) | straight_sliders(pos)) & unmoved
    old, new = attacks_of(pos, us, sliders), attacks_of(after, us, sliders)
    gain = popcount(new & ~after.by_side[us]) - popcount(old & ~pos.by_side[us])
    unmasked = dearest(after, new & ~old & after.by_side[them])
    note(view, tables.UNMASKS[view.kind, unmasked, 1 + (gain > 1) - (gain < -1), view.is_safe])
    note(view, tables.ABANDONS[view.kind, few(outnumbered(pos, us)), few(outnumbered(after, us)), view.takes])


@kernel
def note_captor(view: MoveView, pos: Position, move: int, takes_back: bool) -> None:
    us, target = pos.side, target_of(move)
    rival = cheapest(pos, attackers_of(pos, us, target) & ~bit(origin_of(move)))
    doubles = several(men_of(view.after, us, PAWN) & file_mask(target))
    by_pawn = 1 + doubles if view.kind == PAWN and view.takes else 0
    note(view, tables.CAPTOR[view.kind, view.victim, rival, takes_back, by_pawn])


@kernel
def note_freedom(view: MoveView, pos: Position) -> None:
    after, us, them = view.after, pos.side, pos.side ^ 1
    covered = attacks_of(after, us, after.by_side[us])
    flights = few(king_attacks(king_square(pos, them)) & ~after.by_side[them] & ~covered)
    threat = 1 + threatens_king(pos, us) if threatens_king(after, us) else 0
    note(view, tables.KING_NET[view.kind, view.checks, view.is_safe, flights, threat, threatens_king(after, them)])

    unsafe = attacks_of(pos, them, pos.by_side[them])
    before = popcount(view.old_attacks & ~unsafe & ~pos.by_side[us])
    now = popcount(view.new_attacks & ~unsafe & ~after.by_side[us])
    note(view, tables.SAFE_SQUARES[view.kind, min(before, FARTHEST), min(now, FARTHEST)])
