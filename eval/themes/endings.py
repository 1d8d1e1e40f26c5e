"""Turning a lead into a win, and mating a lone king."""

from chess_core.bitboards import (
    FLIP_FILE,
    H_FILE,
    LIGHT_SQUARES,
    edge_distance,
    file_of,
    rank_of,
    several,
    without_lowest,
)
from chess_core.constants import BISHOP, BLACK, PAWN, WHITE
from chess_core.position import Position, king_square, men_of, pieces_of, straight_sliders
from eval import terms
from eval.board.attack_maps import AttackMaps
from eval.board.balance import Balance, can_force_mate, count_pawns, has_bishop_pair
from eval.board.sinks import NO_MEN, Sink, add, focus_on
from eval.themes.pawn_ending import pawn_wins
from eval.themes.scale import CLEAR_LEAD, count_passers, has_both_wings, runners_rank
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount

LARGEST_LEAD = len(terms.LEAD.labels) - 1
MOST_PAWNS = terms.PAWNLESS_LEAD.shape[1] - 1
STEPS_TO_CORNER, STEPS_ACROSS = 6, 14


@inline
def conversion(sink: Sink, pos: Position, balance: Balance) -> None:
    """What makes a material lead easier to turn into a win, by the material alone."""
    leader, lead, pawns = balance.leader, balance.lead, pos.by_kind[PAWN]
    if lead == 0:
        return
    focus_on(sink, NO_MEN)
    add(sink, leader, terms.PAWN_ENDING_LEAD[0], pieces_of(pos, WHITE) | pieces_of(pos, BLACK) == 0)
    add(sink, leader, terms.LEAD_BY_PAWNS[min(lead, LARGEST_LEAD), count_pawns(men_of(pos, leader, PAWN))])
    ours, theirs = balance.forces[leader], balance.forces[leader ^ 1]
    add(sink, leader, terms.LEAD_BY_FORCES[ours, theirs, min(lead, CLEAR_LEAD)])
    if balance.lacks_pawns:
        add(sink, leader, terms.PAWNLESS_LEAD[can_force_mate(pos, leader), min(popcount(pawns), MOST_PAWNS)])


@inline
def lead_by_structure(sink: Sink, pos: Position, maps: AttackMaps) -> None:
    balance = maps.balance
    leader, lead = balance.leader, min(balance.lead, CLEAR_LEAD)
    ours = count_passers(maps.passed & pos.by_side[leader])
    theirs = count_passers(maps.passed & pos.by_side[leader ^ 1])
    focus_on(sink, NO_MEN)
    add(sink, leader, terms.BOTH_WINGS[0], (lead > 0) & has_both_wings(pos))
    cell = terms.LEAD_BY_STRUCTURE[lead, balance.all_pieces, maps.structure.lopsided_files, ours, theirs]
    add(sink, leader, cell, lead > 0)


@kernel
def has_winning_pawn(pos: Position, us: int) -> bool:
    pawns = men_of(pos, us, PAWN)
    while pawns and not pawn_wins(pos, us, lowest_bit(pawns)):
        pawns = without_lowest(pawns)
    return pawns != 0


@inline
def hunts_lone_king(pos: Position, us: int) -> bool:
    return not several(pos.by_side[us ^ 1]) and (can_force_mate(pos, us) or has_winning_pawn(pos, us))


@kernel
def mop_up(sink: Sink, pos: Position, us: int) -> None:
    """Drive the lone king to where it can be mated, or first make a queen."""
    focus_on(sink, pos.by_side[us ^ 1])
    add(sink, us, terms.LONE_KING[0])
    if not can_force_mate(pos, us):
        add(sink, us, terms.LONE_KING_EDGE[0], runners_rank(pos, us))  # These steps count as the king's would.
        return
    ours, theirs = king_square(pos, us), king_square(pos, us ^ 1)
    apart = abs(file_of(ours) - file_of(theirs)) + abs(rank_of(ours) - rank_of(theirs))
    to_corner = edge_distance(file_of(theirs)) + edge_distance(rank_of(theirs))
    add(sink, us, terms.LONE_KING_CLOSE[0], STEPS_ACROSS - apart)
    add(sink, us, terms.LONE_KING_EDGE[0], STEPS_TO_CORNER - to_corner)
    if pos.by_kind[BISHOP] and not (straight_sliders(pos) or has_bishop_pair(pos, us)):
        # Mirrored so that the bishop's corners are a1 and h8, this is the distance from the other diagonal.
        theirs ^= FLIP_FILE if pos.by_kind[BISHOP] & LIGHT_SQUARES else 0
        add(sink, us, terms.LONE_KING_CORNER[0], abs(H_FILE - file_of(theirs) - rank_of(theirs)))
