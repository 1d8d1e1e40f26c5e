"""The idle terms: those that the default leaves at zero. They are counted only for weights that use one of them."""

import chess

from chess_core.attacks import bishop_attacks, knight_attacks, pawn_attacks, rook_attacks
from chess_core.bitboards import (
    CENTRE,
    THIRD_RANK,
    ahead,
    bit,
    contains,
    file_mask,
    forward,
    rank_mask,
    relative_rank,
    several,
    without_lowest,
)
from chess_core.constants import BISHOP, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess_core.position import Position, checks_and_shields, king_square, men_of, occupied, pieces_of, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps, held_by, kinds_on, king_flights
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from eval.board.viewpoint import king_cell, ring_pattern
from eval.themes.king_safety import assault_on, checks_by, king_flank
from eval.themes.placement import outposts, rammed_pawns
from eval.themes.threats import attacked_men
from plywood_base.jit.decorators import disjoint, inline, one_copy
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import signed

BLACK_HALF = signed(chess.BB_RANK_5 | chess.BB_RANK_6 | chess.BB_RANK_7 | chess.BB_RANK_8)
CLOSED, RAMMED, HALF_OPEN, OPEN = range(4)


@inline
def file_state(pos: Position, us: int, square: int) -> int:
    file = file_mask(square)
    with_own_pawn = RAMMED if file & rammed_pawns(pos, us) else CLOSED
    without = HALF_OPEN if file & pos.by_kind[PAWN] else OPEN
    return with_own_pawn if file & men_of(pos, us, PAWN) else without


@inline
def pieces(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    enemy_half = BLACK_HALF if us == WHITE else ~BLACK_HALF
    men = pieces_of(pos, us)
    while men:
        square = lowest_bit(men)
        kind = pos.kind_on[square]
        attacks = maps.by_square[square]
        focus_on(sink, bit(square))
        add_each(sink, us, terms.FORWARD_MOBILITY[kind - KNIGHT], attacks & maps.mobility_area[us] & enemy_half)
        if kind == BISHOP:
            add(sink, us, terms.LONG_DIAGONAL[0], several(bishop_attacks(square, pos.by_kind[PAWN]) & CENTRE))
        elif kind == ROOK:
            add(sink, us, terms.ROOK_FILE[file_state(pos, us, square)])
            add(sink, us, terms.ROOKS_CONNECTED[0], attacks & men_of(pos, us, ROOK) != 0)
        elif kind == QUEEN:
            _, shields = checks_and_shields(pos, us, square)
            add(sink, us, terms.QUEEN_EXPOSED[0], shields != 0)
        men = without_lowest(men)


@inline
def minor_posts(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    focus_on(sink, NO_MEN)
    for kind in range(KNIGHT, ROOK):
        minors, row = men_of(pos, us, kind), kind - KNIGHT
        posted = minors & outposts(maps, us)
        add_each(sink, us, terms.OUTPOST[row, False], posted & ~maps.by_kind[us, PAWN])
        add_each(sink, us, terms.OUTPOST[row, True], posted & maps.by_kind[us, PAWN])
        add_each(sink, us, terms.BEHIND_PAWN[row], minors & forward(us ^ 1, pos.by_kind[PAWN]))


@inline
def pawn_moves(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, empty = us ^ 1, ~occupied(pos)
    safe = ~maps.by_kind[them, PAWN] & (maps.once[us] | ~maps.once[them])
    pushes = forward(us, men_of(pos, us, PAWN)) & empty
    focus_on(sink, NO_MEN)
    add_each(sink, us, terms.PAWN_MOBILITY[0], pushes & safe)
    pushes |= forward(us, pushes & rank_mask(us, THIRD_RANK)) & empty
    targets = pieces_of(pos, them) | men_of(pos, them, KING)
    add_each(sink, us, terms.PUSH_THREAT[pos.side == us], pawn_attacks(us, pushes & safe) & targets)


@inline
def around_king(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    king, ring, flights = king_square(pos, us), maps.king_ring[us], king_flights(pos, maps, us)
    assault, moving = assault_on(pos, maps, us), pos.side == us
    queen_on = assault > 0
    focus_on(sink, bit(king))
    mark(sink, flights)
    add(sink, us, terms.RING_FLIGHTS[queen_on, moving, king_cell(us, king), ring_pattern(us, king, ring, flights)])
    add_each(sink, us, terms.RING_DEFENDERS[assault], ring & (maps.by_kind[us, KNIGHT] | maps.by_kind[us, BISHOP]))
    add_each(sink, us, terms.FLANK_DEFENCE[queen_on], king_flank(pos, us) & maps.once[us])
    for kind in range(KNIGHT, KING):
        safe, unsafe = checks_by(pos, maps, us, kind)
        add_each(sink, us, terms.UNSAFE_CHECKS[queen_on, kind - KNIGHT], unsafe)
        mark(sink, safe)
        add(sink, us, terms.CHECK_AT_HAND[queen_on, kind - KNIGHT], (safe != 0) & (not moving))


@inline
def passers(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, pawns = us ^ 1, maps.passed & pos.by_side[us]
    while pawns:
        square = lowest_bit(pawns)
        pawn, rank = bit(square), relative_rank(us, square)
        stop, path = forward(us, pawn), ahead(us, pawn)
        focus_on(sink, pawn)
        add(sink, us, terms.PASSED_CLEAR_PATH[rank], path & (maps.once[them] | pos.by_side[them]) == 0)
        add(sink, us, terms.PASSED_ESCORTED[rank], stop & maps.once[us] != 0)
        add(sink, us, terms.PASSED_TO_MOVE[stop & (occupied(pos) | maps.once[them]) == 0, rank], pos.side == us)
        pawns = without_lowest(pawns)


@inline
def direct_threats(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, moving = us ^ 1, pos.side == us
    held = held_by(maps, them)
    victims = attacked_men(pos, maps, us) & ~(pos.by_kind[PAWN] & held)
    while victims:
        square = lowest_bit(victims)
        victim, is_held, attackers = pos.kind_on[square], contains(held, square), kinds_on(maps, us, square)
        focus_on(sink, bit(square))
        for kind in range(KINDS):
            add(sink, us, terms.THREAT[moving, kind, victim, is_held], contains(attackers, kind))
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


@disjoint
@one_copy
def idle_terms(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    focus_on(sink, NO_MEN)
    add_each(sink, us, terms.CENTRE_PAWNS[0], men_of(pos, us, PAWN) & CENTRE)
    add_each(sink, us, terms.RESTRICTION[0], maps.once[us] & maps.once[us ^ 1] & ~held_by(maps, us ^ 1))
    pieces(sink, pos, maps, us)
    minor_posts(sink, pos, maps, us)
    pawn_moves(sink, pos, maps, us)
    around_king(sink, pos, maps, us)
    passers(sink, pos, maps, us)
    direct_threats(sink, pos, maps, us)
    queen_hunt(sink, pos, maps, us)
