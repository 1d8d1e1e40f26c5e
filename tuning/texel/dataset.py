"""Labelled positions as sparse features, shuffled and cut into batches."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.build import EVALUATION_SOURCES
from eval.sinks import MAX_TRACE_LENGTH
from eval.terms import WEIGHT_COUNT
from plywood_base.errors import InputError
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate, allocate_array
from tuning.data.labels import Positions
from tuning.texel import entries

TUNER_BUILD = Build("tuner", "tuning.texel.entries", [*EVALUATION_SOURCES, "tuning/texel/entries.py"])

SHARD_SIZE = 4096
USUAL_FEATURES = 256
SCALE_RANGE = (20.0, 2000.0)  # Centipawns per logit.
SCALE_SAMPLES = 200_000
SCALE_STEPS = 30

Floats = NDArray[np.float64]


def sigmoid(logits: NDArray[Any]) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float64)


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


def score_features(samples: NDArray[Any], features: NDArray[Any], weights: Floats) -> Floats:
    scores = np.empty(len(samples))
    entries.score_samples(samples, features, weights, scores)
    return scores


@dataclass
class Shard:
    samples: NDArray[Any]
    features: NDArray[Any]
    sources: NDArray[np.int16]
    results: NDArray[np.float32]

    def scores(self, weights: Floats) -> Floats:
        return score_features(self.samples, self.features, weights)

    def squared_error(self, weights: Floats) -> float:
        predicted = sigmoid(self.scores(weights) * self.samples["steepness"])
        return float(np.sum((predicted - self.samples["target"]) ** 2))

    def gradient(self, weights: Floats) -> tuple[float, Floats]:
        gradient = np.zeros_like(weights)
        return entries.add_gradient(self.samples, self.features, weights, gradient), gradient


def extract(
    boards: NDArray[np.int8], sides: NDArray[np.int8], castling: NDArray[np.int64]
) -> tuple[NDArray[Any], NDArray[Any]]:
    TUNER_BUILD.load()
    samples, room = allocate_array(entries.Sample, len(sides)), USUAL_FEATURES
    while True:
        features = allocate_array(entries.Feature, len(sides) * room + MAX_TRACE_LENGTH)
        used = entries.extract_features(allocate(entries.Workspace), boards.ravel(), sides, castling, samples, features)
        if used >= 0:
            return samples, features[:used].copy()
        room *= 2


def blended_targets(positions: Positions, score_weight: float) -> NDArray[np.float32]:
    """Scores become expected results on their own scale, since every engine has another."""
    targets, scored = positions.results.copy(), np.isfinite(positions.scores)
    if scored.any():
        scores = positions.scores[scored].astype(np.float64)
        if np.abs(scores).max() < SCALE_RANGE[1] / 20 and (scores % 1).any():  # Pawns, not centipawns.
            scores *= 100
        expected = sigmoid(scores / fit_scale(scores, targets[scored]))
        targets[scored] += (score_weight * (expected - targets[scored])).astype(np.float32)
    return targets


def _held_out(positions: Positions, share: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Whole games, since the positions of one game share its result."""
    games = rng.permutation(np.unique(positions.games))
    return np.isin(positions.games, games[: min(max(round(len(games) * share), 1), len(games) - 1)])


class Dataset:
    def __init__(
        self,
        sources: list[Positions],
        score_weight: float,
        held_out: float,
        seed: int,
        on_progress: Callable[[int], None],
    ) -> None:
        rng = np.random.default_rng(seed)
        is_held_out = np.concatenate([_held_out(source, held_out, rng) for source in sources])
        if not is_held_out.any():
            raise InputError("too little data: no game can be held out for validation")
        columns = [
            np.concatenate([getattr(source, name) for source in sources])
            for name in ("boards", "black_to_move", "castling")
        ]
        results = np.concatenate([source.results for source in sources])
        targets = np.concatenate([blended_targets(source, score_weight) for source in sources])
        origins = np.repeat(np.arange(len(sources), dtype=np.int16), [len(source) for source in sources])
        self.source_count = len(sources)
        examples = rng.permutation(np.flatnonzero(is_held_out))[:SHARD_SIZE]
        self._examples = [column[examples] for column in columns]
        self.training: list[Shard] = []
        self.validation: list[Shard] = []
        done = 0
        for shards, chosen in ((self.training, ~is_held_out), (self.validation, is_held_out)):
            order = rng.permutation(np.flatnonzero(chosen))
            for rows in np.array_split(order, math.ceil(len(order) / SHARD_SIZE)):
                samples, features = extract(*(column[rows] for column in columns))
                samples["target"] = targets[rows]
                shards.append(Shard(samples, features, origins[rows], results[rows]))
                done += len(rows)
                on_progress(done)

    def fit_scales(self, weights: Floats) -> list[float]:
        """One for each source: the same lead wins more often in fast games than in slow ones."""
        scores = np.concatenate([shard.scores(weights) for shard in self.training])
        targets = np.concatenate([shard.samples["target"] for shard in self.training])
        origins = np.concatenate([shard.sources for shard in self.training])
        return [fit_scale(scores[origins == at], targets[origins == at]) for at in range(self.source_count)]

    def use_scales(self, scales: list[float]) -> None:
        for shard in self.training + self.validation:
            shard.samples["steepness"] = 1 / np.array(scales)[shard.sources]

    def piece_worth(self, weights: Floats, letter: str) -> float:
        """What White loses on average, over all terms, when one such piece leaves a held-out position."""
        boards, sides, castling = self._examples
        places = (boards == ord(letter)) * (1 + np.random.default_rng(0).random(boards.shape))
        rows = np.flatnonzero(places.any(axis=1))
        without = boards[rows]
        without[np.arange(len(rows)), places[rows].argmax(axis=1)] = ord(".")
        before, after = (
            score_features(*extract(men, sides[rows], castling[rows]), weights) for men in (boards[rows], without)
        )
        return float(np.sum(before - after)) / max(len(rows), 1)

    def occurrences(self) -> Floats:
        """How often each weight counts in training, in full positions' worth of its phase."""
        counts = np.zeros((WEIGHT_COUNT, 2))
        for shard in self.training:
            lengths = shard.samples["last"] - shard.samples["first"]
            for phase, name in enumerate(("middlegame", "endgame")):
                shares = np.repeat(shard.samples[name], lengths) * np.abs(shard.features["count"])
                counts[:, phase] += np.bincount(shard.features["index"], shares, WEIGHT_COUNT)
        return counts.ravel()


def count_samples(shards: list[Shard]) -> int:
    return sum(len(shard.samples) for shard in shards)
