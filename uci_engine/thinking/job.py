"""What one search is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess
from chess.engine import Limit

from plywood_base.errors import InputError
from uci_engine.knowledge.tablebases import RootRanking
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
    ranking: RootRanking | None = None
    probing: Probing | None = None

    def __post_init__(self) -> None:
        if self.limit.mate is not None and self.limit.mate < 1:
            raise InputError(f"a mate takes at least 1 move, not {self.limit.mate}")
