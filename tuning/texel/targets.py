"""From a source's results and scores to what the fit aims at: an expected result for each position."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.evaluate import CENTIPAWNS_PER_LOGIT
from plywood_base.logistic import sigmoid
from tuning.data.samples import Samples
from tuning.texel.model import Floats

SCALE_RANGE = (20.0, 2000.0)  # Centipawns per logit.
SCALE_SAMPLES = 200_000
SCALE_STEPS = 30
MATCHING_ROUNDS = 5


def fit_scale(scores: NDArray[Any], targets: NDArray[Any]) -> float:
    """The centipawns per logit at which scores best predict targets, by golden-section search."""
    stride = len(scores) // SCALE_SAMPLES + 1
    scores, targets = scores[::stride], targets[::stride]
    low, high = map(math.log, SCALE_RANGE)
    for _ in range(SCALE_STEPS):
        step = (high - low) * (math.sqrt(5) - 1) / 2
        left, right = (np.mean((sigmoid(scores / math.exp(at)) - targets) ** 2) for at in (high - step, low + step))
        low, high = (low, low + step) if left < right else (high - step, high)
    return math.exp((low + high) / 2)


@dataclass(frozen=True)
class LabelScale:
    """Centipawns per logit: the source's own, since every engine has another, and ours."""

    theirs: float
    ours: float
    score_weight: float

    def targets(self, samples: Samples) -> NDArray[np.float32]:
        results, expected = samples["result"], sigmoid(samples["score"] / self.theirs)
        blended = results + self.score_weight * (expected - results)
        targets = np.select([np.isnan(results), np.isnan(expected)], [expected, results], blended)
        return np.asarray(targets, np.float32)


def fit_label_scale(samples: Samples, our_scores: Floats, score_weight: float, our_scale: float | None) -> LabelScale:
    """Fitted to the starting weights and then held, so that weights keep the scale that the search expects."""
    scores, results = samples["score"].astype(np.float64), samples["result"]
    scored = np.isfinite(scores)
    both = scored & np.isfinite(results)
    if scored.any() and 2 * both.sum() <= scored.sum():
        ours = theirs = our_scale or float(CENTIPAWNS_PER_LOGIT)  # No results can tell it.
        for _ in range(MATCHING_ROUNDS if our_scores[scored].any() else 0):
            theirs *= ours / fit_scale(our_scores[scored], sigmoid(scores[scored] / theirs))
            theirs = min(max(theirs, SCALE_RANGE[0]), SCALE_RANGE[1])
        return LabelScale(theirs, ours, score_weight)
    theirs = fit_scale(scores[both], results[both]) if both.any() else 1.0
    targets = LabelScale(theirs, math.nan, score_weight).targets(samples)
    return LabelScale(theirs, our_scale or fit_scale(our_scores, targets), score_weight)
