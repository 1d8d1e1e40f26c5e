"""Counting the records of another program's file that cannot be used."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.jit.build import Build
from plywood_base.terminal import inform, warn
from tuning.data.formats import entries

FORMATS_BUILD = Build("data reader", entries.__name__)
FAULTS_SHOWN = 10
MALFORMED, ILLEGAL = "malformed", "illegal"
REASONS = {
    entries.MALFORMED: MALFORMED,
    entries.ILLEGAL: ILLEGAL,
    entries.NOT_QUIET: "not quiet",
    entries.TOO_MANY_MEN: f"with over {entries.MOST_MEN} men",
}


class Drops(Counter[str]):
    def __str__(self) -> str:
        return ", ".join(f"{count:,} {reason}" for reason, count in self.items() if count)

    def name(self, reason: str, fault: str) -> None:
        """Count one, and warn of the first few."""
        self[reason] += 1
        if self[reason] <= FAULTS_SHOWN:
            warn(f"skipped {fault}")

    def kept(self, verdicts: NDArray[np.int8]) -> NDArray[np.bool_]:
        """Count the others."""
        for verdict, reason in REASONS.items():
            self[reason] += int(np.count_nonzero(verdicts == verdict))
        return np.asarray(verdicts == entries.KEPT)

    def report(self, name: str, kept: int) -> None:
        said = f"{name}: dropped {self.total():,} of {self.total() + kept:,} records: {self}"
        if not kept:
            raise InputError(said if self.total() else f"{name}: no positions")
        if self.total():
            inform(said)
