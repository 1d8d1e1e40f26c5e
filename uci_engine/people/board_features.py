"""What a person can see of a move on the board."""

from typing import Annotated

from chess_core.attacks import king_attacks, pawn_attacks, piece_attacks
from chess_core.bitboards import (
    E_FILE,
    FIRST_RANK,
    FLIP_RANK,
    LAST_RANK,
    ahead,
    beside,
    bit,
    distance,
    file_mask,
    file_of,
    relative_rank,
    without_lowest,
)
from chess_core.constants import KING, NO_PIECE, PAWN, PIECE_POINTS, QUEEN, SQUARES
from chess_core.exchange import wins_at_least
from chess_core.makemove import make_move
from chess_core.moves import NO_MOVE, flag_of, origin_of, target_of
from chess_core.position import Position, attackers, captured_kind, king_square, men_of, occupied, pieces_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, multiply_high, popcount
from plywood_base.jit.records import Int32, Record, Table, constant, signed
from uci_engine.people import tables
from uci_engine.people.records import Situation

POINTS = constant(PIECE_POINTS)
DANGER_BY_POINTS = constant([0, 1, 2, 2, 3, 3, 4, 4, 4, 4])
PIECES_BY_PHASE = constant([2] * 5 + [1] * 6 + [0] * (SQUARES - 11))
STAGE_BY_MOVE = constant([0] * 5 + [1] * 3 + [2] * 3 + [3] * 4 + [4] * 10 + [5])
WING_BY_FILE = constant([0, 0, 0, 1, 1, 1, 2, 2])
EXCHANGE_STEPS = (-200, 0, 1, 201)  # The least that each class but the worst wins.
EVEN_EXCHANGE = 2
FORWARD, BACKWARD, CAPTURE, CHECK, ESCAPE = range(tables.MANNERS)
MOST, FARTHEST, MOST_KING_SQUARES = tables.FEW - 1, tables.STEPS - 1, tables.FEW
REPLY_SQUARES = tables.REPLY_SQUARE.size
HASH_FACTOR = signed(0x9E3779B97F4A7C15)


class MoveView(Record):
    """Scratch space: first what holds for all moves, then what holds for one."""

    phase: int
    standing: int
    own_danger: int
    their_danger: int
    attacked: int  # The mover's men that are.
    after: Position
    manner: int
    length: int
    cells: Annotated[Table[Int32], tables.TABLE_COUNT]


@inline
def note(view: MoveView, cell: int) -> None:
    view.cells[view.length] = cell
    view.length += 1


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


@kernel
def attacks_from(pos: Position, side: int, square: int) -> int:
    kind = pos.kind_on[square]
    if kind == NO_PIECE:  # After castling.
        return 0
    return pawn_attacks(side, bit(square)) if kind == PAWN else piece_attacks(kind, square, occupied(pos))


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
def few(men: int) -> int:
    return min(popcount(men), MOST)


@inline
def hash_of_moves(earlier_kind: int, earlier_target: int, kind: int, target: int) -> int:
    both = ((earlier_kind * SQUARES + earlier_target) * SQUARES + kind) * SQUARES + target
    return multiply_high(both * HASH_FACTOR, REPLY_SQUARES)


@kernel
def note_squares(view: MoveView, seen: Situation, move: int, is_safe: bool) -> None:
    pos, us, phase = seen.pos, seen.pos.side, view.phase
    origin, target, flip = origin_of(move), target_of(move), us * FLIP_RANK
    kind, queens_on = pos.kind_on[origin], pos.by_kind[QUEEN] != 0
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
    note(view, tables.PASSER[phase, is_passed, relative_rank(us, target) * (kind == PAWN), is_safe])


