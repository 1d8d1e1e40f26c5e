"""A fit's positions, shuffled into files on disk, so that memory does not grow with the data."""

import math
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Sized
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

MOST_SHARDS = 200  # Each is an open file.

Batch = TypeVar("Batch", bound=Sized)
Rows = NDArray[np.int64]


class Shards(ABC, Generic[Batch]):
    """Each shard is a random part of the data that fits in memory. A batch is stored as one or more arrays."""

    dtypes: Sequence[np.dtype[Any]]  # Of those arrays.
    neighbours = 1  # So many positions stay together in a shuffle.

    def __init__(self, count: float, folder: Path, closer: ExitStack) -> None:
        """The files have no names, so the system removes them however the process ends."""
        count = min(max(math.ceil(count), 1), MOST_SHARDS // len(self.dtypes))
        self._files = [
            [closer.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in self.dtypes]  # noqa: SIM115
            for _ in range(count)
        ]
        self._length = 0

    @property
    @abstractmethod
    def batch_size(self) -> int: ...

    @abstractmethod
    def take(self, batch: Batch, rows: Rows) -> Batch: ...

    @abstractmethod
    def to_arrays(self, batch: Batch) -> Sequence[NDArray[Any]]: ...

    @abstractmethod
    def from_arrays(self, arrays: Sequence[NDArray[Any]]) -> Batch: ...

    def __len__(self) -> int:
        return self._length

    def _shuffled_parts(self, batch: Batch, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        firsts = rng.permutation(math.ceil(len(batch) / self.neighbours)) * self.neighbours
        rows = (firsts[:, None] + np.arange(self.neighbours)).ravel()
        return (self.take(batch, part) for part in np.array_split(rows[rows < len(batch)], count))

    def add(self, batch: Batch, rng: np.random.Generator) -> None:
        for files, part in zip(self._files, self._shuffled_parts(batch, len(self._files), rng), strict=True):
            for file, array in zip(files, self.to_arrays(part), strict=True):
                file.write(array.tobytes())
        self._length += len(batch)

    def load(self, number: int) -> Batch:
        arrays = []
        for file, dtype in zip(self._files[number], self.dtypes, strict=True):
            file.seek(0)
            arrays.append(np.fromfile(file, dtype))
        return self.from_arrays(arrays)

    def __iter__(self) -> Iterator[Batch]:
        return map(self.load, range(len(self._files)))

    def batches(self, rng: np.random.Generator) -> Iterator[Batch]:
        """One epoch, in a new order."""
        for shard in map(self.load, rng.permutation(len(self._files))):
            yield from self._shuffled_parts(shard, max(round(len(shard) / self.batch_size), 1), rng)
