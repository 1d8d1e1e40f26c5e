"""From weights to the tables that the compiled evaluation reads."""

import numpy as np

from eval.sinks import ENDGAME_SHIFT, Tally
from eval.weight_file import Weights
from plywood_base.jit.records import erase, view


class PackedWeights:
    def __init__(self, weights: Weights) -> None:
        phases = np.array(weights.values, np.int64).reshape(-1, 2)
        self._weights = phases[:, 0] + (phases[:, 1] << ENDGAME_SHIFT)

    def install(self, tally: Tally) -> None:
        view(tally.weights)[:] = self._weights
        erase(view(tally.pawn_cache))