@kernel
def note_replies(view: MoveView, seen: Situation, move: int, takes: bool) -> None:
    """How the move relates to the last two."""
    pos, us, origin, target = seen.pos, seen.pos.side, origin_of(move), target_of(move)
    kind, flip, last, own = pos.kind_on[origin], us * FLIP_RANK, target_of(seen.last_move), target_of(seen.own_move)
    from_last = distance(target, last) if seen.last_move != NO_MOVE else FARTHEST
    from_own = distance(origin, own) if seen.own_move != NO_MOVE else FARTHEST
    if seen.own_move == NO_MOVE:  # In a position that was set up. Both colours must see the same there.
        own = king_square(pos, us)
    if seen.last_move == NO_MOVE:
        last = king_square(pos, us ^ 1)
    note(view, tables.NEAR_LAST[kind, from_last, seen.was_capture, takes])
    note(view, tables.NEAR_OWN[kind, from_own, seen.own_move != NO_MOVE and target == origin_of(seen.own_move), takes])
    last_kind, climb = min(pos.kind_on[last], KING), relative_rank(us, target) - relative_rank(us, origin)
    note(view, tables.REPLY[last_kind, last ^ flip, kind, min(max(climb, -1), 1) + 1])
    note(view, tables.REPLY_SQUARE[hash_of_moves(last_kind, last ^ flip, kind, target ^ flip)])
    note(view, tables.SEQUEL[hash_of_moves(pos.kind_on[own], own ^ flip, kind, target ^ flip)])
    stage = STAGE_BY_MOVE[min(seen.move_number, len(STAGE_BY_MOVE) - 1)]
    note(view, tables.DEVELOPING[stage, kind, relative_rank(us, origin) == FIRST_RANK, from_own == 0])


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
def note_attacks(view: MoveView, seen: Situation, move: int, takes: bool, is_safe: bool) -> None:
    pos, after, us, them = seen.pos, view.after, seen.pos.side, seen.pos.side ^ 1
    origin, target = origin_of(move), target_of(move)
    kind, last = pos.kind_on[origin], bit(target_of(seen.last_move)) * (seen.last_move != NO_MOVE)
    chasers, hostile = attackers_of(pos, them, origin), attackers_of(after, them, target)
    is_defended = attackers_of(pos, us, origin) != 0
    note(view, tables.LEAVES[kind, cheapest(pos, chasers), is_defended, chasers & last != 0, is_safe])
    note(view, tables.ENTERS[kind, cheapest(after, hostile), few(hostile), few(attackers_of(after, us, target)), takes])
    before, now = attacks_from(pos, us, origin), attacks_from(after, us, target)
    best, count, is_loose = best_target(after, us, kind, now & ~before & after.by_side[them])
    note(view, tables.AIMS[kind, best, count, is_loose, now & last != 0, is_safe])
    gain = popcount(now & ~after.by_side[us]) - popcount(before & ~pos.by_side[us])
    note(view, tables.REACH[kind, min(max(gain, -FARTHEST), FARTHEST) + FARTHEST])
    note(view, tables.GUARDS[kind, few(before & view.attacked), few(now & view.attacked & ~bit(origin))])
    ring = king_attacks(king_square(pos, them))
    hits = min(popcount(before & ring), MOST_KING_SQUARES), min(popcount(now & ring), MOST_KING_SQUARES)
    note(view, tables.KING_ATTACK[kind, hits[0], hits[1], is_safe])


@kernel
def note_contacts(view: MoveView, pos: Position, move: int, is_safe: bool) -> None:
    """What the man comes up against, short of a threat."""
    after, us, them, target = view.after, pos.side, pos.side ^ 1, target_of(move)
    kind, man = pos.kind_on[origin_of(move)], bit(target)
    before, now = attacks_from(pos, us, origin_of(move)), attacks_from(after, us, target)
    lines = 0 if kind == PAWN else piece_attacks(kind, target, pos.by_kind[PAWN])
    note(
        view,
        tables.LINES_UP[kind, lines & men_of(pos, them, KING) != 0, lines & men_of(pos, them, QUEEN) != 0, is_safe],
    )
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
def note_board(view: MoveView, seen: Situation, move: int) -> None:
    pos, us, origin, target = seen.pos, seen.pos.side, origin_of(move), target_of(move)
    view.after = pos
    make_move(view.after, move)
    victim, exchange, checks = captured_kind(pos, move), exchange_class(pos, move), view.after.checkers != 0
    takes, is_safe = victim != NO_PIECE, exchange >= EVEN_EXCHANGE
    own_danger = danger(view.after, us)
    quiet_manner = BACKWARD if relative_rank(us, target) < relative_rank(us, origin) else FORWARD
    is_escape = own_danger < view.own_danger or pos.checkers != 0
    view.manner = CAPTURE if takes else CHECK if checks else ESCAPE if is_escape else quiet_manner
    note(view, tables.TAKING[pos.kind_on[origin], victim, exchange, checks])
    note(view, tables.TRADE[view.standing, victim, exchange, seen.was_capture and target == target_of(seen.last_move)])
    note(view, tables.OWN_DANGER[view.own_danger, own_danger, view.manner])
    note(view, tables.THEIR_DANGER[view.their_danger, danger(view.after, us ^ 1), view.manner, is_safe])
    is_fresh = seen.last_move != NO_MOVE and target == target_of(seen.last_move)
    note(view, tables.FRESH[pos.kind_on[origin], victim, exchange, is_fresh])
    note_contacts(view, pos, move, is_safe)
    note_squares(view, seen, move, is_safe)
    note_replies(view, seen, move, takes)
    note_attacks(view, seen, move, takes, is_safe)
