"""Choosing the strength of each pull by the loss on held-out games.

A twentieth of a small data set is too few games to choose by, so all games take turns at being held out. Each fold is
fitted by Gauss-Newton's method, where trying another strength costs one linear solve and no pass over the data.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from eval.terms import PHASE_COUNT
from eval.weights.vector import Vector
from plywood_base.estimates import GroupedMean
from tuning.texel.features.objective import FeatureObjective
from tuning.texel.features.prior import Prior, Pull, Strengths
from tuning.texel.features.records import LineBatch
from tuning.texel.loss_change import LossChange
from tuning.texel.shards import Rows
from tuning.texel.targets import Floats

FOLDS = 4
MOST_CELLS = 800  # A solve takes time as the cube of this. Rarer cells are left to the fit itself.
ROUNDS, MOST_NEWTON_STEPS, MOST_HALVINGS, SETTLED = 2, 12, 6, 1e-3
FACTOR, WEAKEST, STRONGEST = 4, 1e-3, 1e7
# So that the choice does not follow the noise, a strength must do better by so many standard errors, and in all by
# so much of one line's loss.
LEAST_ERRORS, LEAST_GAIN = 0.5, 0.1


@dataclass
class Fold:
    training: LineBatch
    held_out_rows: Rows
    weights: Vector
    # Of the loss at those weights.
    gradient: Floats
    curvature: Floats


@dataclass(frozen=True)
class ChosenPulls:
    strengths: Strengths
    weights: Vector  # The mean of the folds', which is close to the whole fit's.
    gain: LossChange


class CrossValidation:
    def __init__(self, objective: FeatureObjective, prior: Prior, sample: LineBatch) -> None:
        self._objective, self._prior, self._sample = objective, prior, sample
        uses = np.bincount(sample.counts["cell"], sample.counts["value"] != 0, len(prior.start) // PHASE_COUNT)
        free_cells = np.flatnonzero(prior.is_free.reshape(-1, PHASE_COUNT).any(axis=1))
        self._cells = free_cells[np.argsort(-uses[free_cells], kind="stable")[:MOST_CELLS]]
        slots = (PHASE_COUNT * self._cells[:, None] + np.arange(PHASE_COUNT)).ravel()
        self._free_rows = np.flatnonzero(prior.is_free[slots])
        self._slots = slots[self._free_rows]
        self._pull_matrices = prior.curvatures(self._slots)
        _, game_numbers = np.unique(sample.lines["game"], return_inverse=True)
        self._folds = []
        for number in range(FOLDS):
            is_held_out = game_numbers % FOLDS == number
            training = sample.take(np.flatnonzero(~is_held_out))
            slopes = self._slopes(training, prior.start)
            self._folds.append(Fold(training, np.flatnonzero(is_held_out), prior.start, *slopes))

    def _slopes(self, training: LineBatch, weights: Vector) -> tuple[Floats, Floats]:
        _, gradient = self._objective.gradient(training, weights)
        curvature = self._objective.curvature(training, weights, self._cells)
        return gradient[self._slots].astype(float), curvature[np.ix_(self._free_rows, self._free_rows)]

    def _pull_matrix(self, strengths: Strengths) -> Floats:
        scaled = [max(strengths[pull], WEAKEST) * matrix for pull, matrix in self._pull_matrices.items()]
        return np.asarray(np.sum(scaled, axis=0))

    def _change(self, weights: Vector) -> Floats:
        return np.asarray((weights - self._prior.start)[self._slots], float)

    def _newton_step(self, fold: Fold, pulls: Floats) -> Vector:
        step = np.zeros_like(fold.weights)
        step[self._slots] = -np.linalg.solve(fold.curvature + pulls, fold.gradient + pulls @ self._change(fold.weights))
        return step

    def _converge(self, fold: Fold, pulls: Floats) -> None:
        def loss(weights: Vector) -> float:
            change = self._change(weights)
            return self._objective.squared_error(fold.training, weights) + float(change @ pulls @ change) / 2

        for _ in range(MOST_NEWTON_STEPS):
            step = self._newton_step(fold, pulls)
            before = loss(fold.weights)
            trials = (fold.weights + step / np.float32(2**halvings) for halvings in range(MOST_HALVINGS))
            better = next((weights for weights in trials if loss(weights) < before), None)
            if better is None:
                return
            fold.weights = better
            fold.gradient, fold.curvature = self._slopes(fold.training, better)
            if loss(better) > before * (1 - SETTLED):
                return

    def _predictions(self, weights_by_fold: Iterable[Vector]) -> Floats:
        """Each line's expected result, by the fold that has not seen its game."""
        expected = np.empty(len(self._sample))
        for fold, weights in zip(self._folds, weights_by_fold, strict=True):
            rows = fold.held_out_rows
            expected[rows] = self._objective.expected_results(self._sample.take(rows), weights)
        return expected

    def _losses(self, strengths: Strengths) -> Floats:
        pulls = self._pull_matrix(strengths)
        expected = self._predictions(fold.weights + self._newton_step(fold, pulls) for fold in self._folds)
        return np.asarray(np.square(expected - self._sample.lines["result"]))

    def _climb(self, strengths: Strengths, pull: Pull) -> Strengths:
        """Raise one strength, or else lower it, for as long as that helps."""
        losses = self._losses(strengths)
        for factor in (FACTOR, 1 / FACTOR):
            best = strengths
            while WEAKEST <= best[pull] * factor <= STRONGEST:
                tried = {**best, pull: best[pull] * factor}
                tried_losses = self._losses(tried)
                gain = GroupedMean.of(losses - tried_losses, self._sample.lines["game"])
                if gain.value <= max(LEAST_ERRORS * gain.error, LEAST_GAIN * losses.mean() / len(losses)):
                    break
                best, losses = tried, tried_losses
            if best is not strengths:
                return best
        return strengths

    def _fit_folds(self, strengths: Strengths) -> None:
        pulls = self._pull_matrix(strengths)
        for fold in self._folds:
            self._converge(fold, pulls)

    def choose(self, strengths: Strengths, open_pulls: list[Pull], on_progress: Callable[[float], None]) -> ChosenPulls:
        """From a first guess. `on_progress` gets the share that is done."""
        self._fit_folds(strengths)
        for done in range(ROUNDS):
            on_progress((done + 1) / (ROUNDS + 1))
            before = strengths
            for pull in open_pulls:
                strengths = self._climb(strengths, pull)
            if strengths == before:
                break
            self._fit_folds(strengths)
        on_progress(1)
        lines = self._sample.lines
        at_start = self._objective.expected_results(self._sample, self._prior.start)
        fitted = self._predictions(fold.weights for fold in self._folds)
        mean_change = np.mean([fold.weights - self._prior.start for fold in self._folds], axis=0)
        gain = LossChange.of(at_start, fitted, lines["result"], lines["game"])
        return ChosenPulls(strengths, self._prior.start + mean_change, gain)
