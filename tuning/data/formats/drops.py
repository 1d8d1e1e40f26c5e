"""Counting the records of another program's file that cannot be used."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.jit.build import Build
from plywood_base.terminal import inform
from tuning.data.formats import entries

FORMATS_BUILD = Build("data reader", entries.__name__)
REASONS = {
    entries.MALFORMED: "malformed",
    entries.ILLEGAL: "illegal",
    entries.NOT_QUIET: "not quiet",
    entries.TOO_MANY_MEN: f"with over {entries.MOST_MEN} men",
}


class Drops(Counter[str]):
    def kept(self, verdicts: NDArray[np.int8]) -> NDArray[np.bool_]:
        """Count the others."""
        for verdict, reason in REASONS.items():
            self[reason] += int(np.count_nonzero(verdicts == verdict))
        return np.asarray(verdicts == entries.KEPT)

    def report(self, name: str, kept: int) -> None:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.items() if count)
        said = f"{name}: dropped {self.total():,} of {self.total() + kept:,} records: {reasons}"
        if not kept:
            raise InputError(said if reasons else f"{name}: no positions")
        if reasons:
            inform(said)
