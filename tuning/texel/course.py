"""How fast each of Plywood's own weights moves in a fit, and how hard it is pulled back."""

import math

import numpy as np
from numpy.typing import NDArray

from eval.terms import GENERAL_SCALE_TERMS, TERMS
from eval.weights.vector import Vector
from tuning.texel.constraints import centre
from tuning.texel.dataset import ShuffledFiles
from tuning.texel.fit import RESULTS_PULL, Course, pull_of
from tuning.texel.model import THEMES_PART, VECTOR_SIZE, Model
from tuning.texel.recipe import RATE, REGULARISATION, Recipe

SCALE_RATE = 0.5  # Per cent for each step.
LARGE_RATE, LARGE_PULL = 0.5, 3  # A large term's rate, and how many times harder than a small one it is pulled.
# Adam moves a cell as fast on one position's word as on many, so with fewer than these large terms go slower.
AMPLE_POSITIONS = 200_000


def _rates(rate: float, positions: int) -> Vector:
    rates = np.full(VECTOR_SIZE, rate, np.float32)
    for term in TERMS:
        if term.is_large:
            rates[term.slots] = min(rate, LARGE_RATE) * math.sqrt(min(positions / AMPLE_POSITIONS, 1))
        elif term in GENERAL_SCALE_TERMS:
            rates[term.slots] = min(rate, SCALE_RATE)
    return rates


def _pulls(results: float) -> Vector:
    pulls = np.ones(VECTOR_SIZE, np.float32)
    for term in TERMS:
        if term.is_large:
            pulls[term.slots] = LARGE_PULL * (1 + RESULTS_PULL * results)
    return pulls


def own_course(
    model: Model, training: ShuffledFiles, start: Vector, frozen: NDArray[np.bool_], recipe: Recipe, results: float
) -> Course:
    """`results` is how far the targets rest on games' results, from 0 to 1."""
    occurrences, anchor = model.occurrences(training.pile(0)), start.copy()

    def settle(weights: Vector) -> None:
        centre(weights[THEMES_PART], occurrences, frozen)

    settle(anchor)
    rates = _rates(recipe.rate or RATE, len(training))
    rates[frozen] = 0
    positions = REGULARISATION if recipe.regularisation is None else recipe.regularisation
    pulls = _pulls(results) * np.float32(pull_of(positions, model.steepness.mean(), len(training)))
    return Course(start, anchor, rates, pulls, {term.name: term.slots for term in TERMS}, settle)
