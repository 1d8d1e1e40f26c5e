"""The lines of features files. Their labels are in memory, and their counts in a nameless file."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError, quoted
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate, dtype_of, view
from plywood_base.text import blocks_of_lines
from tuning.texel.adam import ADAM_BUILD
from tuning.texel.features import entries, scanner
from tuning.texel.features.names import Tables, place_of
from tuning.texel.features.records import Count, Line

READER_BUILD = Build("features reader", entries.__name__, ADAM_BUILD)
RUN_LINES = 128  # So many neighbours are read from the disk at once.
PILE_COUNTS, BATCH_LINES = 8_000_000, 4096
FAULTS = {
    scanner.NO_VALUE: "{word} is not NAME=NUMBER",
    scanner.BAD_NUMBER: "{word} has no number, or one beyond a billion",
    scanner.BAD_RESULT: "{word} is no result: write 1-0, 1/2-1/2, 0-1, or from 0 to 1 for White",
    scanner.BAD_PHASE: "{word} is not from 0 to 1: it is the middlegame's share",
    scanner.BAD_SCALE: "{word} is no factor of zero or more",
    scanner.NO_LABEL: "the line has neither result= nor score=",
    scanner.MIXED_PHASES: "phase= must be on every line or on none, and scale= needs it",
    scanner.TOO_MANY_NAMES: f"there are over {scanner.MOST_NAMES:,} names",
}


@dataclass(frozen=True)
class Batch:
    lines: NDArray[Any]
    starts: NDArray[np.int64]  # Of each line's counts.
    counts: NDArray[Any]

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: NDArray[np.int64]) -> "Batch":
        return Batch(self.lines[rows], self.starts[rows], self.counts)


class Spool:
    def __init__(self, paths: list[Path], file: IO[bytes], on_progress: Callable[[int], None]) -> None:
        self._file, self.tables, self._scanner = file, Tables(), allocate(scanner.Scanner)
        self._scanner.is_tapered = scanner.UNKNOWN
        parts, self.lengths = [], list[int]()
        for path in paths:
            self._scanner.line_number, before = 0, self._scanner.lines_read
            for block in blocks_of_lines(path):
                parts.append(self._scan(path, block))
                on_progress(self._scanner.lines_read)
            self.lengths.append(int(self._scanner.lines_read - before))
            if not self.lengths[-1]:
                raise InputError(f"{path} has no lines of features")
        if not self.tables.cells:
            raise InputError("the lines have labels, but no counts")
        self.lines = np.concatenate(parts, dtype=dtype_of(Line))
        sizes = np.add.reduceat(self.lines["length"], np.arange(0, len(self.lines), RUN_LINES), dtype=np.int64)
        self._run_starts = np.concatenate([[0], np.cumsum(sizes)])

    @property
    def is_tapered(self) -> bool:
        return bool(self._scanner.is_tapered)

    def typical_counts(self, cells: int) -> NDArray[np.float64]:
        """The root mean square of each name's, where it occurs, or else 1."""
        names, typical = view(self._scanner.names)[: self._scanner.name_count], np.ones(cells)
        typical[: len(names)] = np.where(names["uses"], np.sqrt(names["squares"] / np.maximum(names["uses"], 1)), 1)
        return typical

    def _scan(self, path: Path, block: bytes) -> NDArray[Any]:
        state, known = self._scanner, self._scanner.name_count
        lines, counts = np.zeros(block.count(b"\n"), dtype_of(Line)), np.empty(block.count(b"="), dtype_of(Count))
        filled = entries.scan(state, np.frombuffer(bytearray(block), np.int8), lines, counts)
        for start, end, number, *_ in view(state.names)[known : state.name_count].tolist():
            try:
                self.tables.add(place_of(block[start:end].decode()))
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from None
        if state.fault != scanner.FINE:
            word = block[state.word_start :].split(maxsplit=1)[0].decode()
            raise InputError(f"{path}:{state.line_number}: {FAULTS[state.fault].format(word=quoted(word))}")
        self._file.write(counts[: state.count_length].view(np.uint8).data)
        return lines[:filled]

    def pile_count(self, runs: NDArray[np.int64]) -> int:
        return max(math.ceil(np.diff(self._run_starts)[runs].sum() / PILE_COUNTS), 1)

    def load(self, runs: NDArray[np.int64], chosen: NDArray[np.bool_]) -> Batch:
        """The chosen lines of these runs, which are in order."""
        starts, sizes = self._run_starts[runs], self._run_starts[runs + 1] - self._run_starts[runs]
        counts, at = np.empty(sizes.sum(), dtype_of(Count)), 0
        for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
            self._file.seek(start * counts.itemsize)
            self._file.readinto(counts[at : at + size].view(np.uint8).data)  # type: ignore[attr-defined]
            at += size
        rows = (runs[:, None] * RUN_LINES + np.arange(RUN_LINES)).ravel()
        rows = rows[rows < len(self.lines)]
        lines = self.lines[rows]
        whole = Batch(lines, np.cumsum(lines["length"], dtype=np.int64) - lines["length"], counts)
        return whole.take(np.flatnonzero(chosen[rows]))


class Share:
    """Some of a spool's lines: those to train on, or those held out."""

    batch_size = BATCH_LINES

    def __init__(self, spool: Spool, chosen: NDArray[np.bool_]) -> None:
        self._spool, self._chosen, self._length = spool, chosen, int(chosen.sum())
        self._runs = np.flatnonzero(np.logical_or.reduceat(chosen, np.arange(0, len(chosen), RUN_LINES)))
        self._pile_count = min(spool.pile_count(self._runs), len(self._runs))
        self._only = spool.load(self._runs, chosen) if self._pile_count == 1 else None

    def __len__(self) -> int:
        return self._length

    def _piles(self, runs: NDArray[np.int64]) -> Iterator[Batch]:
        for first in range(self._pile_count):
            yield self._only or self._spool.load(np.sort(runs[first :: self._pile_count]), self._chosen)

    def __iter__(self) -> Iterator[Batch]:
        return self._piles(self._runs)

    def batches(self, rng: np.random.Generator) -> Iterator[Batch]:
        for pile in self._piles(rng.permutation(self._runs)):
            yield from map(
                pile.take, np.array_split(rng.permutation(len(pile)), max(round(len(pile) / BATCH_LINES), 1))
            )
