"""Minibatch Adam on the squared error between targets and sigmoid(score / scale), for any source of features."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import numpy as np

from eval.weights.vector import Vector
from plywood_base.terminal import ProgressBar
from tuning.texel.adam import ADAM_BUILD, adam_step
from tuning.texel.checkpoint import Checkpoint
from tuning.texel.recipe import MOST_EPOCHS, Recipe
from tuning.texel.shards import Batch, Shards

FEWEST_EPOCHS, FEWEST_STEPS = 4, 600
TYPICAL_SLOPE = 0.2  # Of the sigmoid. It makes the pull comparable to a number of positions.
CHECKPOINT_SECONDS, PER_CENT = 2.0, 100

Given = TypeVar("Given", bound=Sized, contravariant=True)


class Objective(Protocol[Given]):
    def squared_error(self, batch: Given, vector: Vector, /) -> float: ...
    def gradient(self, batch: Given, vector: Vector, /) -> tuple[float, Vector]: ...


@dataclass(frozen=True)
class StepRules:
    """How each weight may move."""

    start: Vector
    anchor: Vector  # Where the first step is taken from.
    rates: Vector
    pulls: Vector  # Toward the anchor.
    layout: Mapping[str, slice]  # The vector's parts, by the names that a checkpoint keeps.
    project: Callable[[Vector], None] = lambda weights: None  # Enforces constraints, after each step.
    slowness: int = 1  # How many times the usual steps it needs.
    stops_early: bool = True  # Keep the epoch with the least held-out loss, and not the last.


def pull_of(positions: float, steepness: float, among: int) -> float:
    """That of so many positions which agree with a weight."""
    return positions * 2 * (TYPICAL_SLOPE * steepness) ** 2 / among


class Fit(Generic[Batch]):
    def __init__(
        self,
        objective: Objective[Batch],
        training: Shards[Batch],
        validation: Shards[Batch],
        rules: StepRules,
        recipe: Recipe,
    ) -> None:
        self._objective, self._training, self._validation = objective, training, validation
        self._rules, self._recipe = rules, recipe
        steps_per_epoch = max(len(training) / training.batch_size, 1)
        enough = max(math.ceil(FEWEST_STEPS * rules.slowness / steps_per_epoch), FEWEST_EPOCHS)
        zeros = np.zeros_like(rules.start)
        self._last_steps = np.zeros(len(zeros), np.int32)
        epochs = recipe.epochs or min(enough, MOST_EPOCHS)
        self.progress = Checkpoint(rules.anchor.copy(), rules.start.copy(), zeros, zeros.copy(), epochs)

    def finish(self, checkpoint: Path) -> None:
        """Run it, from the checkpoint if there is one."""
        progress, layout = self.progress, self._rules.layout
        saved = time.monotonic()
        if checkpoint.exists():
            progress.resume(checkpoint, layout, self._recipe.epochs or MOST_EPOCHS)
        done = max(progress.epoch, 0) / progress.last_epoch
        with ProgressBar("Fitting, per cent", PER_CENT, PER_CENT * done) as bar:
            for epoch in self._run():
                if epoch == progress.epoch and time.monotonic() > saved + CHECKPOINT_SECONDS:
                    progress.save(checkpoint, layout)
                    saved = time.monotonic()
                loss = progress.validation_losses[-1]
                bar.update(PER_CENT * epoch / progress.last_epoch, f"held-out loss {loss:.6f}")
        progress.save(checkpoint, layout)

    def _run(self) -> Iterator[float]:
        """Yield the epochs done, after each step. `progress` can be saved when that is a whole number."""
        training, progress = self._training, self.progress
        if progress.epoch >= progress.last_epoch:
            return
        ADAM_BUILD.load()
        least = self._held_out_loss(progress.best)  # Afresh, as an older version may have held out other games.
        if not progress.validation_losses:
            first_shard = next(iter(training))
            progress.training_losses.append(
                self._objective.squared_error(first_shard, progress.best) / len(first_shard)
            )
            progress.validation_losses.append(least)
        while progress.epoch < progress.last_epoch:
            seen, total = 0, 0.0
            self._last_steps.fill(progress.steps)  # So a checkpoint need not keep them.
            for batch in training.batches(np.random.default_rng([self._recipe.seed, progress.steps])):
                epoch = progress.epoch + seen / len(training)
                if seen:
                    yield epoch
                total += self._step(batch, 1 - epoch / progress.last_epoch)
                seen += len(batch)
            loss = self._held_out_loss(progress.weights)
            if loss < least or not self._rules.stops_early:
                progress.best, least = progress.weights.copy(), loss
            progress.training_losses.append(total / seen)
            progress.validation_losses.append(loss)
            yield progress.epoch

    def _held_out_loss(self, weights: Vector) -> float:
        return sum(self._objective.squared_error(shard, weights) for shard in self._validation) / len(self._validation)

    def _step(self, batch: Batch, pace: float) -> float:
        state, rules = self.progress, self._rules
        loss, gradient = self._objective.gradient(batch, state.weights)
        state.steps += 1
        vectors = (rules.anchor, rules.pulls, rules.rates, state.momentum, state.variance, state.weights)
        adam_step(gradient, len(batch), state.steps, pace, *vectors, self._last_steps)
        rules.project(state.weights)
        return loss
