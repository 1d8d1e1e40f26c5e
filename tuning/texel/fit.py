"""Minibatch Adam on the squared error between labels and sigmoid(score / scale)."""

import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import PIECE_NAMES
from eval.terms import EACH_ROW, MATERIAL, TERMS
from plywood_base.errors import InputError, quoted
from plywood_base.files import write_atomically
from tuning.runs.folder import FORMAT_VERSION
from tuning.runs.workers import default_concurrency
from tuning.texel.dataset import Dataset, Floats, Shard, count_samples

SHARDS_PER_STEP = 4
FIRST_RATE, LAST_RATE, RATE_DECAY = 1.0, 0.02, 0.5  # Centipawns per step.
MOMENTUM, VARIANCE_DECAY, EPSILON = 0.9, 0.999, 1e-12
LEAST_GAIN = 2e-4  # Of the held-out loss. With less over PATIENCE_STEPS, the rate is cut.
PATIENCE_STEPS = 300
TYPICAL_SLOPE = 0.2  # Of the sigmoid. It makes the penalty comparable to a number of positions.


def frozen_mask(names: list[str]) -> NDArray[np.bool_]:
    """The weights that stay as they are: those of the named terms or themes, and the preset ones."""
    wanted = {name.strip().lower().replace(" ", "_") for text in names for name in text.split(",")}
    term_names = {term.name for term in TERMS}
    for name in wanted - term_names - {term.theme.replace(" ", "_") for term in TERMS}:
        raise InputError(f"--freeze: no term or theme is called {quoted(name)}")
    frozen = [
        term.preset is not None or term.name in wanted or term.theme.replace(" ", "_") in wanted - term_names
        for term in TERMS
    ]
    return np.repeat(frozen, [2 * term.size for term in TERMS])


def with_presets(weights: Floats) -> Floats:
    pairs = weights.reshape(-1, 2).copy()
    for term in TERMS:
        if term.preset is not None and not pairs[term.span].any():
            pairs[term.span] = term.preset
    return pairs.ravel()


def _redundant_tables() -> Iterator[tuple[slice, int | None]]:
    """Each table that holds every piece of a kind once, with the material weight that it overlaps."""
    for term in TERMS:
        pieces = term.axes[0].labels if term.once_per == EACH_ROW else [term.once_per] if term.once_per else []
        for row, piece in enumerate(pieces):
            size, kind = term.size // len(pieces), PIECE_NAMES.index(piece)
            start = term.offset + row * size
            yield slice(start, start + size), MATERIAL[kind] if kind < MATERIAL.size else None


def centre(weights: Floats, occurrences: Floats, frozen: NDArray[np.bool_]) -> None:
    """Move each redundant table's mean into the piece's value, or drop it if that is frozen."""
    pairs, seen, fixed = weights.reshape(-1, 2), occurrences.reshape(-1, 2), frozen[::2]
    for cells, material in _redundant_tables():
        if not fixed[cells.start]:
            mean = (pairs[cells] * seen[cells]).sum(axis=0) / np.maximum(seen[cells].sum(axis=0), EPSILON)
            pairs[cells] -= mean * (seen[cells] > 0)
            if material is not None and not fixed[material]:
                pairs[material] += mean


@dataclass
class Progress:
    """All that a fit needs to go on after an interruption."""

    weights: Floats
    best: Floats
    momentum: Floats
    variance: Floats
    rate: float = FIRST_RATE
    steps: int = 0
    steps_at_last_gain: int = 0
    loss_at_last_gain: float = np.inf
    # Index 0 is before the fit, then one for each epoch.
    training_losses: list[float] = field(default_factory=list)
    validation_losses: list[float] = field(default_factory=list)

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, version=FORMAT_VERSION, **asdict(self))
        write_atomically(path, buffer.getvalue())

    @staticmethod
    def load(path: Path) -> "Progress":
        try:
            with np.load(path) as saved:
                vectors = ("weights", "best", "momentum", "variance")
                fields = {name: saved[name] if name in vectors else saved[name].tolist() for name in saved}
            del fields["version"]
            return Progress(**fields)
        except Exception:
            raise InputError(f"{path} is damaged; remove it to start the fit again") from None


class Fit:
    """`regularisation` pulls each weight toward its start as hard as that many positions would."""

    def __init__(
        self, data: Dataset, start: Floats, frozen: NDArray[np.bool_], regularisation: float, seed: int
    ) -> None:
        self._data, self._frozen, self._seed = data, frozen, seed
        self._occurrences = data.occurrences()
        self._anchor = start.copy()
        centre(self._anchor, self._occurrences, frozen)
        steepness = float(np.mean(data.training[0].samples["steepness"]))
        self._penalty = np.full(len(start), 2 * regularisation * (TYPICAL_SLOPE * steepness) ** 2)
        self._penalty /= count_samples(data.training)
        self.progress = Progress(self._anchor.copy(), start.copy(), np.zeros_like(start), np.zeros_like(start))

    def epochs(self, most: int) -> Iterator[Progress]:
        """Yield after each epoch, until the held-out loss has stopped falling."""
        data, progress = self._data, self.progress
        with ThreadPoolExecutor(default_concurrency()) as self._pool:
            if not progress.validation_losses:
                progress.training_losses.append(self._loss(data.training, progress.best))
                progress.validation_losses.append(self._loss(data.validation, progress.best))
            while len(progress.validation_losses) <= most and progress.rate >= LAST_RATE:
                progress.training_losses.append(self._train_epoch())
                self._review(self._loss(data.validation, progress.weights))
                yield progress

    def _loss(self, shards: list[Shard], weights: Floats) -> float:
        return sum(self._pool.map(lambda shard: shard.squared_error(weights), shards)) / count_samples(shards)

    def _train_epoch(self) -> float:
        shards, progress = self._data.training, self.progress
        order = np.random.default_rng([self._seed, progress.steps]).permutation(len(shards))
        total = 0.0
        for chosen in np.array_split(order, max(len(order) // SHARDS_PER_STEP, 1)):
            batch = [shards[index] for index in chosen]
            losses, gradients = zip(*self._pool.map(lambda shard: shard.gradient(progress.weights), batch), strict=True)
            total += sum(losses)
            self._step(np.sum(gradients, axis=0) / count_samples(batch))
        return total / count_samples(shards)

    def _step(self, gradient: Floats) -> None:
        state = self.progress
        gradient = np.where(self._frozen, 0, gradient + self._penalty * (state.weights - self._anchor))
        state.steps += 1
        state.momentum += (1 - MOMENTUM) * (gradient - state.momentum)
        state.variance += (1 - VARIANCE_DECAY) * (gradient**2 - state.variance)
        direction = state.momentum / (1 - MOMENTUM**state.steps)
        spread = np.sqrt(state.variance / (1 - VARIANCE_DECAY**state.steps))
        state.weights -= state.rate * direction / (spread + EPSILON)
        centre(state.weights, self._occurrences, self._frozen)

    def _review(self, loss: float) -> None:
        state = self.progress
        if loss < min(state.validation_losses):
            state.best = state.weights.copy()
        state.validation_losses.append(loss)
        if loss < state.loss_at_last_gain * (1 - LEAST_GAIN):
            state.steps_at_last_gain, state.loss_at_last_gain = state.steps, loss
        elif state.steps - state.steps_at_last_gain >= PATIENCE_STEPS:
            state.rate *= RATE_DECAY
            state.steps_at_last_gain = state.steps
