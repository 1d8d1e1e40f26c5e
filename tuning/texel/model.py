"""The evaluation as the tuner sees it: one vector of all weights, scores from it, and gradients."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from eval.build import EVALUATION_BUILD
from eval.terms import (
    PAIR_TERMS,
    PHASES,
    TERMS,
    THEME_WEIGHT_COUNT,
    WEIGHT_COUNT,
)
from eval.weights.cells import pair_codes
from eval.weights.file import Weights
from plywood_base.cores import usable_cores
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from tuning.data.samples import Samples
from tuning.texel import entries

TUNER_BUILD = Build("tuner", "tuning.texel.entries")

Vector = NDArray[np.float32]
Floats = NDArray[np.float64]

VECTOR_SIZE = len(PHASES) * WEIGHT_COUNT
THEMES_PART = slice(0, len(PHASES) * THEME_WEIGHT_COUNT)  # The pair terms follow.
*COARSE_TERMS, FINEST_TERM = PAIR_TERMS
# A fixed number, so that sums are made in the same order on every machine.
SHARDS, SMALLEST_SHARD = 4, 2048


def to_vector(weights: Weights) -> Vector:
    """In centipawns."""
    return np.concatenate([weights.values[term.slots] / term.steps_per_centipawn for term in TERMS], dtype=np.float32)


def to_weights(vector: Vector, search: dict[str, int]) -> Weights:
    weights = Weights(search=search)
    for term in TERMS:
        centipawns = np.clip(vector[term.slots], -term.limit, term.limit)
        weights.values[term.slots] = np.rint(centipawns * term.steps_per_centipawn)
    return weights


class Model:
    """Each cell of the finest pair term lies within one cell of every other. So the compiled code
    looks up only the finest, to which the others are added beforehand."""

    def __init__(self, with_pairs: bool = True) -> None:
        EVALUATION_BUILD.load()
        TUNER_BUILD.load()
        self.with_pairs = with_pairs
        self.steepness = np.ones(1)  # For each source.
        self._codes = pair_codes(FINEST_TERM) if with_pairs else np.zeros(0, np.int32)
        self._parents = {}
        for term in COARSE_TERMS if with_pairs else ():
            by_code = np.zeros(2 * (1 + FINEST_TERM.size), np.int32)
            by_code[self._codes] = pair_codes(term)
            self._parents[term] = by_code[2::2].copy()
        self._workspaces = [allocate(entries.Workspace) for _ in range(SHARDS)]
        self._pool = ThreadPoolExecutor(min(usable_cores(), SHARDS))
        self._finest = slice(THEMES_PART.stop + len(PHASES), None)  # After cell 0, which has no weight.
        # Kept from step to step: new memory of this size is slow.
        size = self._finest.start + len(PHASES) * FINEST_TERM.size if with_pairs else THEMES_PART.stop
        self._merged, *self._sums = np.zeros((1 + SHARDS, size), np.float32)
        self._gradient = np.zeros(VECTOR_SIZE, np.float32)

    def _merge(self, vector: Vector) -> Vector:
        self._merged[THEMES_PART] = vector[THEMES_PART]
        if self.with_pairs:
            self._merged[self._finest] = vector[FINEST_TERM.slots]
        for term, parents in self._parents.items():
            entries.add_downward(parents, vector[term.slots], self._merged[self._finest])
        return self._merged

    def _visit(self, samples: Samples, vector: Vector, wanted: int) -> tuple[float, Floats, Sequence[Vector]]:
        merged, scores = self._merge(vector), np.empty(len(samples))
        shards = min(len(samples) // SMALLEST_SHARD + 1, SHARDS)

        def run(shard: int) -> tuple[float, Vector]:
            rows = slice(len(samples) * shard // shards, len(samples) * (shard + 1) // shards)
            work, sums = self._workspaces[shard], self._sums[shard]
            if wanted != entries.NOTHING:
                sums.fill(0)
            loss = entries.visit(work, samples[rows], self._codes, merged, self.steepness, scores[rows], wanted, sums)
            return loss, sums

        losses, sums = zip(*self._pool.map(run, range(shards)), strict=True)
        return sum(losses), scores, sums

    def scores(self, samples: Samples, vector: Vector) -> Floats:
        """Centipawns for White."""
        return self._visit(samples, vector, entries.NOTHING)[1]

    def squared_error(self, samples: Samples, vector: Vector) -> float:
        return self._visit(samples, vector, entries.NOTHING)[0]

    def gradient(self, samples: Samples, vector: Vector) -> tuple[float, Vector]:
        """The sum of squared errors, and its gradient, which is valid until the next call."""
        loss, _, (merged, *others) = self._visit(samples, vector, entries.GRADIENT)
        for other in others:
            merged += other
        if not self.with_pairs:
            return loss, merged
        gradient = self._gradient
        gradient[THEMES_PART.stop : FINEST_TERM.slots.start] = 0
        gradient[THEMES_PART], gradient[FINEST_TERM.slots] = merged[THEMES_PART], merged[self._finest]
        for term, parents in self._parents.items():
            entries.add_upward(parents, merged[self._finest], gradient[term.slots])
        return loss, gradient

    def occurrences(self, samples: Samples) -> Vector:
        """How often each weight of the themes counts, in full positions' worth of its phase."""
        *_, counts = self._visit(samples, np.zeros(VECTOR_SIZE, np.float32), entries.OCCURRENCES)
        return np.asarray(sum(shard[THEMES_PART] for shard in counts), np.float32)
