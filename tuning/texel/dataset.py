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


def _labelled(source: Positions) -> Iterator[Samples]:
    return (chunk[np.isfinite(chunk["result"]) | np.isfinite(chunk["score"])] for chunk in source.chunks())


class Survey:
    """A first look at a source: a sample of it, and the games to hold out."""

    def __init__(self, source: Positions, held_out: float, rng: np.random.Generator) -> None:
        self.source, stride = source, len(source) // SCALE_SAMPLES + 1
        looks = [(chunk[::stride].copy(), np.unique(chunk["game"])) for chunk in _labelled(source)]
        self.sample = np.concatenate([sample for sample, _ in looks])
        self.sample["source"] = 0
        games = rng.permutation(np.unique(np.concatenate([games for _, games in looks]).view(np.uint32)))
        wanted = max(round(len(games) * held_out), 1)
        count = min(wanted, len(games) - 1)
        self._held_out = np.sort(games[:count].view(np.int32))

    @property
    def holds_out_any(self) -> bool:
        return len(self._held_out) > 0

    def is_held_out(self, samples: Samples) -> NDArray[np.bool_]:
        if not self.holds_out_any:
            return np.zeros(len(samples), bool)
        nearest = self._held_out.take(np.searchsorted(self._held_out, samples["game"]), mode="clip")
        return np.asarray(nearest == samples["game"])


def survey(sources: list[Positions], held_out: float, seed: int) -> list[Survey]:
    rng = np.random.default_rng(seed)
    surveys = [Survey(source, held_out, rng) for source in sources]
    if not any(found.holds_out_any for found in surveys):
        raise InputError("too little data: no game can be held out for validation")
    return surveys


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
        hands = np.array_split(rng.permutation(len(samples)), len(self._files))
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
            for rows in np.array_split(rng.permutation(len(pile)), max(round(len(pile) / self.batch_size), 1)):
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

    def fill(self, scales: list[LabelScale], seed: int, on_progress: Callable[[int], None]) -> None:
        rng = np.random.default_rng(seed)
        for number, (found, scale) in enumerate(zip(self._surveys, scales, strict=True)):
            for samples in _labelled(found.source):
                samples["result"], samples["source"] = scale.targets(samples), number
                is_held_out = found.is_held_out(samples)
                self.training.deal(samples[~is_held_out], rng)
                self.validation.deal(samples[is_held_out], rng)
                on_progress(len(self.training) + len(self.validation))
