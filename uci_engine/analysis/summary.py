"""Summing up a player's moves."""

from collections import Counter
from collections.abc import Iterable

from uci_engine.analysis.concrete import Kind
from uci_engine.analysis.review import Finding
from uci_engine.analysis.verdicts import Verdict, accuracy

KINDS_SHOWN = 5


class Summary:
    def __init__(self, name: str) -> None:
        self.name, self.games = name, 0
        self.verdicts, self.kinds, self._losses = Counter[str](), Counter[str](), list[float]()

    def add_game(self, findings: Iterable[Finding]) -> "Summary":
        self.games += 1
        for finding in findings:
            self._losses += [] if finding.loss is None else [finding.loss]
            if finding.fault:
                self.verdicts[finding.fault.verdict] += 1
                self.kinds[finding.fault.kind] += 1
        return self

    @property
    def moves(self) -> int:
        return len(self._losses)

    @property
    def accuracy(self) -> float:
        return accuracy(self._losses)

    @property
    def commonest(self) -> list[tuple[str, int]]:
        return [entry for entry in self.kinds.most_common() if entry[0] != Kind.UNCLEAR][:KINDS_SHOWN]

    def __str__(self) -> str:
        counts = "".join(
            f", {verdict.lower()} {self.verdicts[verdict]}" for verdict in Verdict if self.verdicts[verdict]
        )
        return f"{self.name}: accuracy {self.accuracy:.0f}% over {self.moves} moves{counts}"
