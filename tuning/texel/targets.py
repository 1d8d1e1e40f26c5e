"""From a source's results and scores to what the fit aims at: an expected result for each position."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.terms import CENTIPAWNS_PER_LOGIT
from plywood_base.logistic import sigmoid
from tuning.data.samples import Samples
from tuning.texel.recipe import Recipe

Floats = NDArray[np.float64]

SCALE_RANGE = (20.0, 2000.0)  # Centipawns per logit.
SCALE_SAMPLES = 200_000
SCALE_STEPS = 30
MATCHING_ROUNDS = 5
LARGEST_TEMPO = 0.2  # Logits. Static scores give the move less than this.
CLEAR_ERRORS, LEAST_SLOPE = 5, 1e-9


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


def _without_bonus(samples: Samples, turn_bonus: float) -> Floats:
    return np.asarray(samples["score"] - turn_bonus * (1 - 2 * samples["side"]), np.float64)


def _turn_bonus(samples: Samples, our_logits: Floats, their_scale: float) -> float:
    """A shallow search flatters the side to move. The fit would learn that as tempo, which wrecks the search.

    This is the bonus without which the scores favour that side as much as the starting weights do, if it is large.
    """
    signs, ours = 1 - 2 * samples["side"], sigmoid(our_logits)
    bonus = 0.0
    for _ in range(MATCHING_ROUNDS):  # Newton's method.
        theirs = sigmoid(_without_bonus(samples, bonus) / their_scale)
        errors, slope = signs * (theirs - ours), np.mean(theirs * (1 - theirs)) / their_scale
        bonus += float(np.clip(errors.mean() / max(slope, LEAST_SLOPE), -their_scale, their_scale))
    is_clear = bonus * slope > CLEAR_ERRORS * errors.std() / math.sqrt(len(errors))
    return bonus if is_clear and bonus > LARGEST_TEMPO * their_scale else 0.0


@dataclass(frozen=True)
class LabelScale:
    """Centipawns per logit: the source's own, since every engine has another, and ours."""

    theirs: float
    ours: float
    score_weight: float
    turn_bonus: float = 0  # What its scores give the side to move beyond reason, in their centipawns.

    def targets(self, samples: Samples) -> NDArray[np.float32]:
        results, expected = samples["result"], sigmoid(_without_bonus(samples, self.turn_bonus) / self.theirs)
        blended = results + self.score_weight * (expected - results)
        targets = np.select([np.isnan(results), np.isnan(expected)], [expected, results], blended)
        return np.asarray(targets, np.float32)


def reliance_on_results(labels: Samples, score_weight: float) -> float:
    """From 0 to 1. The results' noise falls with the square of their share, and counts in full at the usual one."""
    blended = min(((1 - score_weight) / (1 - Recipe.score_weight)) ** 2, 1)
    reliance = np.select([np.isnan(labels["result"]), np.isnan(labels["score"])], [0, 1], blended)
    return float(reliance.mean())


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
        bonus = _turn_bonus(samples[scored], our_scores[scored] / ours, theirs)
        return LabelScale(theirs, ours, score_weight, bonus)
    theirs = fit_scale(scores[both], results[both]) if both.any() else 1.0
    targets = LabelScale(theirs, math.nan, score_weight).targets(samples)
    return LabelScale(theirs, our_scale or fit_scale(our_scores, targets), score_weight)
