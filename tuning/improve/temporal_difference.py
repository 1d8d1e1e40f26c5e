"""Labels for an engine's own games, by TD(lambda).

An engine's score only repeats what its weights already say, and a result is one noisy label for a whole game. Its
scores a few moves later show what the position led to, with far less noise.
"""

import math
from collections.abc import Iterator

import numpy as np

from plywood_base.logistic import sigmoid
from tuning.data.samples import Positions, Samples
from tuning.texel.targets import fit_scale

LAMBDA = 0.7  # Each later position of the game counts this much of the one before it.


def with_returns(samples: Samples, scale: float) -> Samples:
    """Whole games, in the order of their moves. Each result becomes the lambda-return, and the scores are dropped."""
    expected = sigmoid(samples["score"] / scale).tolist()
    returns, games = samples["result"].tolist(), samples["game"].tolist()
    for row in reversed(range(len(samples))):
        if row + 1 < len(samples) and games[row + 1] == games[row]:
            returns[row] = returns[row + 1]
        if not math.isnan(expected[row]):
            returns[row] += (1 - LAMBDA) * (expected[row] - returns[row])
    labelled = samples.copy()
    labelled["result"], labelled["score"] = returns, np.nan
    return labelled


def relabelled(games: Positions) -> Iterator[Samples]:
    labels = np.concatenate([np.stack([chunk["score"], chunk["result"]]) for chunk in games.chunks()], axis=1)
    scores, results = labels[:, np.isfinite(labels[0])]
    if not scores.any():  # The engine reports none.
        return games.chunks()
    scale = fit_scale(scores, results)
    return (with_returns(chunk, scale) for chunk in games.chunks())
