"""The evaluation as the tuner sees it: one vector of all weights, scores from it, and gradients."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from chess_core.position import Position
from eval.terms import (
    PHASE_COUNT,
    THEME_WEIGHT_COUNT,
    WEIGHT_COUNT,
)
from eval.weights.vector import Vector, groupings, new_features
from plywood_base.cores import usable_cores
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from plywood_base.logistic import sigmoid
from tuning.data.samples import Samples
from tuning.texel import entries
from tuning.texel.targets import Floats

TUNER_BUILD = Build("tuner", "tuning.texel.entries")

VECTOR_SIZE = PHASE_COUNT * WEIGHT_COUNT
THEMES_PART = slice(0, PHASE_COUNT * THEME_WEIGHT_COUNT)  # The pair terms follow.
# Threads share a batch in a fixed number of slices, so that sums are made in the same order on every machine.
SLICES, SMALLEST_SLICE = 4, 2048


class SampleObjective:
    def __init__(self, with_pairs: bool = True, with_idle_terms: bool = True) -> None:
        TUNER_BUILD.load()
        self.with_pairs = with_pairs
        self.steepness = np.ones(1)  # For each source.
        self._groupings = groupings() if with_pairs else []
        self._workspaces = [(new_features(with_pairs, with_idle_terms), allocate(Position)) for _ in range(SLICES)]
        self._pool = ThreadPoolExecutor(min(usable_cores(), SLICES))
        # Kept from step to step: new memory of this size is slow.
        size = VECTOR_SIZE if with_pairs else THEMES_PART.stop
        self._merged: Vector = np.zeros(size, np.float32)
        self._sums = list(np.zeros((SLICES, size), np.float32))

    def _merge(self, vector: Vector) -> Vector:
        self._merged[:] = vector[: len(self._merged)]
        for coarse, fine, parents, signs in self._groupings:
            entries.add_downward(parents, signs, vector[coarse.slots], self._merged[fine.slots])
        return self._merged

    def _visit(self, samples: Samples, vector: Vector, wanted: int) -> tuple[float, Floats, Sequence[Vector]]:
        merged = self._merge(vector)
        scores = np.empty(len(samples))
        slices = min(len(samples) // SMALLEST_SLICE + 1, SLICES)

        def run(number: int) -> tuple[float, Vector]:
            rows = slice(len(samples) * number // slices, len(samples) * (number + 1) // slices)
            work, sums = self._workspaces[number], self._sums[number]
            if wanted != entries.NOTHING:
                sums.fill(0)
            return entries.visit(*work, samples[rows], merged, self.steepness, scores[rows], wanted, sums), sums

        losses, sums = zip(*self._pool.map(run, range(slices)), strict=True)
        return sum(losses), scores, sums

    def scores(self, samples: Samples, vector: Vector) -> Floats:
        """Centipawns for White."""
        return self._visit(samples, vector, entries.NOTHING)[1]

    def expected_results(self, samples: Samples, vector: Vector) -> Floats:
        return sigmoid(self.scores(samples, vector) * self.steepness[samples["source"]])  # type: ignore[no-any-return]

    def squared_error(self, samples: Samples, vector: Vector) -> float:
        return self._visit(samples, vector, entries.NOTHING)[0]

    def gradient(self, samples: Samples, vector: Vector) -> tuple[float, Vector]:
        """The sum of squared errors, and its gradient, which is valid until the next call."""
        loss, _, (gradient, *others) = self._visit(samples, vector, entries.GRADIENT)
        for other in others:
            gradient += other
        for coarse, fine, parents, signs in self._groupings:
            entries.add_upward(parents, signs, gradient[fine.slots], gradient[coarse.slots])
        return loss, gradient

    def occurrences(self, samples: Samples) -> Vector:
        """How often each weight of the themes counts, in full positions' worth of its phase."""
        *_, counts = self._visit(samples, np.zeros(VECTOR_SIZE, np.float32), entries.OCCURRENCES)
        return np.asarray(sum(sums[THEMES_PART] for sums in counts), np.float32)
