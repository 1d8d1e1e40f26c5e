"""The loss of a fit to features, with its gradient and its curvature."""

import numpy as np
from numpy.typing import NDArray

from eval.terms import ENDGAME, MIDDLEGAME, PHASE_COUNT
from eval.weights.vector import Vector
from plywood_base.logistic import sigmoid
from tuning.texel.features import entries
from tuning.texel.features.records import LineBatch
from tuning.texel.targets import Floats

NO_GRADIENT = np.zeros(0, np.float32)


class FeatureObjective:
    """Losses are summed over the lines, whose `result` is the target."""

    def __init__(self, steepness: float = 1) -> None:
        self.steepness = steepness

    def _visit(self, batch: LineBatch, vector: Vector, gradient: Vector) -> tuple[float, Floats]:
        scores = np.empty(len(batch))
        return entries.visit(batch.lines, batch.starts, batch.counts, vector, self.steepness, scores, gradient), scores

    def scores(self, batch: LineBatch, vector: Vector) -> Floats:
        return self._visit(batch, vector, NO_GRADIENT)[1]

    def expected_results(self, batch: LineBatch, vector: Vector) -> Floats:
        return sigmoid(self.steepness * self.scores(batch, vector))

    def squared_error(self, batch: LineBatch, vector: Vector) -> float:
        return self._visit(batch, vector, NO_GRADIENT)[0]

    def gradient(self, batch: LineBatch, vector: Vector) -> tuple[float, Vector]:
        gradient = np.zeros_like(vector)
        return self._visit(batch, vector, gradient)[0], gradient

    def curvature(self, batch: LineBatch, vector: Vector, cells: NDArray[np.int64]) -> Floats:
        """Gauss-Newton's matrix for these cells, with a row and a column for each phase of each."""
        places = np.full(len(vector) // PHASE_COUNT, entries.LEFT_OUT)
        places[cells] = np.arange(len(cells))
        expected = self.expected_results(batch, vector)
        line_weights = 2 * (self.steepness * expected * (1 - expected)) ** 2
        half = np.zeros((len(cells), len(cells), entries.PHASE_PAIRS))
        entries.add_products(batch.lines, batch.starts, batch.counts, line_weights, places, len(cells), half.ravel())
        sums = half + half.transpose(1, 0, 2)
        matrix = np.empty((len(cells), PHASE_COUNT, len(cells), PHASE_COUNT))
        matrix[:, MIDDLEGAME, :, MIDDLEGAME] = sums[..., entries.BOTH_MIDDLEGAME]
        matrix[:, MIDDLEGAME, :, ENDGAME] = matrix[:, ENDGAME, :, MIDDLEGAME] = sums[..., entries.ONE_OF_EACH]
        matrix[:, ENDGAME, :, ENDGAME] = sums[..., entries.BOTH_ENDGAME]
        return matrix.reshape(PHASE_COUNT * len(cells), PHASE_COUNT * len(cells))
