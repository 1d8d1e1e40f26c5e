"""How a move follows on from the last two."""

from chess_core.bitboards import FIRST_RANK, FLIP_RANK, bit, contains, distance, relative_rank
from chess_core.constants import KING, SQUARES
from chess_core.moves import NO_MOVE, target_of
from chess_core.position import Position, king_square, occupied
from plywood_base.jit.decorators import inline, kernel
from uci_engine.people import tables
from uci_engine.people.records import Situation
from uci_engine.people.survey import LANDS_ON
from uci_engine.people.tables import FARTHEST
from uci_engine.people.threats import attacks_around
from uci_engine.people.view import MoveView, add, hashed, key_of


@inline
def last_square(pos: Position, side: int, earlier: int) -> int:
    """A position that was set up has no earlier move. The king stands in, so that both colours see the same."""
    return king_square(pos, side) if earlier == NO_MOVE else target_of(earlier)


@inline
def distance_from(earlier: int, square: int) -> int:
    return FARTHEST if earlier == NO_MOVE else distance(square, target_of(earlier))


@kernel
def add_sequence(view: MoveView, situation: Situation) -> None:
    pos, us, overview = situation.pos, situation.pos.side, view.overview
    kind, origin, target, flip = view.kind, view.origin, view.target, us * FLIP_RANK
    add(view, tables.NEAR_LAST[kind, distance_from(situation.last_move, target), situation.was_capture, view.takes])
    goes_back = view.own_vacated == LANDS_ON
    add(view, tables.NEAR_OWN[kind, distance_from(situation.own_move, origin), goes_back, view.takes])

    last, own = last_square(pos, us ^ 1, situation.last_move), last_square(pos, us, situation.own_move)
    last_kind, own_kind = min(pos.kind_on[last], KING), min(pos.kind_on[own], KING)  # Castling leaves it empty.
    climb = relative_rank(us, target) - relative_rank(us, origin)
    add(view, tables.REPLY[last_kind, last ^ flip, kind, min(max(climb, -1), 1) + 1])
    key = key_of(kind, target ^ flip)
    add(view, tables.REPLY_SQUARE[hashed(key, last_kind * SQUARES + (last ^ flip))])
    add(view, tables.SEQUEL[hashed(key, pos.kind_on[own] * SQUARES + (own ^ flip))])

    moves_again, is_prepared = contains(overview.own_moved, origin), contains(overview.newly_covered, target)
    add(view, tables.DEVELOPING[overview.stage, kind, relative_rank(us, origin) == FIRST_RANK, moves_again])
    add(view, tables.FRESH[kind, view.victim, view.exchange, contains(overview.last_moved, target)])
    add(view, tables.PREPARED[kind, own_kind, view.own_vacated, is_prepared, moves_again, view.takes])
    add(view, tables.NEW_CAPTURE[view.is_new, view.victim, view.exchange, view.checks])


@kernel
def add_answer(view: MoveView, situation: Situation) -> None:
    """How the move meets the attacks that the last one made."""
    pos, newly_attacked = situation.pos, view.overview.newly_attacked
    hit = newly_attacked & pos.by_side[pos.side] & ~bit(view.origin)
    _, still_attacked = attacks_around(view.after, pos.side ^ 1, situation.last_move)
    gained = view.new_attacks & ~view.old_attacks
    blocks, defends = hit & ~still_attacked != 0, hit & gained != 0
    contests = newly_attacked & gained & ~occupied(pos) != 0
    add(view, tables.MEETS[view.kind, blocks, defends, hit != 0, contests, view.is_safe])
