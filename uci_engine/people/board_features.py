"""What a person can see of a move on the board."""

from chess_core.attacks import king_attacks, pawn_attacks, piece_attacks
from chess_core.bitboards import (
    E_FILE,
    FLIP_RANK,
    LAST_RANK,
    ahead,
    beside,
    bit,
    distance,
    file_mask,
    file_of,
    forward,
    relative_rank,
    without_lowest,
)
from chess_core.constants import KING, NO_PIECE, PAWN, PIECE_POINTS, QUEEN, SQUARES, WHITE
from chess_core.exchange import wins_at_least
from chess_core.makemove import make_move
from chess_core.moves import NO_MOVE, flag_of, origin_of, target_of
from chess_core.position import Position, captured_kind, king_square, men_of, pieces_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount, reversed_bytes
from plywood_base.jit.records import constant
from uci_engine.people import tables
from uci_engine.people.records import Situation
from uci_engine.people.sequence_features import has_come_to, note_changes, note_replies
from uci_engine.people.tactic_features import note_captor, note_freedom, note_pressure
from uci_engine.people.view import (
    BACKWARD,
    CAPTURE,
    CHECK,
    ESCAPE,
    FARTHEST,
    FORWARD,
    MOST,
    MoveView,
    attackers_of,
    attacks_of,
    cheapest,
    dearest,
    few,
    hashed,
    key_of,
    mixed,
    note,
)

POINTS = constant(PIECE_POINTS)
DANGER_BY_POINTS = constant([0, 1, 2, 2, 3, 3, 4, 4, 4, 4])
PIECES_BY_PHASE = constant([2] * 5 + [1] * 6 + [0] * (SQUARES - 11))
WING_BY_FILE = constant([0, 0, 0, 1, 1, 1, 2, 2])
EXCHANGE_STEPS = (-200, 0, 1, 201)  # The least that each class but the worst wins.
EVEN_EXCHANGE = 2
MOST_KING_SQUARES = tables.FEW
AWAY, LEVEL, TOWARDS, NOBODY = range(tables.COURSES)


@kernel
def danger(pos: Position, side: int) -> int:
    """A class for the most that the side stands to lose on one square."""
    most, men = 0, pos.by_side[side] & ~pos.by_kind[KING]
    while men:
        square = lowest_bit(men)
        taker = cheapest(pos, attackers_of(pos, side ^ 1, square))
        if taker != NO_PIECE:
            is_defended = attackers_of(pos, side, square) != 0
            price = POINTS[QUEEN if taker == KING else taker] * is_defended
            most = max(most, POINTS[pos.kind_on[square]] - price)
        men = without_lowest(men)
    return DANGER_BY_POINTS[most]


@kernel
def survey(view: MoveView, pos: Position) -> None:
    us = pos.side
    view.phase = PIECES_BY_PHASE[popcount(pieces_of(pos, us) | pieces_of(pos, us ^ 1))]
    view.own_danger, view.their_danger = danger(pos, us), danger(pos, us ^ 1)
    view.attacked, men = 0, pos.by_side[us] & ~pos.by_kind[KING]
    while men:
        view.attacked |= bit(lowest_bit(men)) if attackers_of(pos, us ^ 1, lowest_bit(men)) else 0
        men = without_lowest(men)


@inline
def exchange_class(pos: Position, move: int) -> int:
    found = 0
    for least in EXCHANGE_STEPS:
        found += wins_at_least(pos, move, least)
    return found


@inline
def openness(pos: Position, square: int) -> int:
    pawns = pos.by_kind[PAWN] & file_mask(square)
    return 0 if pawns & pos.by_side[pos.side] else 1 + (pawns == 0)


@inline
def seen_by(side: int, squares: int) -> int:
    return squares if side == WHITE else reversed_bytes(squares)


@inline
def passers(pos: Position, side: int) -> int:
    blocked = ahead(side ^ 1, men_of(pos, side ^ 1, PAWN))
    return men_of(pos, side, PAWN) & ~(blocked | beside(blocked))


@kernel
def nearest(square: int, men: int) -> int:
    steps = FARTHEST
    while men:
        steps = min(steps, distance(square, lowest_bit(men)))
        men = without_lowest(men)
    return steps


@kernel
def course(move: int, men: int) -> int:
    if not men:
        return NOBODY
    before, now = nearest(origin_of(move), men), nearest(target_of(move), men)
    return TOWARDS if now < before else AWAY if now > before else LEVEL


