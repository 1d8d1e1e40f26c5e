"""The evaluation as the tuner sees it: one vector of all weights, scores from it, and gradients."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from eval.build import EVALUATION_BUILD, EVALUATION_SOURCES
from eval.packing import pair_codes, pair_weights
from eval.terms import PAIR_TERMS, PAIR_UNIT, PHASES, WEIGHT_COUNT
from eval.weight_file import MAX_PAIR_WEIGHT, MAX_WEIGHT, Weights
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from tuning.data.samples import Samples
from tuning.runs.workers import default_concurrency
from tuning.texel import entries

TUNER_BUILD = Build(
    "tuner", "tuning.texel.entries", [*EVALUATION_SOURCES, "tuning/data/packed.py", "tuning/texel/entries.py"]
)

Vector = NDArray[np.float32]
Floats = NDArray[np.float64]

# The vector has the small tables, then each pair term.
_ENDS = list(accumulate(len(PHASES) * size for size in (WEIGHT_COUNT, *(term.size for term in PAIR_TERMS))))
SMALL, VECTOR_SIZE = slice(0, _ENDS[0]), _ENDS[-1]
PAIR_SPANS = {term: slice(start, end) for term, start, end in zip(PAIR_TERMS, _ENDS, _ENDS[1:], strict=False)}
*COARSE_TERMS, FINEST_TERM = PAIR_TERMS
# A fixed number, so that sums are made in the same order on every machine.
SHARDS, SMALLEST_SHARD = 4, 2048


def to_vector(weights: Weights) -> Vector:
    pairs = (pair_weights(weights, term).ravel() / PAIR_UNIT for term in PAIR_TERMS)
    return np.concatenate([weights.values, *pairs], dtype=np.float32)


def to_weights(vector: Vector, search: dict[str, int]) -> Weights:
    weights = Weights(np.clip(np.rint(vector[SMALL]), -MAX_WEIGHT, MAX_WEIGHT).astype(int).tolist(), search)
    for term, span in PAIR_SPANS.items():
        eighths = np.rint(np.clip(vector[span], -MAX_PAIR_WEIGHT, MAX_PAIR_WEIGHT) * PAIR_UNIT).astype("<i2")
        if eighths.any():
            weights.pairs[term.name] = eighths.tobytes()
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
        self._pool = ThreadPoolExecutor(min(default_concurrency(), SHARDS))
        self._finest = slice(SMALL.stop + len(PHASES), None)  # After cell 0, which has no weight.
        # Kept from step to step: new memory of this size is slow.
        size = self._finest.start + len(PHASES) * FINEST_TERM.size if with_pairs else SMALL.stop
        self._merged, *self._sums = np.zeros((1 + SHARDS, size), np.float32)
        self._gradient = np.zeros(VECTOR_SIZE, np.float32)

    def _merge(self, vector: Vector) -> Vector:
        self._merged[SMALL] = vector[SMALL]
        if self.with_pairs:
            self._merged[self._finest] = vector[PAIR_SPANS[FINEST_TERM]]
        for term, parents in self._parents.items():
            entries.add_downward(parents, vector[PAIR_SPANS[term]], self._merged[self._finest])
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
        gradient[SMALL.stop : PAIR_SPANS[FINEST_TERM].start] = 0
        gradient[SMALL], gradient[PAIR_SPANS[FINEST_TERM]] = merged[SMALL], merged[self._finest]
        for term, parents in self._parents.items():
            entries.add_upward(parents, merged[self._finest], gradient[PAIR_SPANS[term]])
        return loss, gradient

    def occurrences(self, samples: Samples) -> Vector:
        """How often each weight of the small tables counts, in full positions' worth of its phase."""
        *_, counts = self._visit(samples, np.zeros(VECTOR_SIZE, np.float32), entries.OCCURRENCES)
        return np.asarray(sum(shard[SMALL] for shard in counts), np.float32)
