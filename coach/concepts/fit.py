"""Least squares, with no weight below zero."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.facts.material import points_ahead
from coach.concepts.finding import Floats, counts_of
from eval.terms import PHASE_COUNT

CLOSE_POINTS = 4  # With a larger lead in material, little else needs explaining.
LOPSIDED_WEIGHT = 0.03  # Of such a position.
RIDGE = 1.0  # As so many positions that want a weight to be zero.
MOST_SWEEPS, TOLERANCE = 3000, 0.002
ROWS_AT_ONCE = 10_000


class Observations(NamedTuple):
    counts: NDArray[np.float32]  # By position and grade.
    factors: Floats  # By position and phase.
    scores: Floats
    is_close: NDArray[np.bool_]

    def rows(self, chosen: NDArray[np.bool_] | slice) -> "Observations":
        return Observations(self.counts[chosen], self.factors[chosen], self.scores[chosen], self.is_close[chosen])

    def explained(self, weights: Floats) -> Floats:
        return np.asarray((self.counts @ weights * self.factors).sum(axis=1))


def observe(boards: Sequence[chess.Board], factors: Floats, scores: NDArray[np.int64]) -> Observations:
    counts = np.array([counts_of(board) for board in boards], np.float32)
    is_close = np.array([abs(points_ahead(board, chess.WHITE)) <= CLOSE_POINTS for board in boards])
    return Observations(counts, factors, scores.astype(float), is_close)


def _coordinate_descent(gram: Floats, targets: Floats) -> Floats:
    weights, slopes, curvatures = np.zeros(len(targets)), targets.copy(), np.diag(gram)
    for _ in range(MOST_SWEEPS):
        before = weights.copy()
        for at in range(len(weights)):
            if step := max(slopes[at] / curvatures[at], -weights[at]):
                weights[at] += step
                slopes -= step * gram[at]
        if np.abs(weights - before).max() < TOLERANCE:
            break
    return weights


def fit_concepts(seen: Observations) -> Floats:
    """By grade and phase."""
    size = seen.counts.shape[1] * PHASE_COUNT
    gram, targets = RIDGE * np.eye(size), np.zeros(size)
    for first in range(0, len(seen.scores), ROWS_AT_ONCE):
        part = seen.rows(slice(first, first + ROWS_AT_ONCE))
        columns = (part.counts[:, :, None] * part.factors[:, None, :]).reshape(-1, size)
        weighted = columns.T * np.where(part.is_close, 1, LOPSIDED_WEIGHT)
        gram += weighted @ columns
        targets += weighted @ part.scores
    return _coordinate_descent(gram, targets).reshape(-1, PHASE_COUNT)
