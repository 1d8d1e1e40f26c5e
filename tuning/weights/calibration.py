"""Keeping the unit of fitted weights true: a weight of 100 is to move an ordinary middlegame's score by about 100."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from eval.build import FEATURES_BUILD
from eval.listing import FeatureLister
from eval.terms import MIDDLEGAME
from eval.weights.file import MIDDLEGAME_SCALES, PER_CENT, Weights
from plywood_base.terminal import compile_with_progress
from tuning.weights.ordinary import ordinary_middlegames

TOLERANCE = 0.15  # Within this share, a fit keeps the unit of its start, so that their numbers can be compared.


def _middlegame_factors(weights: Weights) -> NDArray[np.float64]:
    batch = FeatureLister(weights, with_pairs=False)(ordinary_middlegames())
    return np.asarray(batch.scalings["factors"][:, MIDDLEGAME])


def measure_middlegame_scale(weights: Weights) -> float:
    """The mean per cent that the scale tables give the middlegame weights, in ordinary middlegames."""
    compile_with_progress(FEATURES_BUILD)
    return PER_CENT * float(np.mean(_middlegame_factors(weights) / _middlegame_factors(Weights())))


def calibrated(fitted: Weights, start: Weights) -> Weights:
    """The same scores, with a `middlegame_scale` that suits the fitted scale tables."""
    measured = measure_middlegame_scale(fitted)
    if abs(measured / start.middlegame_scale - 1) <= TOLERANCE:
        return replace(fitted, middlegame_scale=start.middlegame_scale)
    return replace(fitted, middlegame_scale=min(MIDDLEGAME_SCALES, key=lambda scale: abs(scale - measured)))
