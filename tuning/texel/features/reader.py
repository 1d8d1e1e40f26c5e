"""Files of features. They are read twice: for a survey, and then into shards."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError, quoted
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate, dtype_of, view
from plywood_base.text import blocks_of_lines
from tuning.texel.adam import ADAM_BUILD
from tuning.texel.features import entries, scanner
from tuning.texel.features.names import TermIndex, place_of
from tuning.texel.features.records import Count, FeatureLine, LineBatch
from tuning.texel.shards import Rows, Shards

READER_BUILD = Build("features reader", entries.__name__, ADAM_BUILD)
SHARD_COUNTS = SAMPLE_COUNTS = 8_000_000
LABEL_LIKE = {*scanner.RESERVED, "ce", "cp", "eval", "wdl"}  # As a term, a label would predict itself.
FAULTS = {
    scanner.NO_VALUE: "{word} is not NAME=NUMBER",
    scanner.BAD_NUMBER: "{word} has no number, or one beyond a billion",
    scanner.BAD_RESULT: "{word} is no result: write 1-0, 1/2-1/2, 0-1, or from 0 to 1 for White",
    scanner.BAD_PHASE: "{word} is not from 0 to 1: it is the middlegame's share",
    scanner.BAD_SCALE: "{word} is no factor of zero or more",
    scanner.NO_LABEL: "the line has neither result= nor score=",
    scanner.MIXED_PHASES: "phase= must be on every line or on none, and scale= needs it",
    scanner.TOO_MANY_NAMES: f"there are over {scanner.MOST_NAMES:,} names",
    scanner.REPEATED_LABEL: "{word} repeats a label that the line already has",
}


class FeatureReader:
    """Names are numbered as they are first met."""

    def __init__(self) -> None:
        self.index = TermIndex()
        self._scanner = allocate(scanner.Scanner)
        self._scanner.is_tapered = scanner.UNKNOWN

    @property
    def is_tapered(self) -> bool:
        return bool(self._scanner.is_tapered)

    def blocks(self, paths: list[Path]) -> Iterator[tuple[int, LineBatch]]:
        """Each with the number of its file."""
        self._scanner.lines_read = 0
        for number, path in enumerate(paths):
            self._scanner.line_number = 0
            for block in blocks_of_lines(path):
                yield number, self.scan(str(path), block)

    def scan(self, source: str, block: bytes) -> LineBatch:
        state, known = self._scanner, self._scanner.name_count
        lines = np.zeros(block.count(b"\n"), dtype_of(FeatureLine))
        counts = np.empty(block.count(b"="), dtype_of(Count))
        filled = entries.scan(state, np.frombuffer(bytearray(block), np.int8), lines, counts)
        for start, end, number, *_ in view(state.names)[known : state.name_count].tolist():
            try:
                self._add(block[start:end].decode())
            except InputError as error:
                raise InputError(f"{source}:{number}: {error}") from None
        if state.fault != scanner.FINE:
            word = block[state.word_start :].split(maxsplit=1)[0].decode()
            raise InputError(f"{source}:{state.line_number}: {FAULTS[state.fault].format(word=quoted(word))}")
        return LineBatch.of(lines[:filled], counts[: state.count_length].copy())

    def _add(self, name: str) -> None:
        if name.lower() in LABEL_LIKE:
            labels = ", ".join(f"{word}=" for word in scanner.RESERVED)
            raise InputError(f"{name}= looks like a label, and is no term; the labels are {labels}, in small letters")
        self.index.add(place_of(name))


class FeatureSurvey:
    """A first look at the files: their sizes, their games, and a sample of whole blocks from all over them."""

    def __init__(self, reader: FeatureReader, paths: list[Path], on_progress: Callable[[int], None]) -> None:
        self.lengths, self.count_total = [0] * len(paths), 0
        games, kept, stride = [], [], 1
        for number, (file, block) in enumerate(reader.blocks(paths)):
            self.lengths[file] += len(block)
            self.count_total += len(block.counts)
            games.append(np.unique(block.lines["game"]))
            if number % stride == 0:
                kept.append(block)
            if sum(len(part.counts) for part in kept) > SAMPLE_COUNTS:
                kept, stride = kept[::2], 2 * stride
            on_progress(sum(self.lengths))
        if not all(self.lengths):
            raise InputError(f"{paths[self.lengths.index(0)]} has no lines of features")
        if not reader.index.cells:
            raise InputError("the lines have labels, but no counts")
        self.games = np.concatenate(games)
        lines = np.concatenate([part.lines for part in kept], dtype=dtype_of(FeatureLine))
        counts = np.concatenate([part.counts for part in kept], dtype=dtype_of(Count))
        self.sample = LineBatch.of(lines, counts)


class FeatureShards(Shards[LineBatch]):
    dtypes = (dtype_of(FeatureLine), dtype_of(Count))
    batch_size = 4096

    def take(self, batch: LineBatch, rows: Rows) -> LineBatch:
        return batch.take(rows)

    def to_arrays(self, batch: LineBatch) -> Sequence[NDArray[Any]]:
        return batch.lines, batch.own_counts()

    def from_arrays(self, arrays: Sequence[NDArray[Any]]) -> LineBatch:
        return LineBatch.of(*arrays)
