"""What one search is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess
from chess.engine import Limit

from uci_engine.knowledge.tablebases import RootResult
from uci_engine.syzygy.files import TableSet


@dataclass(frozen=True)
class Probing:
    """How the search is to use tablebases."""

    table_set: TableSet
    most_men: int
    least_depth: int
    fifty_move_rule: bool


@dataclass(frozen=True)
class Job:
    board: chess.Board
    limit: Limit
    moves: list[chess.Move] | None  # None for all legal moves.
    line_count: int
    params: Mapping[str, int]
    is_analysis: bool = False  # Then there is no book, and no contempt.
    verdict: RootResult | None = None
    probing: Probing | None = None
