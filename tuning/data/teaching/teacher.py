"""What gives positions their scores."""

from typing import Protocol

from tuning.data.samples import Samples
from tuning.runs.workers import Workers

STATIC = "static"


class Teacher(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def pack_size(self) -> int: ...

    def settings(self) -> dict[str, object]:
        """As the user gave them."""

    def examined(self, workers: Workers) -> tuple["Teacher", dict[str, object]]:
        """Check it and settle how it is asked. Its settings for a run folder have a `teacher` and a `limit`."""

    def score(self, samples: Samples) -> tuple[list[float] | Samples, list[str]]:
        """Runs on a worker. White's centipawns, or NaN, for each position, and what went wrong."""
