"""What a file's numbers mean. That is decided once, from all of them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError

STRAY_SHARE = 0.01  # So few odd results are mistakes, and say nothing of the rest.
ENOUGH_SCORES = 200
MOST_PAWNS = 100  # Nearly all scores in pawns are below this.
FEWEST_CENTIPAWNS = 15  # Some scores in centipawns are above this.


class PointOfView(StrEnum):
    """Whose side a label is from."""

    WHITE = "white"
    MOVER = "mover"

    @property
    def side(self) -> str:
        return "White" if self == PointOfView.WHITE else "the side to move"


class Span(StrEnum):
    """From a loss to a win."""

    UNIT = "0..1"
    POINTS = "0..2"
    SIGNED = "-1..1"

    @property
    def ends(self) -> tuple[int, int]:
        loss, win = self.split("..")
        return int(loss), int(win)


class Unit(StrEnum):
    CENTIPAWNS = "centipawns"
    PAWNS = "pawns"


CENTIPAWNS_IN = {Unit.CENTIPAWNS: 1, Unit.PAWNS: 100}


class Format(StrEnum):
    """Other programs' formats, which settle all the conventions."""

    BULLET = "bullet"
    MARLIN = "marlin"
    LICHESS = "lichess"


class ExportFormat(StrEnum):
    EPD = "epd"
    BULLET = "bullet"
    MARLIN = "marlin"


class Missing(StrEnum):
    """What to do about a label that a binary format needs and a position lacks."""

    REFUSE = "refuse"
    DROP = "drop"
    FILL = "fill"


@dataclass(frozen=True)
class Conventions:
    """What the user has said. None leaves it to the spelling and the values."""

    results_from: PointOfView | None = None
    scores_from: PointOfView | None = None
    results_as: Span | None = None
    scores_in: Unit | None = None
    read_as: Format | None = None
    columns: str | None = None


def result_span(results: NDArray[Any]) -> Span:
    twos, negatives, fractions = (np.count_nonzero(found) for found in (results == 2, results == -1, results % 1))
    are_strays = twos + negatives <= STRAY_SHARE * len(results)
    if not (twos or negatives) or (fractions and are_strays):
        return Span.UNIT
    if fractions or are_strays or (twos and negatives):
        values = ", ".join(f"{value:g}" for value in np.unique(results)[[0, -1]])
        raise InputError(
            f"its results, which range over {values}, fit no one scale; give --results-as {' or '.join(Span)}"
        )
    return Span.POINTS if twos else Span.SIGNED


def score_unit(scores: NDArray[Any]) -> Unit:
    largest, has_fractions = np.quantile(np.abs(scores), 1 - STRAY_SHARE), (scores % 1).any()
    if len(scores) >= ENOUGH_SCORES and has_fractions and 0 <= scores.min() <= scores.max() <= 1:
        raise InputError("its scores look like winning chances; name their column result, or give --scores-in pawns")
    if len(scores) >= ENOUGH_SCORES and not has_fractions and 0 < largest <= FEWEST_CENTIPAWNS:
        raise InputError("its scores are whole, but small for centipawns; give --scores-in pawns or centipawns")
    return Unit.PAWNS if has_fractions and largest < MOST_PAWNS else Unit.CENTIPAWNS
