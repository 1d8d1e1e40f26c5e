"""Endings in which a defence from the books can hold: which cell of a scale term tells of it."""

from chess_core.attacks import king_attacks, pawn_attacks, rook_attacks
from chess_core.bitboards import (
    C_FILE,
    LIGHT_SQUARES,
    SECOND_RANK,
    SEVENTH_RANK,
    WING_FILES,
    ahead,
    beside,
    bit,
    edge_distance,
    file_of,
    forward,
    rank_mask,
    rearmost,
    relative_rank,
    several,
)
from chess_core.constants import BISHOP, BLACK, KING, PAWN, QUEEN, ROOK, WHITE
from chess_core.position import Position, king_square, men_of, occupied, pieces_of, straight_sliders
from eval import terms
from eval.board.balance import Balance
from eval.terms import NO_CELL
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit

MOST_PIECES = 2  # Of both sides together, in any of these endings.
NEITHER, BESIDE, BEHIND = range(3)
ON_PATH, BY_PATH, FAR_CORNER, ELSEWHERE = range(4)
HARMLESS, MINOR, MAJOR = range(3)


@inline
def king_zone(us: int, pawn: int, king: int) -> int:
    path = ahead(us, bit(pawn))
    if path & bit(king):
        return ON_PATH
    if beside(path) & bit(king):
        return BY_PATH
    is_far = abs(file_of(king) - file_of(pawn)) > WING_FILES + 1
    return FAR_CORNER if is_far and relative_rank(us, king) >= SEVENTH_RANK else ELSEWHERE


@inline
def defence_cell(pos: Position, us: int) -> int:
    """Philidor's king stands on the pawn's path. Vancura's is in the far corner, with his rook beside the pawn."""
    them, pawn = us ^ 1, lowest_bit(pos.by_kind[PAWN])
    rank, rook = relative_rank(us, pawn), men_of(pos, them, ROOK)
    post = BESIDE if rook & rank_mask(us, rank) else NEITHER
    if rook & ahead(them, bit(pawn)) & rook_attacks(pawn, occupied(pos)):
        post = BEHIND
    in_front = men_of(pos, us, ROOK) & ahead(us, bit(pawn)) != 0
    zone = king_zone(us, pawn, king_square(pos, them))
    file = min(edge_distance(file_of(pawn)), C_FILE)
    return terms.SCALE_BY_DEFENCE[pos.side == us, in_front, post, zone, file, rank - SECOND_RANK]


@inline
def fortress_cell(pos: Position, us: int) -> int:
    them, rook = us ^ 1, pos.by_kind[ROOK]
    anchors = pos.by_kind[PAWN] & pawn_attacks(us, rook)
    if not anchors:
        return NO_CELL
    pawn = rearmost(them, anchors)
    is_guarded = king_attacks(king_square(pos, them)) & anchors != 0
    is_inside = relative_rank(them, king_square(pos, us)) <= relative_rank(them, lowest_bit(rook))
    return terms.SCALE_BY_FORTRESS[is_guarded, is_inside, edge_distance(file_of(pawn)), relative_rank(them, pawn)]


@inline
def king_gets_in(pos: Position, us: int) -> bool:
    """Whether it can walk to an enemy pawn, round all that the pawns bar."""
    targets = men_of(pos, us ^ 1, PAWN)
    allowed = ~(men_of(pos, us, PAWN) | pawn_attacks(us ^ 1, targets))
    reached, known = men_of(pos, us, KING), 0
    while reached != known:
        known, row = reached, reached | beside(reached)
        reached |= (row | forward(WHITE, row) | forward(BLACK, row)) & allowed
    return reached & targets != 0


@inline
def blockade_cell(pos: Position, us: int) -> int:
    pieces, targets = pieces_of(pos, us), men_of(pos, us ^ 1, PAWN)
    colours = (LIGHT_SQUARES if targets & LIGHT_SQUARES else 0) | (~LIGHT_SQUARES if targets & ~LIGHT_SQUARES else 0)
    force = MINOR if pieces & ~(pos.by_kind[BISHOP] & ~colours) else HARMLESS
    if pieces & straight_sliders(pos):
        force = MAJOR
    return terms.SCALE_BY_BLOCKADE[king_gets_in(pos, us), pieces_of(pos, us ^ 1) != 0, force]


@kernel
def book_cell(pos: Position, balance: Balance) -> int:
    us, them = balance.leader, balance.leader ^ 1
    ours, theirs = men_of(pos, us, PAWN), men_of(pos, them, PAWN)
    forces = balance.forces[us], balance.forces[them]
    if forces == (ROOK, ROOK) and ours and not (theirs or several(ours)):
        return defence_cell(pos, us)
    if forces == (QUEEN, ROOK) and not ours:
        return fortress_cell(pos, us)
    is_blocked = forward(us, ours) == theirs and not pawn_attacks(us, ours) & theirs
    return blockade_cell(pos, us) if is_blocked and several(ours) and balance.lead else NO_CELL
