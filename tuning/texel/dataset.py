"""A fit's positions, shuffled into piles on disk, so that memory does not grow with the data."""

import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.jit.records import dtype_of
from tuning.data.sample_record import Sample
from tuning.data.samples import Positions, Samples
from tuning.texel.targets import SCALE_SAMPLES, LabelScale

PILE_SIZE, MOST_PILES = 500_000, 200
# Each step goes over every weight, which with millions of them takes longer than a small batch does.
SMALLEST_BATCH, LARGEST_BATCH, AMPLE_STEPS = 16_384, 65_536, 500
RUN = 16  # Neighbours are shuffled together. They share most of their weights, which are then in the processor's cache.
GOLDEN, MIXERS = 0x9E3779B97F4A7C15, ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def _labelled(source: Positions) -> Iterator[Samples]:
    return (chunk[np.isfinite(chunk["result"]) | np.isfinite(chunk["score"])] for chunk in source.chunks())


def _shuffled_rows(count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    rows = (rng.permutation(math.ceil(count / RUN))[:, None] * RUN + np.arange(RUN)).ravel()
    return rows[rows < count]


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
        self._seed, self._first_kept = seed, hashes[min(max(round(len(hashes) * share), 1), len(hashes) - 1)]

    def among(self, games: NDArray[np.int32]) -> NDArray[np.bool_]:
        return np.asarray(_hashes(np.ascontiguousarray(games), self._seed) < self._first_kept)


class Survey:
    """A first look at a source: a sample of it, and its games."""

    def __init__(self, source: Positions) -> None:
        self.source, stride = source, len(source) // SCALE_SAMPLES + 1
        looks = [(chunk[::stride].copy(), np.unique(chunk["game"])) for chunk in _labelled(source)]
        self.sample, self.games = (np.concatenate(parts) for parts in zip(*looks, strict=True))
        self.sample["source"] = 0


class ShuffledFiles:
    """Nameless files, which the system removes however the process ends."""

    def __init__(self, expected: float, folder: Path, closer: ExitStack) -> None:
        count = min(math.ceil(expected / PILE_SIZE) or 1, MOST_PILES)
        self._files = [closer.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(count)]  # noqa: SIM115
        self._length = 0

    def __len__(self) -> int:
        return self._length

    @property
    def batch_size(self) -> int:
        return min(max(self._length // AMPLE_STEPS, SMALLEST_BATCH), LARGEST_BATCH)

    def deal(self, samples: Samples, rng: np.random.Generator) -> None:
        hands = np.array_split(_shuffled_rows(len(samples), rng), len(self._files))
        for file, rows in zip(self._files, hands, strict=True):
            file.write(samples.take(rows).tobytes())
        self._length += len(samples)

    def pile(self, number: int) -> Samples:
        self._files[number].seek(0)
        return np.frombuffer(bytearray(self._files[number].read()), dtype_of(Sample))

    def __iter__(self) -> Iterator[Samples]:
        return map(self.pile, range(len(self._files)))

    def batches(self, rng: np.random.Generator) -> Iterator[Samples]:
        for pile in map(self.pile, rng.permutation(len(self._files))):
            for rows in np.array_split(_shuffled_rows(len(pile), rng), max(round(len(pile) / self.batch_size), 1)):
                yield pile.take(rows)


class Dataset:
    """In its samples, `result` is the target of the fit."""

    def __init__(self, surveys: list[Survey], held_out: float, folder: Path) -> None:
        self._surveys, self._closer = surveys, ExitStack()
        self.total = sum(len(found.source) for found in surveys)
        self.training = ShuffledFiles(self.total * (1 - held_out), folder, self._closer)
        self.validation = ShuffledFiles(self.total * held_out, folder, self._closer)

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
                self.training.deal(samples[~is_held_out], rng)
                self.validation.deal(samples[is_held_out], rng)
                on_progress(len(self.training) + len(self.validation))
