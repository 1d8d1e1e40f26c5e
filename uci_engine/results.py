"""What the engine reports."""

from dataclasses import dataclass
from typing import Literal

import chess
from chess.engine import Cp, Mate, PovScore, Wdl

from uci_engine.search.scores import MATE, SLOWEST_MATE, SLOWEST_WIN

SHOWN_TABLE_WIN = 20_000

Bound = Literal["exact", "lower", "upper"]


@dataclass(frozen=True)
class Line:
    """A best line. `rank` 1 is the best, `time` is in seconds, and `wdl` is for the side to move."""

    pv: list[chess.Move]
    score: PovScore
    depth: int
    seldepth: int
    nodes: int
    time: float
    rank: int = 1
    bound: Bound = "exact"
    hashfull: int = 0
    tbhits: int = 0
    wdl: Wdl | None = None


@dataclass(frozen=True)
class Result:
    """The outcome of a search. `move` is None if there is no legal move. A book move has no lines."""

    move: chess.Move | None
    lines: list[Line]

    @property
    def ponder(self) -> chess.Move | None:
        """The reply that the engine expects."""
        return self.lines[0].pv[1] if self.lines and len(self.lines[0].pv) > 1 else None

    @property
    def score(self) -> PovScore | None:
        return self.lines[0].score if self.lines else None


@dataclass(frozen=True)
class Progress:
    """Where a long search stands between its lines. `move` is being searched, as the `number`th at the root."""

    move: chess.Move
    number: int
    depth: int
    nodes: int
    time: float
    hashfull: int
    tbhits: int


@dataclass(frozen=True)
class Notice:
    """Something that the user should know."""

    text: str


Event = Line | Progress | Notice | Result


def to_pov_score(score: int, turn: chess.Color) -> PovScore:
    if SLOWEST_WIN <= abs(score) < SLOWEST_MATE:
        return PovScore(Cp(SHOWN_TABLE_WIN if score > 0 else -SHOWN_TABLE_WIN), turn)
    if abs(score) < SLOWEST_MATE:
        return PovScore(Cp(score), turn)
    moves = (MATE - abs(score) + 1) // 2
    return PovScore(Mate(moves if score > 0 else -moves), turn)
