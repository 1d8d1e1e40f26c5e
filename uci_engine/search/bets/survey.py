"""What all of a node's quiet moves share: what each square is to a man who leaves it, or goes there."""

from typing import Annotated

from chess_core.attacks import bishop_attacks, king_attacks, knight_attacks, pawn_attacks, rook_attacks
from chess_core.bitboards import ahead, beside, bit, far_half, without_lowest
from chess_core.constants import BISHOP, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK
from chess_core.position import Position, king_square, men_of, occupied, pieces_of, straight_sliders
from plywood_base.jit.decorators import disjoint, inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import LineRecord, Table
from plywood_base.jit.vectors import loader, nonzero_lanes
from uci_engine.search.bets.tables import (
    A_MAJOR,
    A_MINOR,
    A_PAWN,
    ADVANCED,
    ARRIVAL_BITS,
    ATTACKED,
    CHECKS,
    DEPARTURE_BITS,
    HANGING,
    HELD,
    NOTHING,
    OUTNUMBERED,
    PASSED_PAWN,
    THREATENS,
)
from uci_engine.search.control import Control, map_control

load_arrivals, load_departures = loader(ARRIVAL_BITS), loader(DEPARTURE_BITS)


class Survey(LineRecord):
    arrivals: Annotated[Table[int], KINDS, ARRIVAL_BITS]  # For each bit of the axis, the squares that have it.
    departures: Annotated[Table[int], DEPARTURE_BITS]
    own: Control
    dearest: int  # Of the mover's men that hang, as a bitboard.
    left_hanging: Annotated[Table[int], 2]  # By whether it is the dearest that moves.


@inline
def arrival_of(survey: Survey, kind: int, square: int) -> int:
    return nonzero_lanes(load_arrivals(survey.arrivals[kind], 0) & bit(square))  # type: ignore[arg-type]  # A row.


@inline
def departure_of(survey: Survey, square: int) -> int:
    return nonzero_lanes(load_departures(survey.departures, 0) & bit(square))


@inline
def note_safety(survey: Survey, kind: int, theirs: Control) -> None:
    """A piece is itself one of the attackers of the square that it goes to. A pawn is not."""
    own = survey.own
    defended, backed = (own.once, own.twice) if kind == PAWN else (own.twice, own.thrice)
    lost = theirs.by_cheaper[kind] | theirs.once & ~defended
    outnumbered = theirs.twice & ~backed
    survey.arrivals[kind, HELD] = lost | theirs.once & ~outnumbered
    survey.arrivals[kind, OUTNUMBERED] = lost | outnumbered


@inline
def note_checks(survey: Survey, pos: Position) -> None:
    them, king = pos.side ^ 1, king_square(pos, pos.side ^ 1)
    diagonals, straights = bishop_attacks(king, occupied(pos)), rook_attacks(king, occupied(pos))
    survey.arrivals[PAWN, CHECKS] = pawn_attacks(them, bit(king))
    survey.arrivals[KNIGHT, CHECKS] = knight_attacks(king)
    survey.arrivals[BISHOP, CHECKS] = diagonals
    survey.arrivals[ROOK, CHECKS] = straights
    survey.arrivals[QUEEN, CHECKS] = diagonals | straights


@inline
def note_threats(survey: Survey, pos: Position, theirs: Control) -> None:
    """A threat is a new attack on an undefended man, or an attack on a dearer one."""
    them, blockers = pos.side ^ 1, occupied(pos)
    loose = pos.by_side[them] & ~pos.by_kind[KING] & ~theirs.once & ~survey.own.once
    survey.arrivals[PAWN, THREATENS] = pawn_attacks(them, loose | pieces_of(pos, them))
    knights = bishops = rooks = queens = kings = 0
    prey = loose | pos.by_side[them] & straight_sliders(pos)
    while prey:
        square = lowest_bit(prey)
        diagonals, straights = bishop_attacks(square, blockers), rook_attacks(square, blockers)
        knights |= knight_attacks(square)
        bishops |= diagonals
        rooks |= straights if bit(square) & (loose | pos.by_kind[QUEEN]) else 0
        queens |= diagonals | straights if bit(square) & loose else 0
        kings |= king_attacks(square) if bit(square) & loose else 0
        prey = without_lowest(prey)
    survey.arrivals[KNIGHT, THREATENS] = knights
    survey.arrivals[BISHOP, THREATENS] = bishops
    survey.arrivals[ROOK, THREATENS] = rooks
    survey.arrivals[QUEEN, THREATENS] = queens
    survey.arrivals[KING, THREATENS] = kings


@inline
def dearest_of(pos: Position, men: int) -> tuple[int, int]:
    """One of them as a bitboard, and its place on the axis LEFT_HANGING."""
    majors, pieces = men & straight_sliders(pos), men & ~pos.by_kind[PAWN]
    dearest = majors if majors else pieces if pieces else men
    return dearest & -dearest, A_MAJOR if majors else A_MINOR if pieces else A_PAWN if men else NOTHING


@inline
def note_departures(survey: Survey, pos: Position, theirs: Control) -> None:
    us = pos.side
    hanging = theirs.once & ~survey.own.once | theirs.twice & ~survey.own.twice
    for kind in range(KNIGHT, KING):
        hanging |= pos.by_kind[kind] & theirs.by_cheaper[kind]
    hanging &= pos.by_side[us] & ~pos.by_kind[KING]
    guarded = ahead(us ^ 1, men_of(pos, us ^ 1, PAWN))
    survey.departures[ATTACKED] = theirs.once
    survey.departures[HANGING] = hanging
    survey.departures[PASSED_PAWN] = pos.by_kind[PAWN] & ~(guarded | beside(guarded))
    survey.departures[ADVANCED] = far_half(us)
    survey.dearest, survey.left_hanging[0] = dearest_of(pos, hanging)
    _, survey.left_hanging[1] = dearest_of(pos, hanging ^ survey.dearest)


@disjoint
def survey_squares(survey: Survey, pos: Position, theirs: Control) -> None:
    map_control(pos, pos.side, survey.own)
    for kind in range(KING):
        note_safety(survey, kind, theirs)
    note_checks(survey, pos)
    note_threats(survey, pos, theirs)
    note_departures(survey, pos, theirs)
