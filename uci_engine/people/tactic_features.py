"""What a move takes, attacks and defends, and what it does to the fight between other men."""

from chess_core.attacks import king_attacks
from chess_core.bitboards import bit, file_mask, several, without_lowest
from chess_core.constants import KING, PAWN
from chess_core.position import Position, diagonal_sliders, king_square, men_of, pinned_men, straight_sliders
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount
from uci_engine.people import tables
from uci_engine.people.tables import FARTHEST
from uci_engine.people.threats import (
    POINTS,
    attacked_twice,
    attackers_of,
    attacks_of,
    cheapest,
    danger,
    dearest,
    outnumbered,
    threatens_king,
)
from uci_engine.people.view import MoveView, add, few

MOST_RING_SQUARES = tables.KING_ATTACK.shape[1] - 1


@kernel
def add_material(view: MoveView, pos: Position) -> None:
    overview, their_danger = view.overview, danger(view.after, pos.side ^ 1)
    add(view, tables.TAKING[view.kind, view.victim, view.exchange, view.checks])
    add(view, tables.TRADE[overview.standing, view.victim, view.exchange, view.takes_back])
    add(view, tables.OWN_DANGER[overview.own_danger, view.own_danger, view.move_type])
    add(view, tables.THEIR_DANGER[overview.their_danger, their_danger, view.move_type, view.is_safe])


@inline
def threatened(pos: Position, owner: int, attacker: int, men: int) -> tuple[int, int]:
    """Of the men that this kind of man attacks: those that are worth taking, and the undefended ones among them."""
    worth_more = undefended = 0
    while men:
        square = lowest_bit(men)
        if pos.kind_on[square] == KING or POINTS[pos.kind_on[square]] > POINTS[attacker]:
            worth_more |= bit(square)
        if not attackers_of(pos, owner, square):
            undefended |= bit(square)
        men = without_lowest(men)
    return worth_more | undefended, undefended


@kernel
def add_attacks(view: MoveView, pos: Position) -> None:
    after, us, them, kind, is_safe = view.after, pos.side, pos.side ^ 1, view.kind, view.is_safe
    before, now, last_moved = view.old_attacks, view.new_attacks, view.overview.last_moved
    chasers, is_defended = attackers_of(pos, them, view.origin), attackers_of(pos, us, view.origin) != 0
    add(view, tables.LEAVES[kind, cheapest(pos, chasers), is_defended, chasers & last_moved != 0, is_safe])
    hostile, defenders = attackers_of(after, them, view.target), attackers_of(after, us, view.target)
    add(view, tables.ENTERS[kind, cheapest(after, hostile), few(hostile), few(defenders), view.takes])
    victims, undefended = threatened(after, them, kind, now & ~before & after.by_side[them])
    best = 1 + dearest(after, victims) if victims else 0
    add(view, tables.AIMS[kind, best, few(victims), undefended != 0, now & last_moved != 0, is_safe])
    gain = popcount(now & ~after.by_side[us]) - popcount(before & ~pos.by_side[us])
    add(view, tables.REACH[kind, min(max(gain, -FARTHEST), FARTHEST) + FARTHEST])
    attacked = view.overview.attacked
    add(view, tables.GUARDS[kind, few(before & attacked), few(now & attacked & ~bit(view.origin))])
    ring = king_attacks(king_square(pos, them))
    old_hits, new_hits = min(popcount(before & ring), MOST_RING_SQUARES), min(popcount(now & ring), MOST_RING_SQUARES)
    add(view, tables.KING_ATTACK[kind, old_hits, new_hits, is_safe])


@kernel
def add_pressure(view: MoveView, pos: Position) -> None:
    after, us, them = view.after, pos.side, pos.side ^ 1
    pressed = view.new_attacks & ~view.old_attacks & after.by_side[them]
    piled_on = dearest(after, attacked_twice(after, us, pressed))
    add(view, tables.PILES_UP[view.kind, piled_on, pressed & pinned_men(after, them) != 0, view.is_safe])

    unmoved = pos.by_side[us] & after.by_side[us] & ~bit(view.target)
    sliders = (diagonal_sliders(pos) | straight_sliders(pos)) & unmoved
    old, new = attacks_of(pos, us, sliders), attacks_of(after, us, sliders)
    gain = popcount(new & ~after.by_side[us]) - popcount(old & ~pos.by_side[us])
    discovered = dearest(after, new & ~old & after.by_side[them])
    add(view, tables.UNMASKS[view.kind, discovered, 1 + (gain > 1) - (gain < -1), view.is_safe])
    add(view, tables.ABANDONS[view.kind, few(view.overview.outnumbered), few(outnumbered(after, us)), view.takes])


@kernel
def add_captor(view: MoveView, pos: Position) -> None:
    rival = cheapest(pos, attackers_of(pos, pos.side, view.target) & ~bit(view.origin))
    doubles = several(men_of(view.after, pos.side, PAWN) & file_mask(view.target))
    by_pawn = 1 + doubles if view.kind == PAWN and view.takes else 0
    add(view, tables.CAPTOR[view.kind, view.victim, rival, view.takes_back, by_pawn])


@kernel
def add_freedom(view: MoveView, pos: Position) -> None:
    after, us, them = view.after, pos.side, pos.side ^ 1
    covered = attacks_of(after, us, after.by_side[us])
    flights = few(king_attacks(king_square(pos, them)) & ~after.by_side[them] & ~covered)
    threat = 1 + view.overview.threatens_king if threatens_king(after, us) else 0
    add(view, tables.KING_NET[view.kind, view.checks, view.is_safe, flights, threat, threatens_king(after, them)])

    safe = ~view.overview.enemy_attacks
    before = popcount(view.old_attacks & safe & ~pos.by_side[us])
    now = popcount(view.new_attacks & safe & ~after.by_side[us])
    add(view, tables.SAFE_SQUARES[view.kind, min(before, FARTHEST), min(now, FARTHEST)])
