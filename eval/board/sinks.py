"""Where the evaluation's features go: into a weighted sum for the search, counts for the tuner, or a list to read.

Theme code calls `add(sink, side, TERM[...], count)` and is compiled once for each kind of sink. Only the list
heeds `focus_on` and `mark`, so they cost the search nothing.
"""

from typing import Annotated

from chess_core.constants import WHITE
from eval.board.attack_maps import Structure
from eval.board.balance import Balance
from eval.terms import THEME_WEIGHT_COUNT
from plywood_base.jit.decorators import by_record, inline
from plywood_base.jit.intrinsics import popcount, record_at
from plywood_base.jit.records import Int32, Record, Table

PAWN_CACHE_SIZE, MATERIAL_CACHE_SIZE = 1 << 15, 1 << 12
MAX_TRACE_LENGTH = 4096
NO_MEN = 0


class WeightTable(Record):
    """The packed weights of all that the themes count, in eighths. Threads share one."""

    cells: Annotated[Table[int], THEME_WEIGHT_COUNT]


weight_table_at = record_at(WeightTable)


class PawnEntry(Record):
    key: int
    total: int
    structure: Structure


class MaterialEntry(Record):
    key: int
    total: int
    balance: Balance


class Tally(Record):
    """Sums weights, White's less Black's."""

    material_cache: Annotated[Table[MaterialEntry], MATERIAL_CACHE_SIZE]
    pawn_cache: Annotated[Table[PawnEntry], PAWN_CACHE_SIZE]
    total: int
    weight_table: int  # Its address.
    pair_table: int  # Its address, or 0 if there are no pair weights.
    folded: bool  # The pair table holds the square tables too.


class Trace(Record):
    """Counts features, White's less Black's, and lists the ones it touched."""

    folded: bool  # Never: the tuner needs each term apart.
    length: int
    touched: Annotated[Table[Int32], MAX_TRACE_LENGTH]
    counts: Annotated[Table[Int32], THEME_WEIGHT_COUNT]


class Mention(Record):
    side: int
    cell: int
    times: int
    men: int
    squares: int


class Ledger(Record):
    """Lists features, each with the men and the squares that it is about."""

    folded: bool  # Never.
    men: int
    squares: int
    length: int
    mentions: Annotated[Table[Mention], MAX_TRACE_LENGTH]


Sink = Tally | Trace | Ledger


@inline
def weight_of(tally: Tally, index: int) -> int:
    return weight_table_at(tally.weight_table).cells[index]


def _add_weight(sink: Tally, side: int, index: int, count: int = 1) -> None:
    value = weight_of(sink, index) * count
    sink.total += value if side == WHITE else -value


def _add_count(sink: Trace, side: int, index: int, count: int = 1) -> None:
    sink.counts[index] += count if side == WHITE else -count
    sink.touched[sink.length] = index
    sink.length += 1


def _add_mention(sink: Ledger, side: int, index: int, count: int = 1) -> None:
    mention = sink.mentions[sink.length]
    mention.side, mention.cell, mention.times = side, index, count
    mention.men, mention.squares = sink.men, sink.squares
    sink.length += count != 0
    sink.squares = 0


@by_record(_add_weight, _add_count, _add_mention)
def add(sink: Sink, side: int, index: int, count: int = 1) -> None:
    """`side` has the feature `index`, `count` times."""


def _ignore(sink: Tally | Trace, bitboard: int) -> None:
    pass


def _note_men(sink: Ledger, bitboard: int) -> None:
    sink.men = bitboard


def _note_squares(sink: Ledger, bitboard: int) -> None:
    sink.squares = bitboard


@by_record(_ignore, _note_men)
def focus_on(sink: Sink, bitboard: int) -> None:
    """The features that follow are about these men."""


@by_record(_ignore, _note_squares)
def mark(sink: Sink, bitboard: int) -> None:
    """The next feature is about these squares too."""


@inline
def add_each(sink: Sink, side: int, index: int, squares: int) -> None:
    """`side` has the feature once for each of these squares."""
    mark(sink, squares)
    add(sink, side, index, popcount(squares))
