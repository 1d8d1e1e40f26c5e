"""How fast each of Plywood's own weights moves in a fit, and how hard it is pulled back."""

import math

import numpy as np
from numpy.typing import NDArray

from eval.terms import GENERAL_SCALE_TERMS, TERMS
from eval.weights.vector import Vector
from tuning.texel.constraints import centre
from tuning.texel.dataset import SampleShards
from tuning.texel.fit import StepRules, pull_of
from tuning.texel.objective import THEMES_PART, VECTOR_SIZE, SampleObjective
from tuning.texel.recipe import RATE, REGULARISATION, Recipe

# A game's positions share one result, so each tells far less than a teacher's score does.
RESULTS_PULL = 30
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


def own_step_rules(
    objective: SampleObjective,
    training: SampleShards,
    start: Vector,
    frozen: NDArray[np.bool_],
    recipe: Recipe,
    results: float,
) -> StepRules:
    """`results` is how far the targets rest on games' results, from 0 to 1."""
    occurrences = objective.occurrences(training.load(0))

    def project(weights: Vector) -> None:
        centre(weights[THEMES_PART], occurrences, frozen)

    anchor = start.copy()
    project(anchor)
    rates = _rates(recipe.rate or RATE, len(training))
    rates[frozen] = 0
    positions = REGULARISATION if recipe.regularisation is None else recipe.regularisation
    pulls = _pulls(results) * np.float32(pull_of(positions, objective.steepness.mean(), len(training)))
    return StepRules(start, anchor, rates, pulls, {term.name: term.slots for term in TERMS}, project)
