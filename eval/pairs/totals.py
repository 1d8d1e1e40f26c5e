"""The pair terms' total: a sum over every two men on the board, which one move changes by one row's worth.

A `man` here is a colour, a kind and a square. The board is mirrored so that White's king is on files
e to h, and the `layout` then says whether Black's is on that wing or the other. Totals are White's, in
eighths of a centipawn, and packed like other weights.
"""

from typing import Annotated

from chess_core.bitboards import E_FILE, contains, file_of, without_lowest
from chess_core.constants import BLACK, KINDS, KING, NO_PIECE, SIDES, SQUARES, WHITE
from chess_core.moves import CASTLING, EN_PASSANT, flag_of, origin_of, target_of
from chess_core.position import Position, king_square, occupied
from eval.board.phases import ENDGAME_SHIFT
from eval.board.viewpoint import is_mirrored, mirror_for
from plywood_base.jit.decorators import disjoint, inline, kernel, one_copy
from plywood_base.jit.intrinsics import address_of, lowest_bit, prefetch, record_at
from plywood_base.jit.records import Block, Int16, Int32, Record, Table
from plywood_base.jit.vectors import lanes_with, loader

MEN = SIDES * KINDS * SQUARES
NOBODY = 0  # A white pawn on a1, whose row is all zeros.
MEN_AT_ONCE = 4
SAME_WING, OPPOSITE_WINGS, LAYOUTS = range(3)
PAIRS = Block(0, (LAYOUTS, MEN, MEN))

# A cell has 16 bits for each phase. A move sums three cells before they are widened.
CELL_SHIFT = 16
LARGEST_CELL = (1 << (CELL_SHIFT - 1)) // 3


class PairTable(Record):
    """All pair terms summed. Threads share one."""

    cells: Annotated[Table[Int32], PAIRS.size]


class PairSum(Record):
    """A position's men, and their total. One that is taken leaves NOBODY behind, so that loops keep their length."""

    men: Annotated[Table[Int16], SQUARES]
    total: int
    layout: int
    mirror: int
    length: int
    # A move that is not yet in the total. Until it is, NOBODY holds the mover's place in the list.
    mover: Int16  # NOBODY if there is no such move.
    comer: Int16
    victim: Int16
    place: Int16


pair_table_at = record_at(PairTable)
load_men = loader(SQUARES)


@inline
def man_of(side: int, kind: int, square: int) -> int:
    return (side * KINDS + kind) * SQUARES + square


@inline
def man_on(pos: Position, square: int, mirror: int) -> int:
    return man_of(contains(pos.by_side[BLACK], square), pos.kind_on[square], square ^ mirror)


@inline
def orientation(pos: Position) -> tuple[int, int]:
    """The layout, and what to XOR squares with."""
    mirror = mirror_for(WHITE, king_square(pos, WHITE))
    return OPPOSITE_WINGS if file_of(king_square(pos, BLACK) ^ mirror) < E_FILE else SAME_WING, mirror


@inline
def list_men(pos: Position, pairs: PairSum) -> None:
    """In the order of their squares."""
    pairs.layout, pairs.mirror = orientation(pos)
    pairs.length, squares = 0, occupied(pos)
    while squares:
        pairs.men[pairs.length] = man_on(pos, lowest_bit(squares), pairs.mirror)
        pairs.length += 1
        squares = without_lowest(squares)
    for spare in range(pairs.length, pairs.length + -pairs.length % MEN_AT_ONCE):
        pairs.men[spare] = NOBODY


@inline
def place_of(pairs: PairSum, man: int) -> int:
    return lowest_bit(lanes_with(load_men(pairs.men, 0), man))


@inline
def middlegame_half(cells: int) -> int:
    return cells << (64 - CELL_SHIFT) >> (64 - CELL_SHIFT)


@inline
def widened(cells: int, middlegame: int) -> int:
    """From a plain sum of cells, and the sum of their middlegame halves, which may have carried."""
    return middlegame + ((cells - middlegame) << (ENDGAME_SHIFT - CELL_SHIFT))


@kernel
@one_copy
def refresh_pairs(table: PairTable, pos: Position, pairs: PairSum) -> None:
    """List the men, and sum their pairs afresh."""
    list_men(pos, pairs)
    cells = middlegame = 0
    for first in range(pairs.length):
        row = row_of(pairs, pairs.men[first])
        for second in range(first):
            cell = table.cells[row + pairs.men[second]]
            cells += cell
            middlegame += middlegame_half(cell)
    pairs.total, pairs.mover = widened(cells, middlegame), NOBODY


@inline
def groups_of(pairs: PairSum) -> int:
    return (pairs.length + MEN_AT_ONCE - 1) // MEN_AT_ONCE


@inline
def row_of(pairs: PairSum, man: int) -> int:
    return PAIRS[pairs.layout, man, 0]


@inline
def change_of_rows(table: PairTable, pairs: PairSum, is_capture: bool) -> int:
    """The row of the man that arrives, less the rows of those that left, over the men in the list."""
    arrived, left, taken = row_of(pairs, pairs.comer), row_of(pairs, pairs.mover), row_of(pairs, pairs.victim)
    cells = -table.cells[left + pairs.victim] if is_capture else 0
    middlegame = middlegame_half(cells)
    for group in range(groups_of(pairs)):
        for step in range(MEN_AT_ONCE):
            other = pairs.men[group * MEN_AT_ONCE + step]
            change = table.cells[arrived + other] - table.cells[left + other]
            change -= table.cells[taken + other] if is_capture else 0
            cells += change
            middlegame += middlegame_half(change)
    return widened(cells, middlegame)


@inline
def changes_wing(pos: Position, move: int) -> bool:
    """Whether a king does, which changes the orientation."""
    origin = origin_of(move)
    return (pos.kind_on[origin] == KING) & (is_mirrored(origin) != is_mirrored(target_of(move)))


@inline
def prefetch_row(table: PairTable, pairs: PairSum, man: int) -> None:
    row = row_of(pairs, man)
    for group in range(groups_of(pairs)):
        for step in range(MEN_AT_ONCE):
            prefetch(address_of(table.cells, row + pairs.men[group * MEN_AT_ONCE + step]))


@disjoint
def note_move(table: PairTable, old: PairSum, before: Position, move: int, after: Position, new: PairSum) -> None:
    """`new` starts as a copy of `old`, which is settled. This only sends for the cells that `settle_move` needs."""
    if flag_of(move) in (CASTLING, EN_PASSANT) or changes_wing(before, move):
        refresh_pairs(table, after, new)
        return
    target, mirror = target_of(move), old.mirror
    new.mover, new.comer = man_on(before, origin_of(move), mirror), man_on(after, target, mirror)
    prefetch_row(table, old, new.comer)
    new.place, new.victim = place_of(old, new.mover), NOBODY
    new.men[new.place] = NOBODY
    if before.kind_on[target] != NO_PIECE:
        new.victim = man_on(before, target, mirror)
        new.men[place_of(old, new.victim)] = NOBODY


@disjoint
@one_copy
def settle_move(table: PairTable, pairs: PairSum) -> None:
    """Bring the move that was noted into the total."""
    if pairs.victim == NOBODY:
        pairs.total += change_of_rows(table, pairs, False)
    else:
        pairs.total += change_of_rows(table, pairs, True)
    pairs.men[pairs.place], pairs.mover = pairs.comer, NOBODY
