"""Whether a fit has learnt anything: its loss on held-out games, against their noise."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.estimates import GroupedMean

EVEN_GAME = 0.5
# How many times more data is advised. A gain that just reaches the margin would be missed half of the time.
LEAST_FACTOR, MOST_FACTOR, SAFETY = 2, 10, 2


@dataclass(frozen=True)
class LossChange:
    before: float  # The loss.
    after: float
    over_start: GroupedMean  # The fall in the loss.
    over_nothing: GroupedMean  # The same, from calling every game even.

    @staticmethod
    def of(before: NDArray[Any], after: NDArray[Any], targets: NDArray[Any], games: NDArray[Any]) -> "LossChange":
        """From the expected results by the starting weights, and by the fitted ones."""
        old, new, blind = (np.square(expected - targets, dtype=float) for expected in (before, after, EVEN_GAME))
        return LossChange(old.mean(), new.mean(), GroupedMean.of(old - new, games), GroupedMean.of(blind - new, games))

    @property
    def is_clear(self) -> bool:
        return self.over_start.is_above(0) and self.over_nothing.is_above(0)

    @property
    def data_factor(self) -> float:
        """About how many times as much data would make a gain of this size clear."""
        factors = [
            SAFETY * (mean.margin / mean.value) ** 2 if mean.value > 0 else math.inf
            for mean in (self.over_start, self.over_nothing)
        ]
        return min(max(*factors, LEAST_FACTOR), MOST_FACTOR)
