"""The pair terms' total: a sum over every two men on the board, which one move changes by one row's worth.

A `man` here is a colour, a kind and a square. The board is mirrored so that White's king is on files
e to h, and the `layout` then says whether Black's is on that wing or the other. Totals are White's, in
eighths of a centipawn, and packed like other weights.
"""

from typing import Annotated

from chess_core.bitboards import E_FILE, FLIP_FILE, bit, contains, file_of, without_lowest
from chess_core.constants import BLACK, KINDS, NO_PIECE, SIDES, SQUARES, WHITE
from chess_core.moves import CASTLING, EN_PASSANT, NO_MOVE, flag_of, origin_of, target_of
from chess_core.position import Position, king_square, occupied
from eval.board.phases import ENDGAME_SHIFT
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, record_at
from plywood_base.jit.records import Block, Int32, Record, Table

MEN = SIDES * KINDS * SQUARES
NOBODY = 0  # A white pawn on a1, whose row is all zeros.
SAME_WING, OPPOSITE_WINGS, LAYOUTS = range(3)
PAIRS = Block(0, (LAYOUTS, MEN, MEN))

# A cell has 16 bits for each phase. A move sums three cells before they are widened.
CELL_SHIFT = 16
LARGEST_CELL = (1 << (CELL_SHIFT - 1)) // 3


class PairTable(Record):
    """All pair terms summed. Threads share one."""

    cells: Annotated[Table[Int32], PAIRS.size]


pair_table_at = record_at(PairTable)


@inline
def man_of(side: int, kind: int, square: int) -> int:
    return (side * KINDS + kind) * SQUARES + square


@inline
def man_on(pos: Position, square: int, mirror: int) -> int:
    return man_of(contains(pos.by_side[BLACK], square), pos.kind_on[square], square ^ mirror)


@inline
def orientation(pos: Position) -> tuple[int, int]:
    """The layout, and what to XOR squares with."""
    mirror = FLIP_FILE if file_of(king_square(pos, WHITE)) < E_FILE else 0
    return OPPOSITE_WINGS if file_of(king_square(pos, BLACK) ^ mirror) < E_FILE else SAME_WING, mirror


@inline
def list_men(pos: Position, men: Table[int]) -> tuple[int, int]:
    """Returns the layout, and how many there are."""
    layout, mirror = orientation(pos)
    count, squares = 0, occupied(pos)
    while squares:
        men[count] = man_on(pos, lowest_bit(squares), mirror)
        count += 1
        squares = without_lowest(squares)
    return layout, count


@inline
def middlegame_half(cells: int) -> int:
    return cells << (64 - CELL_SHIFT) >> (64 - CELL_SHIFT)


@inline
def widened(cells: int, middlegame: int) -> int:
    """From a plain sum of cells, and the sum of their middlegame halves, which may have carried."""
    return middlegame + ((cells - middlegame) << (ENDGAME_SHIFT - CELL_SHIFT))


@kernel
def fresh_pair_total(table: PairTable, pos: Position) -> int:
    layout, mirror = orientation(pos)
    cells = middlegame = 0
    men = occupied(pos)
    while men:
        row = PAIRS[layout, man_on(pos, lowest_bit(men), mirror), 0]
        others = men = without_lowest(men)
        while others:
            cell = table.cells[row + man_on(pos, lowest_bit(others), mirror)]
            cells += cell
            middlegame += middlegame_half(cell)
            others = without_lowest(others)
    return widened(cells, middlegame)


@kernel
def next_pair_total(table: PairTable, total: int, before: Position, move: int, after: Position) -> int:
    """The total after a move: add the row of the man that arrives, and take away those that left."""
    if move == NO_MOVE:
        return total
    layout, mirror = orientation(after)
    if flag_of(move) in (CASTLING, EN_PASSANT) or (layout, mirror) != orientation(before):
        return fresh_pair_total(table, after)
    target = target_of(move)
    victim = NOBODY if before.kind_on[target] == NO_PIECE else man_on(before, target, mirror)
    arrived = PAIRS[layout, man_on(after, target, mirror), 0]
    left, taken = PAIRS[layout, man_on(before, origin_of(move), mirror), 0], PAIRS[layout, victim, 0]
    cells = -table.cells[left + victim]
    middlegame = middlegame_half(cells)
    others = occupied(after) ^ bit(target)
    while others:
        other = man_on(after, lowest_bit(others), mirror)
        change = table.cells[arrived + other] - table.cells[left + other] - table.cells[taken + other]
        cells += change
        middlegame += middlegame_half(change)
        others = without_lowest(others)
    return total + widened(cells, middlegame)
