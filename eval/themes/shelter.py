"""The pawns in front of a king, on its file and the two next to it."""

from chess_core.bitboards import (
    FIFTH_RANK,
    FIRST_RANK,
    FOURTH_RANK,
    G_FILE,
    THIRD_RANK,
    WING_FILES,
    ahead,
    edge_distance,
    file_mask,
    file_of,
    rank_mask,
    rearmost_rank,
    relative_rank,
)
from chess_core.constants import KING, PAWN, QUEEN
from chess_core.position import Position, king_square, men_of
from eval import terms
from eval.board.attack_maps import Structure
from eval.board.sinks import Sink, add, focus_on, mark
from eval.board.viewpoint import king_cell, mirror_for
from plywood_base.jit.decorators import inline
from plywood_base.jit.records import Block

# A file's digit in the pattern: our pawn's rank, and how near theirs is.
DIGITS = Block(0, (4, 4))
BASE = DIGITS.size
TOP_ROW = terms.COVER.shape[2] - WING_FILES


@inline
def digit_for(ours: int, theirs: int) -> int:
    nearness = 0 if theirs == FIRST_RANK else 1 + min(max(theirs, THIRD_RANK), FIFTH_RANK) - THIRD_RANK
    return DIGITS[min(ours, FOURTH_RANK), nearness]


@inline
def shelter(sink: Sink, pos: Position, structure: Structure, us: int) -> None:
    """File by file. It notes the whole pattern for `cover`."""
    king = king_square(pos, us)
    level = rank_mask(us, relative_rank(us, king))
    in_front = level | ahead(us, level)
    mirror = file_of(mirror_for(us, king))
    middle = min(file_of(king) ^ mirror, G_FILE)
    pattern = 0
    for seen in range(middle - 1, middle + 2):
        file = seen ^ mirror
        lane = in_front & file_mask(file)
        ours = rearmost_rank(us, men_of(pos, us, PAWN) & lane)
        theirs = rearmost_rank(us, men_of(pos, us ^ 1, PAWN) & lane)
        mark(sink, lane)
        add(sink, us, terms.SHELTER[file == file_of(king), edge_distance(file), ours])
        mark(sink, lane)
        add(sink, us, terms.STORM[(ours != FIRST_RANK) & (theirs == ours + 1), edge_distance(file), theirs])
        pattern = pattern * BASE + digit_for(ours, theirs)
    structure.cover[us] = pattern


@inline
def cover(sink: Sink, pos: Position, structure: Structure, us: int) -> None:
    king, queen_on = king_square(pos, us), men_of(pos, us ^ 1, QUEEN) != 0
    opposite_wings = (king ^ king_square(pos, us ^ 1)) & WING_FILES != 0
    cell = king_cell(us, king)
    cell = min(cell, TOP_ROW + cell % WING_FILES)
    focus_on(sink, men_of(pos, us, KING))
    add(sink, us, terms.COVER[queen_on, opposite_wings, cell, structure.cover[us]])
