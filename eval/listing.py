"""The features of `chess.Board`s, as arrays."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import positions_of
from eval.build import FEATURES_BUILD
from eval.feature_entries import Scaling, list_batch
from eval.features import MOST_FEATURES, Feature
from eval.terms import PHASE_COUNT, SCALE_TERMS, term_of
from eval.weights.file import Weights
from eval.weights.vector import merged, new_features, to_vector
from plywood_base.jit.records import dtype_of

USUAL_FEATURES = 700  # Of a position.
BOARDS_AT_ONCE = 1000


@dataclass(frozen=True)
class FeatureBatch:
    items: NDArray[Any]  # The `Feature` records of one position after another.
    scalings: NDArray[Any]  # A `Scaling` record for each position.

    @property
    def rows(self) -> NDArray[np.int64]:
        """Each feature's position."""
        return np.repeat(np.arange(len(self.scalings)), self.scalings["length"])

    @property
    def slopes(self) -> NDArray[np.float64]:
        """By feature and phase: what one more centipawn of its weight would add to White's score."""
        return np.asarray(self.items["for_white"][:, None] * self.scalings["factors"][self.rows])


class FeatureLister:
    """The weights set the scale, and boards must be playable."""

    def __init__(self, weights: Weights, with_pairs: bool = True) -> None:
        FEATURES_BUILD.load()
        self.weights = merged(to_vector(weights)).reshape(-1, PHASE_COUNT)
        self.units = weights.units
        self._features, self._lock = new_features(with_pairs), threading.Lock()

    def __call__(self, boards: Sequence[chess.Board]) -> FeatureBatch:
        positions, scalings = positions_of(boards), np.zeros(len(boards), dtype_of(Scaling))
        parts, done = [np.empty(0, dtype_of(Feature))], 0
        while done < len(boards):
            out = np.empty(USUAL_FEATURES * (len(boards) - done) + MOST_FEATURES, dtype_of(Feature))
            with self._lock:
                count = list_batch(self._features, positions[done:], self.weights.ravel(), out, scalings[done:])
            parts.append(out[: scalings["length"][done : done + count].sum()])
            done += count
        return FeatureBatch(np.concatenate(parts), scalings)

    @cached_property
    def shown(self) -> NDArray[np.float32]:
        """The weights as users read them."""
        shown = (self.weights * self.units).astype(np.float32)
        for term in SCALE_TERMS:
            shown[term.span] = self.weights[term.span]
        shown.flags.writeable = False
        return shown

    def values(self, batch: FeatureBatch) -> NDArray[np.float64]:
        """What each feature adds to White's score, in centipawns."""
        return np.asarray((self.weights[batch.items["cell"]] * batch.slopes).sum(axis=1))


@dataclass(frozen=True)
class FeatureArrays:
    """A sparse matrix, with a row for each board and a column for each weight. A place may occur twice, and adds up."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int32]
    counts: NDArray[np.float32]  # White's are positive, and Black's negative.
    factors: NDArray[np.float64]  # By board and phase. Their sum is near 1 in an ordinary middlegame.
    weights: NDArray[np.float32]  # By column and phase, in centipawns.

    def name(self, column: int) -> str:
        term = term_of(column)
        return " ".join([term.name, *term.labels_of(column)])


def feature_arrays(lister: FeatureLister, boards: Sequence[chess.Board]) -> FeatureArrays:
    rows, columns, counts, factors = [], [], [], []
    for first in range(0, len(boards) or 1, BOARDS_AT_ONCE):
        batch = lister(boards[first : first + BOARDS_AT_ONCE])
        rows.append(first + batch.rows)
        columns.append(batch.items["cell"].copy())
        counts.append(batch.items["for_white"].copy())
        factors.append(batch.scalings["factors"] / lister.units)
    return FeatureArrays(
        np.concatenate(rows), np.concatenate(columns), np.concatenate(counts), np.concatenate(factors), lister.shown
    )
