"""Minibatch Adam on the squared error between targets and sigmoid(score / scale)."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eval.terms import GENERAL_SCALE_TERMS, TERMS
from eval.weights.vector import Vector
from tuning.data.samples import Samples
from tuning.texel import entries
from tuning.texel.checkpoint import Checkpoint
from tuning.texel.constraints import centre
from tuning.texel.dataset import Dataset, ShuffledFiles
from tuning.texel.model import THEMES_PART, VECTOR_SIZE, Model
from tuning.texel.recipe import Recipe

FEWEST_EPOCHS, FEWEST_STEPS = 4, 600
TYPICAL_SLOPE = 0.2  # Of the sigmoid. It makes the pull comparable to a number of positions.
SCALE_RATE = 0.5  # Per cent for each step.
LARGE_RATE, LARGE_PULL = 0.5, 3  # A large term's rate, and how many times harder than a small one it is pulled.
# A game's positions share one result, so each tells far less than a teacher's score does.
RESULTS_PULL = 30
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


class Fit:
    def __init__(
        self, model: Model, data: Dataset, start: Vector, frozen: NDArray[np.bool_], recipe: Recipe, results: float
    ) -> None:
        """`results` is the share of positions whose targets rest on a game's result."""
        self._model, self._data, self._frozen, self._seed = model, data, frozen, recipe.seed
        self._occurrences = model.occurrences(data.training.pile(0))
        self._anchor = start.copy()
        centre(self._anchor[THEMES_PART], self._occurrences, frozen)
        self._rates = _rates(recipe.rate, len(data.training))
        self._rates[frozen] = 0
        one_position = 2 * (TYPICAL_SLOPE * model.steepness.mean()) ** 2 / len(data.training)
        self._pulls = _pulls(results) * np.float32(recipe.regularisation * one_position)
        self._moving = slice(VECTOR_SIZE) if model.with_pairs else THEMES_PART
        steps_per_epoch = max(len(data.training) / data.training.batch_size, 1)
        epochs = min(max(math.ceil(FEWEST_STEPS / steps_per_epoch), FEWEST_EPOCHS), recipe.epochs)
        self.progress = Checkpoint(
            self._anchor.copy(), start.copy(), np.zeros_like(start), np.zeros_like(start), epochs
        )

    def run(self) -> Iterator[float]:
        """Yield the epochs done, after each step. `progress` can be saved when that is a whole number."""
        data, progress = self._data, self.progress
        if not progress.validation_losses:
            first_pile = data.training.pile(0)
            progress.training_losses.append(self._model.squared_error(first_pile, progress.best) / len(first_pile))
            progress.validation_losses.append(self._loss(data.validation, progress.best))
        while progress.epoch < progress.last_epoch:
            seen, total = 0, 0.0
            for batch in data.training.batches(np.random.default_rng([self._seed, progress.steps])):
                epoch = progress.epoch + seen / len(data.training)
                if seen:
                    yield epoch
                total += self._step(batch, 1 - epoch / progress.last_epoch)
                seen += len(batch)
            loss = self._loss(data.validation, progress.weights)
            if loss < min(progress.validation_losses):
                progress.best = progress.weights.copy()
            progress.training_losses.append(total / seen)
            progress.validation_losses.append(loss)
            yield progress.epoch

    def _loss(self, piles: ShuffledFiles, weights: Vector) -> float:
        return sum(self._model.squared_error(pile, weights) for pile in piles) / len(piles)

    def _step(self, batch: Samples, pace: float) -> float:
        state, moving = self.progress, self._moving
        loss, gradient = self._model.gradient(batch, state.weights[moving])
        state.steps += 1
        vectors = (self._anchor, self._pulls, self._rates, state.momentum, state.variance, state.weights)
        entries.adam_step(gradient, len(batch), state.steps, pace, *vectors)
        centre(state.weights[THEMES_PART], self._occurrences, self._frozen)
        return loss
