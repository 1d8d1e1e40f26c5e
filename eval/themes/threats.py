"""Attacks on enemy men, now or after one move."""

from chess_core.attacks import bishop_attacks, knight_attacks, pawn_attacks, rook_attacks
from chess_core.bitboards import THIRD_RANK, bit, contains, forward, rank_mask, several, without_lowest
from chess_core.constants import BISHOP, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK
from chess_core.position import Position, men_of, occupied, pieces_of, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps, held_by, kinds_on
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.themes.mobility import safe_for_pawns
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit

NO_DEFENDER = 1 << KINDS


@inline
def exchange_on(sink: Sink, pos: Position, maps: AttackMaps, us: int, square: int, attackers: int) -> None:
    them, moving, victim = us ^ 1, pos.side == us, pos.kind_on[square]
    attacker, defender = lowest_bit(attackers), lowest_bit(kinds_on(maps, them, square) | NO_DEFENDER)
    doubled, backed = contains(maps.twice[us], square), contains(maps.twice[them], square)
    add(sink, us, terms.ATTACKED[moving, victim, attacker, doubled, defender, backed])


@inline
def direct_threats(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, moving = us ^ 1, pos.side == us
    held = held_by(maps, them)
    targets = pieces_of(pos, them) | men_of(pos, them, PAWN) & ~held
    victims = maps.once[us] & pos.by_side[them] & ~pos.by_kind[KING]
    while victims:
        square = lowest_bit(victims)
        victim, is_held = pos.kind_on[square], contains(held, square)
        focus_on(sink, bit(square))
        attackers = kinds_on(maps, us, square)
        exchange_on(sink, pos, maps, us, square, attackers)
        threatening = attackers * contains(targets, square)
        for kind in range(KINDS):
            add(sink, us, terms.THREAT[moving, kind, victim, is_held], contains(threatening, kind))
        victims = without_lowest(victims)

    hanging = pieces_of(pos, them) & maps.once[us] & ~maps.once[them]
    by_minors = maps.by_kind[us, KNIGHT] | maps.by_kind[us, BISHOP]
    outvalued = maps.by_kind[us, PAWN] | by_minors & straight_sliders(pos)
    outvalued |= maps.by_kind[us, ROOK] & pos.by_kind[QUEEN]
    focus_on(sink, NO_MEN)
    add_each(sink, us, terms.HANGING[moving], hanging)
    in_danger = hanging | outvalued & pieces_of(pos, them)
    mark(sink, in_danger)
    add(sink, us, terms.DOUBLE_THREAT[moving], several(in_danger))


@inline
def push_threats(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    empty = ~occupied(pos)
    pushes = forward(us, men_of(pos, us, PAWN)) & empty
    pushes |= forward(us, pushes & rank_mask(us, THIRD_RANK)) & empty
    targets = pieces_of(pos, us ^ 1) | men_of(pos, us ^ 1, KING)
    attacked = pawn_attacks(us, pushes & safe_for_pawns(maps, us)) & targets
    add_each(sink, us, terms.PUSH_THREAT[pos.side == us], attacked)


@inline
def queen_hunt(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    queens = men_of(pos, us ^ 1, QUEEN)
    if not queens or several(queens):
        return
    queen = lowest_bit(queens)
    safe = ~pos.by_side[us] & ~held_by(maps, us ^ 1)
    backed = safe & maps.twice[us]
    focus_on(sink, queens)
    for kind, squares in (
        (KNIGHT, knight_attacks(queen) & safe),
        (BISHOP, bishop_attacks(queen, occupied(pos)) & backed),
        (ROOK, rook_attacks(queen, occupied(pos)) & backed),
    ):
        add_each(sink, us, terms.QUEEN_HUNT[kind - KNIGHT], squares & maps.by_kind[us, kind])


@inline
def threats(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    direct_threats(sink, pos, maps, us)
    push_threats(sink, pos, maps, us)
    queen_hunt(sink, pos, maps, us)
