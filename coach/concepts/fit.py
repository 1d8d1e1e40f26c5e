"""Least squares, with no value below zero."""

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
RIDGE = 1.0  # As so many positions that want a value to be zero.
MOST_SWEEPS, TOLERANCE = 3000, 0.002
ROWS_AT_ONCE = 10_000


class ConceptExamples(NamedTuple):
    counts: NDArray[np.float32]  # By position and grade.
    factors: Floats  # By position and phase.
    scores: Floats
    is_close: NDArray[np.bool_]

    def rows(self, chosen: NDArray[np.bool_] | slice) -> "ConceptExamples":
        return ConceptExamples(self.counts[chosen], self.factors[chosen], self.scores[chosen], self.is_close[chosen])

    def explained(self, values: Floats) -> Floats:
        return np.asarray((self.counts @ values * self.factors).sum(axis=1))

    @property
    def importance(self) -> Floats:
        return np.where(self.is_close, 1, LOPSIDED_WEIGHT)

    def error(self, values: Floats) -> float:
        """The root of the mean square that the fit makes small, in centipawns."""
        misses = self.scores - self.explained(values)
        return float(np.sqrt(np.average(misses**2, weights=self.importance)))


def examples_from(boards: Sequence[chess.Board], factors: Floats, scores: NDArray[np.int64]) -> ConceptExamples:
    counts = np.array([counts_of(board) for board in boards], np.float32)
    is_close = np.array([abs(points_ahead(board, chess.WHITE)) <= CLOSE_POINTS for board in boards])
    return ConceptExamples(counts, factors, scores.astype(float), is_close)


def _coordinate_descent(gram: Floats, targets: Floats) -> Floats:
    values, slopes, curvatures = np.zeros(len(targets)), targets.copy(), np.diag(gram)
    for _ in range(MOST_SWEEPS):
        before = values.copy()
        for at in range(len(values)):
            if step := max(slopes[at] / curvatures[at], -values[at]):
                values[at] += step
                slopes -= step * gram[at]
        if np.abs(values - before).max() < TOLERANCE:
            break
    return values


def fit_concepts(examples: ConceptExamples) -> Floats:
    """By grade and phase."""
    size = examples.counts.shape[1] * PHASE_COUNT
    gram, targets = RIDGE * np.eye(size), np.zeros(size)
    for first in range(0, len(examples.scores), ROWS_AT_ONCE):
        part = examples.rows(slice(first, first + ROWS_AT_ONCE))
        columns = (part.counts[:, :, None] * part.factors[:, None, :]).reshape(-1, size)
        weighted = columns.T * part.importance
        gram += weighted @ columns
        targets += weighted @ part.scores
    return _coordinate_descent(gram, targets).reshape(-1, PHASE_COUNT)
