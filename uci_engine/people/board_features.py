"""Where the man goes, and what he meets there."""

from chess_core.attacks import king_attacks, pawn_attacks, piece_attacks
from chess_core.bitboards import (
    E_FILE,
    FIRST_RANK,
    FLIP_RANK,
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
from chess_core.constants import KING, PAWN, QUEEN, WHITE
from chess_core.facts.pawns import would_be_passed
from chess_core.moves import flag_of
from chess_core.position import Position, king_square, men_of
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, reversed_bytes
from plywood_base.jit.records import constant
from uci_engine.people import tables
from uci_engine.people.tables import FARTHEST
from uci_engine.people.threats import dearest
from uci_engine.people.view import MoveView, add, few, hashed, key_of, mixed

WING_BY_FILE = constant([0, 0, 0, 1, 1, 1, 2, 2])
CLOSED, HALF_OPEN, OPEN = range(3)
AWAY, LEVEL, TOWARDS, NOBODY = range(4)


@inline
def openness(pos: Position, square: int) -> int:
    pawns = pos.by_kind[PAWN] & file_mask(square)
    if pawns & pos.by_side[pos.side]:
        return CLOSED
    return HALF_OPEN if pawns else OPEN


@inline
def seen_by(side: int, squares: int) -> int:
    return squares if side == WHITE else reversed_bytes(squares)


@kernel
def nearest(square: int, men: int) -> int:
    steps = FARTHEST
    while men:
        steps = min(steps, distance(square, lowest_bit(men)))
        men = without_lowest(men)
    return steps


@kernel
def approach(view: MoveView, men: int) -> int:
    """Whether the move leads towards the nearest of these men."""
    if not men:
        return NOBODY
    before, now = nearest(view.origin, men), nearest(view.target, men)
    if now == before:
        return LEVEL
    return TOWARDS if now < before else AWAY


@kernel
def add_contacts(view: MoveView, pos: Position) -> None:
    """What the man comes up against, short of a threat."""
    after, us, them = view.after, pos.side, pos.side ^ 1
    kind, man, before, now = view.kind, bit(view.target), view.old_attacks, view.new_attacks
    lines = 0 if kind == PAWN else piece_attacks(kind, view.target, pos.by_kind[PAWN])
    eyes_king, eyes_queen = lines & men_of(pos, them, KING) != 0, lines & men_of(pos, them, QUEEN) != 0
    add(view, tables.LINES_UP[kind, eyes_king, eyes_queen, view.is_safe])
    likes = men_of(after, them, kind)
    add(view, tables.OFFERS[view.overview.standing, kind, before & likes != 0, now & likes != 0])
    own_pawns, their_pawns = men_of(after, us, PAWN), men_of(after, them, PAWN)
    pressed = now & ~before & after.by_side[them]
    add(view, tables.PRESSES[kind, few(pressed & their_pawns), few(pressed & ~their_pawns), view.is_safe])
    is_defended = pawn_attacks(them, man) & own_pawns != 0
    can_be_driven_off = beside(ahead(us, man)) & their_pawns != 0
    blocks_own, blocks_theirs = forward(them, man) & own_pawns != 0, forward(us, man) & their_pawns != 0
    add(view, tables.AMONG_PAWNS[kind, is_defended, can_be_driven_off, blocks_own, blocks_theirs])


@kernel
def add_squares(view: MoveView, pos: Position) -> None:
    us, phase, kind, origin, target = pos.side, view.overview.phase, view.kind, view.origin, view.target
    flip, rank = us * FLIP_RANK, relative_rank(us, target)
    add(view, tables.ORIGIN[phase, kind, origin ^ flip])
    add(view, tables.TARGET[phase, kind, target ^ flip])
    add(view, tables.ROUTE[kind, origin ^ flip, target ^ flip])
    add(view, tables.SPECIAL[phase, flag_of(view.move), file_of(target) >= E_FILE])
    add(view, tables.ADVANCE[phase, kind, rank - relative_rank(us, origin) + FARTHEST])
    own_king, their_king = king_square(pos, us), king_square(pos, us ^ 1)
    queens_on, may_castle = pos.by_kind[QUEEN] != 0, pos.castling & pos.by_side[us] != 0
    add(view, tables.NEAR_KING[queens_on, kind, distance(origin, their_king), distance(target, their_king)])
    add(view, tables.NEAR_OWN_KING[queens_on, kind, distance(origin, own_king), may_castle])
    add(view, tables.FILES[phase, kind, openness(pos, origin), openness(pos, target)])
    add(view, tables.BY_WINGS[WING_BY_FILE[file_of(own_king)], WING_BY_FILE[file_of(their_king)], kind, target ^ flip])
    is_passed = kind == PAWN and would_be_passed(pos, us, target)
    add(view, tables.PASSER[phase, is_passed, rank if kind == PAWN else FIRST_RANK, view.is_safe])


@kernel
def add_patterns(view: MoveView, pos: Position) -> None:
    us, them, flip = pos.side, pos.side ^ 1, pos.side * FLIP_RANK
    key, ring = key_of(view.kind, view.target ^ flip), king_attacks(view.target)
    own_pawns = seen_by(us, men_of(pos, us, PAWN) & ring)
    their_pawns = seen_by(us, men_of(pos, them, PAWN) & (ring | forward(us, ring)))
    add(view, tables.PAWNS_ABOUT[hashed(mixed(key, own_pawns), their_pawns)])
    add(view, tables.BY_OWN_KING[hashed(key, king_square(pos, us) ^ flip)])
    attacked = view.new_attacks & view.after.by_side[them]
    pieces = seen_by(us, attacked & ~pos.by_kind[PAWN])
    add(view, tables.AIMS_AT[hashed(mixed(key, dearest(pos, attacked)), pieces)])


@kernel
def add_approach(view: MoveView, pos: Position) -> None:
    to_pawns = approach(view, men_of(pos, pos.side ^ 1, PAWN))
    to_their_passers = approach(view, view.overview.their_passers)
    to_own_passers = approach(view, view.overview.own_passers & ~bit(view.origin))
    add(view, tables.APPROACH[view.overview.phase, view.kind, to_pawns, to_their_passers, to_own_passers])