@kernel
def note_squares(view: MoveView, pos: Position, move: int) -> None:
    us, phase = pos.side, view.phase
    origin, target, flip = origin_of(move), target_of(move), us * FLIP_RANK
    kind, queens_on = view.kind, pos.by_kind[QUEEN] != 0
    ours, theirs = king_square(pos, us), king_square(pos, us ^ 1)
    note(view, tables.ORIGIN[phase, kind, origin ^ flip])
    note(view, tables.TARGET[phase, kind, target ^ flip])
    note(view, tables.ROUTE[kind, origin ^ flip, target ^ flip])
    note(view, tables.SPECIAL[phase, flag_of(move), file_of(target) >= E_FILE])
    note(view, tables.ADVANCE[phase, kind, relative_rank(us, target) - relative_rank(us, origin) + LAST_RANK])
    note(view, tables.NEAR_KING[queens_on, kind, distance(origin, theirs), distance(target, theirs)])
    note(view, tables.NEAR_OWN_KING[queens_on, kind, distance(origin, ours), pos.castling & pos.by_side[us] != 0])
    note(view, tables.FILES[phase, kind, openness(pos, origin), openness(pos, target)])
    note(view, tables.BY_WINGS[WING_BY_FILE[file_of(ours)], WING_BY_FILE[file_of(theirs)], kind, target ^ flip])
    path = ahead(us, bit(target))
    is_passed = kind == PAWN and men_of(pos, us ^ 1, PAWN) & (path | beside(path)) == 0
    note(view, tables.PASSER[phase, is_passed, relative_rank(us, target) * (kind == PAWN), view.is_safe])


@kernel
def note_patterns(view: MoveView, pos: Position, move: int) -> None:
    us, them, flip = pos.side, pos.side ^ 1, pos.side * FLIP_RANK
    key, ring = key_of(view.kind, target_of(move) ^ flip), king_attacks(target_of(move))
    own_pawns = seen_by(us, men_of(pos, us, PAWN) & ring)
    their_pawns = seen_by(us, men_of(pos, them, PAWN) & (ring | forward(us, ring)))
    note(view, tables.PAWNS_ABOUT[hashed(mixed(key, own_pawns), their_pawns)])
    note(view, tables.BY_OWN_KING[hashed(key, king_square(pos, us) ^ flip)])
    aimed_at = view.new_attacks & view.after.by_side[them]
    pieces = seen_by(us, aimed_at & ~pos.by_kind[PAWN])
    note(view, tables.AIMS_AT[hashed(mixed(key, dearest(pos, aimed_at)), pieces)])


@kernel
def note_approach(view: MoveView, pos: Position, move: int) -> None:
    us, them = pos.side, pos.side ^ 1
    to_pawns, to_passers = course(move, men_of(pos, them, PAWN)), course(move, passers(pos, them))
    to_own = course(move, passers(pos, us) & ~bit(origin_of(move)))
    note(view, tables.APPROACH[view.phase, view.kind, to_pawns, to_passers, to_own])


@inline
def best_target(pos: Position, side: int, kind: int, targets: int) -> tuple[int, int, bool]:
    """Of those that are loose or worth more than the attacker: the largest kind, how many, and if any is loose."""
    best, count, is_any_loose = -1, 0, False
    while targets:
        square = lowest_bit(targets)
        victim, is_loose = pos.kind_on[square], attackers_of(pos, side ^ 1, square) == 0
        if is_loose or victim == KING or POINTS[victim] > POINTS[kind]:
            best, count, is_any_loose = max(best, victim), count + 1, is_any_loose or is_loose
        targets = without_lowest(targets)
    return best + 1, min(count, MOST), is_any_loose


