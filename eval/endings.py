"""The game's phase, drawish material, and mating a lone king.

The side that leads is picked by counting pieces, never by the score, so all this stays linear.
"""

from chess_core.bitboards import FLIP_FILE, H_FILE, LIGHT_SQUARES, QUEEN_SIDE, edge_distance, file_of, rank_of, several
from chess_core.constants import BISHOP, BLACK, KNIGHT, PAWN, PIECE_POINTS, QUEEN, ROOK, SIDES, WHITE
from chess_core.position import Position, king_square, officers, pieces, straight_sliders
from eval import terms
from eval.material import has_bishop_pair, officer_points
from eval.sinks import Sink, add
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import popcount

# The phase falls from FULL_PHASE to 0 as pieces go. A minor counts 1.
ROOK_PHASE, QUEEN_PHASE, FULL_PHASE = 2, 4, 24

# Scale factors, in parts of FULL_SCALE.
FULL_SCALE = 64
TAPER = FULL_PHASE * FULL_SCALE
CANNOT_MATE, SLIM_PAWNLESS_LEAD = 2, 10
BASE_SCALE, SCALE_PER_PAWN = 40, 6
OPPOSITE_BISHOPS, OPPOSITE_BISHOPS_PER_PAWN, OPPOSITE_BISHOPS_WITH_PIECES = 12, 4, 6

MINOR_POINTS = PIECE_POINTS[BISHOP]
MOST_PAWNS = terms.PAWNLESS_LEAD.shape[1] - 1
STEPS_TO_CORNER, STEPS_ACROSS = 6, 14


@inline
def material_lead(pos: Position) -> int:
    """White's, in points."""
    pawns = popcount(pieces(pos, WHITE, PAWN)) - popcount(pieces(pos, BLACK, PAWN))
    return pawns + officer_points(pos, WHITE) - officer_points(pos, BLACK)


@inline
def can_force_mate(pos: Position, us: int) -> bool:
    """Against a lone king, without promoting."""
    if pos.by_side[us] & straight_sliders(pos) or has_bishop_pair(pos, us):
        return True
    knights = popcount(pieces(pos, us, KNIGHT))
    return knights > (0 if pieces(pos, us, BISHOP) else 2)


@inline
def has_opposite_bishops(pos: Position) -> bool:
    bishops = pos.by_kind[BISHOP]
    one_each = popcount(bishops) == 2 and popcount(bishops & pos.by_side[WHITE]) == 1
    return one_each and popcount(bishops & LIGHT_SQUARES) == 1


@inline
def winning_chances(pos: Position, leader: int) -> int:
    """How much of its endgame score the side ahead in material can expect to keep."""
    pawns = popcount(pieces(pos, leader, PAWN))
    ours, theirs = officer_points(pos, leader), officer_points(pos, leader ^ 1)
    if pawns == 0 and not can_force_mate(pos, leader):
        return CANNOT_MATE
    if pawns == 0 and ours - theirs <= MINOR_POINTS:
        return SLIM_PAWNLESS_LEAD
    if ours - theirs > MINOR_POINTS or ours == 0:
        return FULL_SCALE
    scale = min(BASE_SCALE + SCALE_PER_PAWN * pawns, FULL_SCALE)
    if has_opposite_bishops(pos):
        if ours == theirs == MINOR_POINTS:
            return min(OPPOSITE_BISHOPS + OPPOSITE_BISHOPS_PER_PAWN * pawns, FULL_SCALE)
        return scale - OPPOSITE_BISHOPS_WITH_PIECES
    return scale


@inline
def lacks_pawns_to_win(pos: Position, leader: int) -> bool:
    """The leader can hardly win, but the other side's pawns may."""
    if pieces(pos, leader, PAWN) or not pos.by_kind[PAWN]:
        return False
    return winning_chances(pos, leader) <= SLIM_PAWNLESS_LEAD


@kernel
def taper(pos: Position) -> tuple[int, int]:
    """The factors for middlegame and endgame weights, in parts of TAPER."""
    phase = popcount(pos.by_kind[KNIGHT] | pos.by_kind[BISHOP])
    phase += ROOK_PHASE * popcount(pos.by_kind[ROOK]) + QUEEN_PHASE * popcount(pos.by_kind[QUEEN])
    phase = min(phase, FULL_PHASE)
    lead = material_lead(pos)
    leader = WHITE if lead > 0 else BLACK
    scale = winning_chances(pos, leader)
    if lead == 0 or lacks_pawns_to_win(pos, leader):
        scale = max(scale, winning_chances(pos, leader ^ 1))
    middlegame_scale = scale if scale <= SLIM_PAWNLESS_LEAD else FULL_SCALE
    return phase * middlegame_scale, (FULL_PHASE - phase) * scale


@inline
def conversion(sink: Sink, pos: Position) -> None:
    """What makes a material lead easier to turn into a win."""
    lead = material_lead(pos)
    leader, pawns = WHITE if lead > 0 else BLACK, pos.by_kind[PAWN]
    add(sink, leader, terms.BOTH_WINGS[0], (lead != 0) & (pawns & QUEEN_SIDE != 0) & (pawns & ~QUEEN_SIDE != 0))
    add(sink, leader, terms.PAWN_ENDING_LEAD[0], (lead != 0) & (officers(pos, WHITE) | officers(pos, BLACK) == 0))
    for side in range(SIDES):
        if lacks_pawns_to_win(pos, side) and officer_points(pos, side) > officer_points(pos, side ^ 1):
            add(sink, side, terms.PAWNLESS_LEAD[can_force_mate(pos, side), min(popcount(pawns), MOST_PAWNS)])


@inline
def hunts_lone_king(pos: Position, us: int) -> bool:
    return not several(pos.by_side[us ^ 1]) and can_force_mate(pos, us)


@kernel
def mop_up(sink: Sink, pos: Position, us: int) -> None:
    """Drive the lone king to where it can be mated."""
    ours, theirs = king_square(pos, us), king_square(pos, us ^ 1)
    apart = abs(file_of(ours) - file_of(theirs)) + abs(rank_of(ours) - rank_of(theirs))
    to_corner = edge_distance(file_of(theirs)) + edge_distance(rank_of(theirs))
    add(sink, us, terms.LONE_KING[0])
    add(sink, us, terms.LONE_KING_CLOSE[0], STEPS_ACROSS - apart)
    add(sink, us, terms.LONE_KING_EDGE[0], STEPS_TO_CORNER - to_corner)
    if pos.by_kind[BISHOP] and not (straight_sliders(pos) or has_bishop_pair(pos, us)):
        # Mirrored so that the bishop's corners are a1 and h8, this is the distance from the other diagonal.
        theirs ^= FLIP_FILE if pos.by_kind[BISHOP] & LIGHT_SQUARES else 0
        add(sink, us, terms.LONE_KING_CORNER[0], abs(H_FILE - file_of(theirs) - rank_of(theirs)))
