"""From a number to its place on an axis of the bets' tables."""

from collections.abc import Sequence

import numpy as np

from plywood_base.jit.decorators import inline
from plywood_base.jit.records import Table, constant
from uci_engine.search.bets.tables import DEPTH_STEPS, HISTORY_STEP_BITS, HISTORY_STEPS, NUMBER_STEPS, SCORE_STEPS
from uci_engine.search.scores import clamp

LARGEST_SCORE, LARGEST_DEPTH, LARGEST_NUMBER = SCORE_STEPS[-1] + 1, DEPTH_STEPS[-1], NUMBER_STEPS[-1]


def _steps_reached(steps: Sequence[int], lowest: int, highest: int) -> Table[int]:
    return constant(np.searchsorted(steps, np.arange(lowest, highest + 1), side="right"), "int8")


SCORE_GRADES = _steps_reached(SCORE_STEPS, -LARGEST_SCORE, LARGEST_SCORE)
DEPTH_GRADES = _steps_reached(DEPTH_STEPS[1:], 0, LARGEST_DEPTH)
NUMBER_GRADES = _steps_reached(NUMBER_STEPS[1:], 0, LARGEST_NUMBER)


@inline
def score_grade(centipawns: int) -> int:
    return SCORE_GRADES[clamp(centipawns, LARGEST_SCORE) + LARGEST_SCORE]


@inline
def depth_grade(depth: int) -> int:
    return DEPTH_GRADES[min(max(depth, 0), LARGEST_DEPTH)]


@inline
def number_grade(number: int) -> int:
    return NUMBER_GRADES[min(number, LARGEST_NUMBER)]


@inline
def history_grade(history: int) -> int:
    return min(max((history >> HISTORY_STEP_BITS) + HISTORY_STEPS // 2, 0), HISTORY_STEPS - 1)
