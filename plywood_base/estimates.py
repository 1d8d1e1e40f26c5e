"""A mean with its error, where the values come in groups that are alike, such as the positions of a game."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

CLEAR_ERRORS = 3  # Chance puts a mean so many standard errors too high about once in 700 times.


@dataclass(frozen=True)
class GroupedMean:
    value: float
    error: float  # The standard error.
    groups: int

    @staticmethod
    def of(values: NDArray[Any], groups: NDArray[Any]) -> "GroupedMean":
        labels, numbers = np.unique(groups, return_inverse=True)
        mean = float(values.mean()) if len(values) else 0.0
        if len(labels) < 2:
            return GroupedMean(mean, math.inf, len(labels))
        residuals = np.bincount(numbers, values - mean)
        return GroupedMean(mean, float(residuals.std(ddof=1)) * math.sqrt(len(labels)) / len(values), len(labels))

    @property
    def margin(self) -> float:
        """What chance hardly ever exceeds. With few groups it is wider, much as by Student's t."""
        return self.error * CLEAR_ERRORS * math.exp(CLEAR_ERRORS / max(self.groups - 1, 1))

    def is_above(self, bound: float) -> bool:
        return self.value - self.margin > bound

    def is_below(self, bound: float) -> bool:
        return self.value + self.margin < bound
