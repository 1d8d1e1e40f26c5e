"""Where the evaluation's features go: into a weighted sum for the search, or into a list for all else.

Theme code calls `add(sink, side, TERM[...], count)` and is compiled once for each kind of sink. Only the list
heeds `focus_on` and `mark`, so they cost the search nothing.
"""

from typing import Annotated

from chess_core.constants import WHITE
from eval.board.attack_maps import Structure
from eval.board.balance import Balance
from eval.terms import SCALE_SLOTS, THEME_WEIGHT_COUNT
from plywood_base.jit.decorators import by_record, inline
from plywood_base.jit.intrinsics import popcount, record_at
from plywood_base.jit.records import Float32, Int32, LineRecord, Record, Table

PAWN_CACHE_SIZE, MATERIAL_CACHE_SIZE = 1 << 15, 1 << 12
MOST_FEATURES = 8192  # Enough for a board with a man on every square.
NO_MEN = 0


class WeightTable(Record):
    """The packed weights of all that the themes count, in eighths. Threads share one."""

    cells: Annotated[Table[int], THEME_WEIGHT_COUNT]


weight_table_at = record_at(WeightTable)


class PawnEntry(Record):
    key: int
    total: int
    scale: int
    structure: Structure


class MaterialEntry(LineRecord):
    key: int
    total: int
    scale: int
    balance: Balance


class WeightSum(LineRecord):
    """Sums weights. The caches and the score take the total from White's view."""

    material_cache: Annotated[Table[MaterialEntry], MATERIAL_CACHE_SIZE]
    pawn_cache: Annotated[Table[PawnEntry], PAWN_CACHE_SIZE]
    total: int  # The viewer's, less the other side's.
    viewer: int
    scale: int  # The scale terms' sum.
    weight_table: int  # Its address.
    pair_table: int  # Its address, or 0 if there are no pair weights.
    folded: bool  # The pair table holds the square tables too.
    with_idle_terms: bool


class Feature(Record):
    cell: Int32  # Of the weights.
    for_white: Float32  # How often it occurs: less than zero if it is Black's.
    men: int  # Bitboards of what it is about.
    squares: int


class FeatureList(Record):
    folded: bool  # Never: each term is listed apart.
    with_idle_terms: bool
    men: int
    squares: int
    length: int
    scale_length: int
    scale_cells: Annotated[Table[Int32], SCALE_SLOTS]
    items: Annotated[Table[Feature], MOST_FEATURES]


Sink = WeightSum | FeatureList


@inline
def weight_of(sink: WeightSum, index: int) -> int:
    return weight_table_at(sink.weight_table).cells[index]


@inline
def empty(sink: WeightSum) -> None:
    sink.total, sink.scale, sink.viewer = 0, 0, WHITE


def _turn_total(sink: WeightSum, side: int) -> None:
    sink.total = sink.total if side == sink.viewer else -sink.total
    sink.viewer = side


def _keep_view(sink: FeatureList, side: int) -> None:
    pass


@by_record(_turn_total, _keep_view)
def view_from(sink: Sink, side: int) -> None:
    """Count for `side` from here on. Code that serves both sides then need not choose a sign for each weight."""


def _add_weight(sink: WeightSum, side: int, index: int, count: int = 1) -> None:
    value = weight_of(sink, index) * count
    sink.total += value if side == sink.viewer else -value


def _add_feature(sink: FeatureList, side: int, index: int, count: int = 1) -> None:
    feature = sink.items[sink.length]
    feature.cell, feature.for_white = index, count * (1 if side == WHITE else -1)
    feature.men, feature.squares = sink.men, sink.squares
    sink.length += count != 0
    sink.squares = 0


@by_record(_add_weight, _add_feature)
def add(sink: Sink, side: int, index: int, count: int = 1) -> None:
    """`side` has the feature `index`, `count` times."""


def _add_scale_weight(sink: WeightSum, index: int) -> None:
    sink.scale += weight_of(sink, index)


def _add_scale_cell(sink: FeatureList, index: int) -> None:
    sink.scale_cells[sink.scale_length] = index
    sink.scale_length += 1


@by_record(_add_scale_weight, _add_scale_cell)
def add_scale(sink: Sink, index: int) -> None:
    """The position has this cell of a scale term."""


def _ignore(sink: WeightSum, bitboard: int) -> None:
    pass


def _note_men(sink: FeatureList, bitboard: int) -> None:
    sink.men = bitboard


def _note_squares(sink: FeatureList, bitboard: int) -> None:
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
