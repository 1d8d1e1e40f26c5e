"""What a review finds about a move. It is plain data, stored as JSON. Moves are in UCI, and scores are White's."""

from dataclasses import dataclass, field, replace
from typing import Any

import chess


@dataclass(frozen=True)
class Fault:
    verdict: str
    kind: str
    why: str
    amount: int
    played: list[str]  # The move, and how the engine would go on.
    claim: list[str] = field(default_factory=list)  # The moves that `why` names, from before the move.
    good: list[str] = field(default_factory=list)  # The moves that are about as good as the best.


@dataclass(frozen=True)
class Finding:
    score: int  # After the move.
    loss: float | None  # None for a move that is not judged.
    best: list[str] = field(default_factory=list)  # The best line before the move.
    best_score: int | None = None
    fault: Fault | None = None
    praise: str = ""

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Finding":
        return replace(Finding(**fields), fault=fields["fault"] and Fault(**fields["fault"]))


def from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had a best line only in a fault."""
    if not (fault := fields["fault"]):
        return fields
    kept = {name: fault[name] for name in ("verdict", "kind", "why", "amount", "played")}
    return fields | {
        "best": fault["best"],
        "best_score": fault["best_score"],
        "fault": kept | {"good": fault["best"][:1]},
    }


def moves_of(line: list[str]) -> list[chess.Move]:
    return list(map(chess.Move.from_uci, line))
