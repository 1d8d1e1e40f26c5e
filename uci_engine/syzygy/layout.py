"""What compiled code knows of the tables. `files.py` fills these records, and the tables stay in mapped memory."""

from typing import Annotated

from chess_core.constants import KING, SIDES
from chess_core.moves import MoveList
from chess_core.position import Position
from plywood_base.jit.intrinsics import record_at
from plywood_base.jit.records import Int8, Record, Table, constant, dtype_of

MOST_MEN = 7
# For the side to move. The fifty-move rule makes draws of the two beside DRAWN.
LOST, BLESSED_LOSS, DRAWN, CURSED_WIN, WON, UNKNOWN = range(-2, 4)
# A man's code is 1 + his kind, with this bit set for the side that the table has as Black.
BLACK_BIT = 8
CODE_BITS = 32  # Of the longest Huffman code.
# Material is a number with a hexadecimal digit for each side and kind.
MATERIAL_UNITS = constant([[16 ** (side * KING + kind) for kind in range(KING)] for side in range(SIDES)])


class Subtable(Record):
    """A table's positions with one side to move and, if it has pawns, the leading one on one file."""

    # The index: men in their order, in groups, each of which is a digit with a factor. The first group leads.
    men: Annotated[Table[Int8], MOST_MEN]
    group_count: int
    group_sizes: Annotated[Table[Int8], MOST_MEN]
    factors: Annotated[Table[int], MOST_MEN]
    only_result: int  # UNKNOWN, unless all positions have the same.

    # Results are runs, coded as symbols, in blocks. These are addresses, and the sizes that bound them.
    sparse_index: int
    span_bits: int  # The sparse index has an entry for each span of 2 ** span_bits places.
    block_lengths: int
    listed_blocks: int
    blocks: int
    block_count: int
    block_bits: int
    pairs: int
    run_lengths: int
    symbol_count: int
    # Canonical Huffman codes: for each length from the shortest, the least code, left-aligned, and its symbol.
    shortest: int
    least_codes: Annotated[Table[int], CODE_BITS]
    first_symbols: Annotated[Table[int], CODE_BITS]


class TableView(Record):
    """A table, as seen by one colouring of its material."""

    material: int
    flipped: bool
    symmetric: bool  # Only White to move is stored.
    damaged: bool
    subtables: int  # The address of two for each file.


class Prober(Record):
    """One thread's."""

    views: int  # Their address. They are sorted by material.
    view_count: int
    most_men: int  # 0 turns probing off.
    least_depth: int  # For positions with that many men.
    fifty_move_rule: bool
    hits: int
    positions: Annotated[Table[Position], MOST_MEN]
    moves: Annotated[Table[MoveList], MOST_MEN]


SUBTABLE_BYTES = dtype_of(Subtable).itemsize
TABLE_VIEW_BYTES = dtype_of(TableView).itemsize
subtable_at, table_view_at = record_at(Subtable), record_at(TableView)
