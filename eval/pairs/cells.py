"""Which pairs of men share a weight.

Each term has a key that is equal for the pairs that it treats alike. Swapping the colours changes a
weight's sign. Cells are numbered from 1 in the order in which they are first met, and weights files
rely on that order.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from chess_core.bitboards import (
    E_FILE,
    FIRST_RANK,
    FLIP_FILE,
    FLIP_RANK,
    LAST_RANK,
    file_of,
    rank_of,
)
from chess_core.constants import BLACK, KINDS, KING, PAWN, SIDES, SQUARES
from eval.pairs.totals import LAYOUTS, MEN, OPPOSITE_WINGS, PAIRS, man_of
from eval.terms import ABSOLUTE_PAIRS, PAIR_TERMS, RELATIVE_PAIRS
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import record_at
from plywood_base.jit.records import Block, Int32, Record, Table

BY_OFFSET, BY_SQUARES = map(PAIR_TERMS.index, (RELATIVE_PAIRS, ABSOLUTE_PAIRS))
OFFSETS = Block(0, (SIDES * KINDS, SIDES * KINDS, 2 * LAST_RANK + 1, 8))


class PairCodes(Record):
    """As `number_cells` makes them."""

    codes: Annotated[Table[Int32], PAIRS.size]


pair_codes_at = record_at(PairCodes)


def _cell_of(code: Any) -> Any:
    """Within the term. Code 0 has none."""
    return (code >> 1) - 1


def _sign_of(code: Any) -> Any:
    """For White."""
    return (1 - 2 * (code & 1)) * (code != 0)


cell_of, sign_of = inline(_cell_of), inline(_sign_of)


def decode(codes: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Cells and signs. A pair without a cell gets the first, with sign 0."""
    return np.maximum(_cell_of(codes), 0), _sign_of(codes)


@inline
def parts_of(man: int) -> tuple[int, int, int]:
    """Side, kind and square."""
    return man // (KINDS * SQUARES), man // SQUARES % KINDS, man % SQUARES


@inline
def can_stand(layout: int, man: int) -> bool:
    side, kind, square = parts_of(man)
    if kind == KING:
        return (file_of(square) < E_FILE) == (side == BLACK and layout == OPPOSITE_WINGS)
    return kind != PAWN or FIRST_RANK < rank_of(square) < LAST_RANK


@inline
def can_meet(first: int, second: int) -> bool:
    twin_kings = first // SQUARES == second // SQUARES and parts_of(first)[1] == KING
    return first % SQUARES != second % SQUARES and not twin_kings


@inline
def counterpart(layout: int, man: int) -> int:
    """The same man with the colours swapped, on a board that is mirrored again if need be."""
    side, kind, square = parts_of(man)
    return man_of(side ^ 1, kind, square ^ FLIP_RANK ^ (FLIP_FILE if layout == OPPOSITE_WINGS else 0))


@inline
def ordered_key(term: int, layout: int, first: int, second: int) -> int:
    if term == BY_OFFSET:
        ranks = rank_of(second % SQUARES) - rank_of(first % SQUARES)
        return OFFSETS[first // SQUARES, second // SQUARES, ranks + LAST_RANK, abs(file_of(first) - file_of(second))]
    if term == BY_SQUARES:
        return min(PAIRS[0, first, second], PAIRS[0, first ^ FLIP_FILE, second ^ FLIP_FILE])
    return PAIRS[layout, first, second]


@inline
def pair_key(term: int, layout: int, first: int, second: int) -> int:
    return min(ordered_key(term, layout, first, second), ordered_key(term, layout, second, first))


@kernel
def number_cells(term: int, numbers: Table[Int32], codes: Table[Int32]) -> int:
    """Fill `codes` with 2 x cell, plus 1 if the weight counts for Black, and return the number of cells.

    A pair that cannot occur, or is its own counterpart, keeps code 0. `numbers` is zeroed scratch space.
    """
    count = 0
    for layout in range(LAYOUTS):
        for first in range(MEN):
            for second in range(first + 1, MEN if can_stand(layout, first) else 0):
                if can_stand(layout, second) and can_meet(first, second):
                    key = pair_key(term, layout, first, second)
                    swapped = pair_key(term, layout, counterpart(layout, first), counterpart(layout, second))
                    if key != swapped:
                        if numbers[min(key, swapped)] == 0:
                            count += 1
                            numbers[min(key, swapped)] = count
                        code = 2 * numbers[min(key, swapped)] + (swapped < key)
                        codes[PAIRS[layout, first, second]] = codes[PAIRS[layout, second, first]] = code
    return count
