"""The board as a side sees it: from its own first rank, and mirrored so that its king is on files e to h."""

import numpy as np

from chess_core.bitboards import E_FILE, FLIP_FILE, FLIP_RANK, WING_FILES, file_of, rank_of
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import constant

RING_WIDTH, RING_ROW = 3, 0b111


def _turned_patterns(rank_step: int, file_step: int) -> list[int]:
    bits = 1 << np.arange(RING_WIDTH**2)
    turned = bits.reshape(RING_WIDTH, RING_WIDTH)[::rank_step, ::file_step].ravel()
    return list((np.arange(1 << len(bits))[:, None] & bits != 0) @ turned)


TURNED = constant([[_turned_patterns(ranks, files) for files in (1, -1)] for ranks in (1, -1)], "int16")


@inline
def is_mirrored(king: int) -> bool:
    return file_of(king) < E_FILE


@inline
def mirror_for(us: int, king: int) -> int:
    """What to XOR a square with, for the axis SQUARE."""
    return us * FLIP_RANK ^ (FLIP_FILE if is_mirrored(king) else 0)


@inline
def king_cell(us: int, king: int) -> int:
    """An index for the axis OWN_KING."""
    square = king ^ mirror_for(us, king)
    return rank_of(square) * WING_FILES + file_of(square) - E_FILE


@inline
def ring_pattern(us: int, king: int, ring: int, squares: int) -> int:
    """Those of the squares that are in the king's ring, as an index for the axis RING_PATTERN."""
    pattern, corner = 0, lowest_bit(ring)
    for row in range(RING_WIDTH):
        pattern |= (squares >> corner >> 8 * row & RING_ROW) << RING_WIDTH * row
    return TURNED[us, int(is_mirrored(king)), pattern]
