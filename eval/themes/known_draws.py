"""Endings that are drawn though the material says otherwise. The rules were drawn up against tablebases."""

from chess_core.attacks import piece_attacks
from chess_core.bitboards import (
    C_FILE,
    FILE_A,
    FILE_H,
    LAST_RANK,
    SEVENTH_RANK,
    SIXTH_RANK,
    ahead,
    bit,
    distance,
    edge_distance,
    file_of,
    rank_mask,
    rearmost,
    relative_rank,
    same_colour,
    several,
)
from chess_core.constants import BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess_core.position import Position, king_square, men_of, occupied, pieces_of
from eval.themes.pawn_ending import pawn_wins
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount

# In king steps: how near a pawn's own king has to be, and how far the queen's king, from a rook's pawn.
ESCORT_DISTANCE, TOO_FAR = 2, 4


@inline
def queening_square(side: int, pawns: int) -> int:
    return rearmost(side ^ 1, ahead(side, pawns))


@inline
def has_wrong_corner(pos: Position, us: int) -> bool:
    """Rook's pawns against a king in the corner, from where nothing can drive it."""
    them, pawns, helpers = us ^ 1, men_of(pos, us, PAWN), pieces_of(pos, us)
    if not pawns or (pawns & ~FILE_A and pawns & ~FILE_H) or pieces_of(pos, them):
        return False
    corner, their_pawns = queening_square(us, pawns), men_of(pos, them, PAWN)
    if distance(king_square(pos, them), corner) > 1:
        return False
    if helpers & pos.by_kind[KNIGHT]:  # It cannot both guard a pawn on the seventh and take the corner.
        return not (several(helpers) or their_pawns or pawns & ~rank_mask(us, SEVENTH_RANK))
    # Their pawns might win, or leave them without a stalemate, unless a bishop can pick them up.
    return helpers & ~(pos.by_kind[BISHOP] & ~same_colour(corner)) == 0 and (helpers != 0 or not their_pawns)


@inline
def queen_is_held(pos: Position, us: int, pawn: int, goal: int) -> bool:
    """Stalemate saves a rook's or bishop's pawn on the seventh, unless the queen's king is near."""
    edge, escort = edge_distance(file_of(pawn)), distance(king_square(pos, us ^ 1), goal)
    if relative_rank(us ^ 1, pawn) != SEVENTH_RANK or edge not in (0, C_FILE) or pos.by_kind[QUEEN] == bit(goal):
        return False
    far = TOO_FAR - (edge == C_FILE) + (escort == ESCORT_DISTANCE)
    return escort <= ESCORT_DISTANCE and distance(king_square(pos, us), pawn) >= far


@inline
def rook_is_late(pos: Position, us: int, pawn: int, goal: int) -> bool:
    """The rook must be given up for an escorted pawn, unless its king gets back in time."""
    escort = king_square(pos, us ^ 1)
    needed = LAST_RANK - relative_rank(us ^ 1, pawn) + max(distance(escort, goal) - 1, 0)
    return (
        distance(escort, pawn) <= ESCORT_DISTANCE and distance(king_square(pos, us), goal) - (pos.side == us) >= needed
    )


@inline
def piece_against_pawn(pos: Position, us: int) -> bool:
    them, piece, pawn = us ^ 1, lowest_bit(pieces_of(pos, us)), lowest_bit(pos.by_kind[PAWN])
    kind, goal = pos.kind_on[piece], queening_square(them, bit(pawn))
    if kind == QUEEN:
        return queen_is_held(pos, us, pawn, goal)
    if kind == ROOK:
        return rook_is_late(pos, us, pawn, goal)
    stopped = (piece_attacks(kind, piece, occupied(pos)) | bit(piece)) & ahead(them, bit(pawn)) != 0
    return stopped or relative_rank(them, pawn) < SIXTH_RANK or not pawn_wins(pos, them, pawn)


@inline
def one_man_each(pos: Position) -> bool:
    white, black = men_of(pos, WHITE, PAWN), men_of(pos, BLACK, PAWN)
    if white and black:
        return not (pawn_wins(pos, WHITE, lowest_bit(white)) or pawn_wins(pos, BLACK, lowest_bit(black)))
    if white or black:
        return piece_against_pawn(pos, BLACK if white else WHITE)
    return several(pos.by_kind[QUEEN]) or several(pos.by_kind[ROOK])


@kernel
def is_known_draw(pos: Position, leader: int) -> bool:
    ours, theirs = popcount(pos.by_side[leader]) - 1, popcount(pos.by_side[leader ^ 1]) - 1
    if ours == theirs == 1:
        return one_man_each(pos)
    if ours == 1 and theirs == 0 and pos.by_kind[PAWN]:
        return not pawn_wins(pos, leader, lowest_bit(pos.by_kind[PAWN]))
    return has_wrong_corner(pos, leader)
