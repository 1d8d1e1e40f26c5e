"""How a move follows on from the last two."""

from chess_core.attacks import between
from chess_core.bitboards import FIRST_RANK, FLIP_RANK, bit, contains, distance, relative_rank
from chess_core.constants import KING, SQUARES
from chess_core.moves import NO_MOVE, origin_of, target_of
from chess_core.position import Position, king_square, occupied
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import constant
from uci_engine.people import tables
from uci_engine.people.records import Situation
from uci_engine.people.view import FARTHEST, MoveView, attacks_as, hashed, key_of, note

STAGE_BY_MOVE = constant([0] * 5 + [1] * 3 + [2] * 3 + [3] * 4 + [4] * 10 + [5])
AVOIDS, CROSSES, LANDS_ON = range(tables.FEW)


@inline
def has_come_to(earlier: int, square: int) -> bool:
    return earlier != NO_MOVE and target_of(earlier) == square


@kernel
def lane(move: int, earlier: int) -> int:
    """How the move uses the square that an earlier one left."""
    if earlier == NO_MOVE:
        return AVOIDS
    if target_of(move) == origin_of(earlier):
        return LANDS_ON
    return CROSSES if contains(between(origin_of(move), target_of(move)), origin_of(earlier)) else AVOIDS


@kernel
def attacks_around(pos: Position, side: int, earlier: int) -> tuple[int, int]:
    """Those of the man that made an earlier move, from its origin and from its target."""
    if earlier == NO_MOVE or not contains(pos.by_side[side], target_of(earlier)):
        return 0, 0
    kind = pos.kind_on[target_of(earlier)]
    return attacks_as(pos, side, kind, origin_of(earlier)), attacks_as(pos, side, kind, target_of(earlier))


@kernel
def note_replies(view: MoveView, seen: Situation, move: int) -> None:
    pos, us, origin, target = seen.pos, seen.pos.side, origin_of(move), target_of(move)
    kind, flip, last, own = view.kind, us * FLIP_RANK, target_of(seen.last_move), target_of(seen.own_move)
    from_last = distance(target, last) if seen.last_move != NO_MOVE else FARTHEST
    from_own = distance(origin, own) if seen.own_move != NO_MOVE else FARTHEST
    if seen.own_move == NO_MOVE:  # In a position that was set up. Both colours must see the same there.
        own = king_square(pos, us)
    if seen.last_move == NO_MOVE:
        last = king_square(pos, us ^ 1)
    note(view, tables.NEAR_LAST[kind, from_last, seen.was_capture, view.takes])
    note(view, tables.NEAR_OWN[kind, from_own, lane(move, seen.own_move) == LANDS_ON, view.takes])
    last_kind, climb = min(pos.kind_on[last], KING), relative_rank(us, target) - relative_rank(us, origin)
    note(view, tables.REPLY[last_kind, last ^ flip, kind, min(max(climb, -1), 1) + 1])
    key = key_of(kind, target ^ flip)
    note(view, tables.REPLY_SQUARE[hashed(key, last_kind * SQUARES + (last ^ flip))])
    note(view, tables.SEQUEL[hashed(key, pos.kind_on[own] * SQUARES + (own ^ flip))])
    stage = STAGE_BY_MOVE[min(seen.move_number, len(STAGE_BY_MOVE) - 1)]
    note(view, tables.DEVELOPING[stage, kind, relative_rank(us, origin) == FIRST_RANK, from_own == 0])
    note(view, tables.FRESH[kind, view.victim, view.exchange, has_come_to(seen.last_move, target)])


@kernel
def note_changes(view: MoveView, seen: Situation, move: int) -> None:
    """What the last two moves have made possible, or called for."""
    pos, us, origin, target = seen.pos, seen.pos.side, origin_of(move), target_of(move)
    their_old, their_new = attacks_around(pos, us ^ 1, seen.last_move)
    own_old, own_new = attacks_around(pos, us, seen.own_move)
    pressed, released = their_new & ~their_old, their_old & ~their_new
    is_backed, moves_again = contains(own_new & ~own_old, target), has_come_to(seen.own_move, origin)
    own_kind = KING if seen.own_move == NO_MOVE else min(pos.kind_on[target_of(seen.own_move)], KING)
    note(view, tables.PREPARED[view.kind, own_kind, lane(move, seen.own_move), is_backed, moves_again, view.takes])

    is_opened = lane(move, seen.last_move) != AVOIDS or lane(move, seen.own_move) != AVOIDS
    is_called_for = has_come_to(seen.last_move, target) or contains(released, target) or contains(pressed, origin)
    view.is_new = is_opened or is_called_for or is_backed or moves_again
    note(view, tables.NEW_CAPTURE[view.is_new, view.victim, view.exchange, view.checks])

    hit, gained = pressed & pos.by_side[us] & ~bit(origin), view.new_attacks & ~view.old_attacks
    shields = hit & ~attacks_around(view.after, us ^ 1, seen.last_move)[1] != 0
    contests = pressed & gained & ~occupied(pos) != 0
    note(view, tables.MEETS[view.kind, shields, hit & gained != 0, hit != 0, contests, view.is_safe])
