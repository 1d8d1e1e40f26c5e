"""Summing up a player's moves."""

from collections import Counter
from collections.abc import Iterable

from uci_engine.analysis.findings import Finding
from uci_engine.analysis.verdicts import Verdict, accuracy


class Summary:
    def __init__(self, name: str) -> None:
        self.name, self.games = name, 0
        self.verdicts, self._losses = Counter[str](), list[float]()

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
    def accuracy(self) -> str:
        return f"{accuracy(self._losses):.0f}%" if self._losses else "–"

    def __str__(self) -> str:
        counts = "".join(
            f", {verdict.lower()} {self.verdicts[verdict]}" for verdict in Verdict if self.verdicts[verdict]
        )
        if not self.moves:
            return f"{self.name}: no moves to judge"
        return f"{self.name}: accuracy {self.accuracy} over {self.moves} moves{counts}"
