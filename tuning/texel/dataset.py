"""Labelled positions for a fit of Plywood's own terms, and the choice of games to hold out in any fit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.jit.records import dtype_of
from tuning.data.sample_record import Sample
from tuning.data.samples import Positions, Samples
from tuning.texel.shards import Rows, Shards
from tuning.texel.targets import SCALE_SAMPLES, LabelScale

SHARD_SIZE = 500_000
# Each step goes over every weight, which with millions of them takes longer than a small batch does.
SMALLEST_BATCH, LARGEST_BATCH, AMPLE_STEPS = 16_384, 65_536, 500
GOLDEN, MIXERS = 0x9E3779B97F4A7C15, ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def _labelled(source: Positions) -> Iterator[Samples]:
    return (chunk[np.isfinite(chunk["result"]) | np.isfinite(chunk["score"])] for chunk in source.chunks())


def _hashes(games: NDArray[np.int32], seed: int) -> NDArray[np.uint64]:
    """SplitMix64's."""
    mixed = games.view(np.uint32).astype(np.uint64) + np.uint64(seed * GOLDEN % (1 << 64))
    for shift, multiplier in MIXERS:
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(multiplier)
    return mixed


class HeldOut:
    """The games with the lowest hashes. A game is so held out in every source that has it, or in none."""

    def __init__(self, games: NDArray[np.int32], share: float, seed: int) -> None:
        hashes = np.sort(_hashes(np.unique(games), seed))
        if len(hashes) < 2:
            raise InputError("too little data: no game can be held out for validation")
        count = min(max(round(len(hashes) * share), 1), len(hashes) - 1)
        self._seed, self._first_kept = seed, hashes[count]

    def among(self, games: NDArray[np.int32]) -> NDArray[np.bool_]:
        return np.asarray(_hashes(np.ascontiguousarray(games), self._seed) < self._first_kept)


class Survey:
    """A first look at a source: a sample of it, and its games."""

    def __init__(self, source: Positions) -> None:
        stride = len(source) // SCALE_SAMPLES + 1
        samples, games = [], []
        for chunk in _labelled(source):
            samples.append(chunk[::stride].copy())
            games.append(np.unique(chunk["game"]))
        self.source, self.sample, self.games = source, np.concatenate(samples), np.concatenate(games)
        self.sample["source"] = 0


class SampleShards(Shards[Samples]):
    dtypes = (dtype_of(Sample),)
    neighbours = 16  # They share most of their weights, which are then in the processor's cache.

    @property
    def batch_size(self) -> int:
        return min(max(len(self) // AMPLE_STEPS, SMALLEST_BATCH), LARGEST_BATCH)

    def take(self, batch: Samples, rows: Rows) -> Samples:
        return batch.take(rows)

    def to_arrays(self, batch: Samples) -> Sequence[Samples]:
        return [batch]

    def from_arrays(self, arrays: Sequence[Samples]) -> Samples:
        return arrays[0]


class Dataset:
    """In its samples, `result` is the target of the fit."""

    def __init__(self, surveys: list[Survey], held_out: float, folder: Path) -> None:
        self._surveys, self._closer = surveys, ExitStack()
        self.total = sum(len(found.source) for found in surveys)
        self.training = SampleShards(self.total * (1 - held_out) / SHARD_SIZE, folder, self._closer)
        self.validation = SampleShards(self.total * held_out / SHARD_SIZE, folder, self._closer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closer.close()

    def fill(self, scales: list[LabelScale], held_out: HeldOut, seed: int, on_progress: Callable[[int], None]) -> None:
        rng = np.random.default_rng(seed)
        for number, (found, scale) in enumerate(zip(self._surveys, scales, strict=True)):
            for samples in _labelled(found.source):
                samples["result"], samples["source"] = scale.targets(samples), number
                is_held_out = held_out.among(samples["game"])
                self.training.add(samples[~is_held_out], rng)
                self.validation.add(samples[is_held_out], rng)
                on_progress(len(self.training) + len(self.validation))
