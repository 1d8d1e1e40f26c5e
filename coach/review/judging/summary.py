"""Summing up a player's moves."""

from collections import Counter
from collections.abc import Iterable

from coach.review.judging.findings import Finding
from coach.review.judging.verdicts import Verdict, accuracy


class Summary:
    def __init__(self, name: str) -> None:
        self.name, self.games = name, 0
        self.verdicts, self._losses = Counter[Verdict](), list[float]()

    def add_game(self, findings: Iterable[Finding]) -> "Summary":
        self.games += 1
        for finding in findings:
            self._losses += [] if finding.loss is None else [finding.loss]
            if finding.fault:
                self.verdicts[finding.fault.verdict] += 1
        return self

    @property
    def moves(self) -> int:
        return len(self._losses)

    @property
    def accuracy(self) -> float | None:
        """Per cent."""
        return accuracy(self._losses) if self._losses else None