@kernel
def note_attacks(view: MoveView, seen: Situation, move: int) -> None:
    takes, is_safe = view.takes, view.is_safe
    pos, after, us, them = seen.pos, view.after, seen.pos.side, seen.pos.side ^ 1
    origin, target = origin_of(move), target_of(move)
    kind, last = view.kind, bit(target_of(seen.last_move)) * (seen.last_move != NO_MOVE)
    chasers, hostile = attackers_of(pos, them, origin), attackers_of(after, them, target)
    is_defended = attackers_of(pos, us, origin) != 0
    note(view, tables.LEAVES[kind, cheapest(pos, chasers), is_defended, chasers & last != 0, is_safe])
    note(view, tables.ENTERS[kind, cheapest(after, hostile), few(hostile), few(attackers_of(after, us, target)), takes])
    before, now = view.old_attacks, view.new_attacks
    best, count, is_loose = best_target(after, us, kind, now & ~before & after.by_side[them])
    note(view, tables.AIMS[kind, best, count, is_loose, now & last != 0, is_safe])
    gain = popcount(now & ~after.by_side[us]) - popcount(before & ~pos.by_side[us])
    note(view, tables.REACH[kind, min(max(gain, -FARTHEST), FARTHEST) + FARTHEST])
    note(view, tables.GUARDS[kind, few(before & view.attacked), few(now & view.attacked & ~bit(origin))])
    ring = king_attacks(king_square(pos, them))
    hits = min(popcount(before & ring), MOST_KING_SQUARES), min(popcount(now & ring), MOST_KING_SQUARES)
    note(view, tables.KING_ATTACK[kind, hits[0], hits[1], is_safe])


@kernel
def note_contacts(view: MoveView, pos: Position, move: int) -> None:
    """What the man comes up against, short of a threat."""
    after, us, them, target = view.after, pos.side, pos.side ^ 1, target_of(move)
    kind, man, is_safe = view.kind, bit(target), view.is_safe
    before, now = view.old_attacks, view.new_attacks
    lines = 0 if kind == PAWN else piece_attacks(kind, target, pos.by_kind[PAWN])
    eyes_king, eyes_queen = lines & men_of(pos, them, KING) != 0, lines & men_of(pos, them, QUEEN) != 0
    note(view, tables.LINES_UP[kind, eyes_king, eyes_queen, is_safe])
    likes = men_of(after, them, kind)
    note(view, tables.OFFERS[view.standing, kind, before & likes != 0, now & likes != 0])
    own_pawns, their_pawns = men_of(after, us, PAWN), men_of(after, them, PAWN)
    pressed = now & ~before & after.by_side[them]
    note(view, tables.PRESSES[kind, few(pressed & their_pawns), few(pressed & ~their_pawns), is_safe])
    is_backed, can_be_kicked = pawn_attacks(them, man) & own_pawns != 0, beside(ahead(us, man)) & their_pawns != 0
    next_to = king_attacks(target) & file_mask(target)
    blocks_own, blocks_theirs = next_to & ahead(them, man) & own_pawns != 0, next_to & ahead(us, man) & their_pawns != 0
    note(view, tables.AMONG_PAWNS[kind, is_backed, can_be_kicked, blocks_own, blocks_theirs])


@kernel
def try_move(view: MoveView, pos: Position, move: int) -> None:
    us, origin, target = pos.side, origin_of(move), target_of(move)
    view.after = pos
    make_move(view.after, move)
    view.kind, view.victim, view.exchange = pos.kind_on[origin], captured_kind(pos, move), exchange_class(pos, move)
    view.takes, view.checks = view.victim != NO_PIECE, view.after.checkers != 0
    view.is_safe = view.exchange >= EVEN_EXCHANGE
    view.old_attacks, view.new_attacks = attacks_of(pos, us, bit(origin)), attacks_of(view.after, us, bit(target))


@kernel
def note_board(view: MoveView, seen: Situation, move: int) -> None:
    pos, us, origin, target = seen.pos, seen.pos.side, origin_of(move), target_of(move)
    try_move(view, pos, move)
    own_danger = danger(view.after, us)
    quiet_manner = BACKWARD if relative_rank(us, target) < relative_rank(us, origin) else FORWARD
    is_escape = own_danger < view.own_danger or pos.checkers != 0
    view.manner = CAPTURE if view.takes else CHECK if view.checks else ESCAPE if is_escape else quiet_manner
    takes_back = seen.was_capture and has_come_to(seen.last_move, target)
    note(view, tables.TAKING[view.kind, view.victim, view.exchange, view.checks])
    note(view, tables.TRADE[view.standing, view.victim, view.exchange, takes_back])
    note(view, tables.OWN_DANGER[view.own_danger, own_danger, view.manner])
    note(view, tables.THEIR_DANGER[view.their_danger, danger(view.after, us ^ 1), view.manner, view.is_safe])
    note_contacts(view, pos, move)
    note_squares(view, pos, move)
    note_patterns(view, pos, move)
    note_approach(view, pos, move)
    note_attacks(view, seen, move)
    note_replies(view, seen, move)
    note_changes(view, seen, move)
    note_pressure(view, pos, move)
    note_captor(view, pos, move, takes_back)
    note_freedom(view, pos)
