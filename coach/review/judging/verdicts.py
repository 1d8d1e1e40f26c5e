"""How bad a move is, by the share of a point that it throws away."""

import math
from enum import StrEnum, auto

from coach.review.lines.scores import DECIDED, expected_points

ACCURACY_FALL = 0.15  # The loss at which a move's accuracy has fallen to 1/e.


class Verdict(StrEnum):
    BLUNDER = auto()
    MISTAKE = auto()
    INACCURACY = auto()
    MISSED_MATE = auto()  # No blame, as the game is still won.


LEAST_LOSS = {Verdict.BLUNDER: 0.20, Verdict.MISTAKE: 0.13, Verdict.INACCURACY: 0.07}


def share_lost(best: int, played: int) -> float:
    """Both scores are the mover's."""
    if played >= DECIDED or best <= -DECIDED:
        return 0.0
    return max(expected_points(best) - expected_points(played), 0.0)


def verdict_on(loss: float) -> Verdict | None:
    return next((verdict for verdict, least in LEAST_LOSS.items() if loss >= least), None)


def accuracy(losses: list[float]) -> float:
    """Per cent."""
    return 100 * sum(math.exp(-loss / ACCURACY_FALL) for loss in losses) / len(losses)
