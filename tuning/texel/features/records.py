"""A file's lines as compiled code holds them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.jit.records import Float32, Int8, Int32, Record


class Count(Record):
    cell: Int32  # The number of its name.
    value: Float32


class FeatureLine(Record):
    """Its labels are White's, and NaN where there is none."""

    score: Float32
    result: Float32
    middlegame: Float32  # The factor of each phase's weights.
    endgame: Float32
    game: Int32
    length: Int32  # Of its counts.
    side: Int8  # Unknown, so always White.


@dataclass(frozen=True)
class LineBatch:
    lines: NDArray[Any]
    starts: NDArray[np.int64]  # Of each line's counts.
    counts: NDArray[Any]

    @staticmethod
    def of(lines: NDArray[Any], counts: NDArray[Any]) -> "LineBatch":
        """The counts are those of each line in turn."""
        return LineBatch(lines, np.cumsum(lines["length"], dtype=np.int64) - lines["length"], counts)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: NDArray[np.int64]) -> "LineBatch":
        """The counts are shared, and not copied."""
        return LineBatch(self.lines.take(rows), self.starts[rows], self.counts)

    def own_counts(self) -> NDArray[Any]:
        """Those of each line in turn."""
        shifts = self.starts - LineBatch.of(self.lines, self.counts).starts
        shift_by_count = np.repeat(shifts, self.lines["length"])
        return self.counts.take(shift_by_count + np.arange(len(shift_by_count)))
