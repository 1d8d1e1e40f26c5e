"""What a review finds about a move. Scores are White's."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

import chess

from uci_engine.analysis.judging.verdicts import Verdict
from uci_engine.analysis.reasons.facts import Move, Reason, Written


class OnlyMove(StrEnum):
    HOLDS = auto()
    KEEPS_ADVANTAGE = auto()


@dataclass(frozen=True)
class Sacrifice:
    man: chess.PieceType


Praise = OnlyMove | Sacrifice | Written


@dataclass(frozen=True)
class Fault:
    verdict: Verdict
    reason: Reason
    played: list[Move]  # The move, and how the engine would go on.
    good: list[Move] = field(default_factory=list)  # The moves that are about as good as the best.


@dataclass(frozen=True)
class Finding:
    score: int  # After the move.
    loss: float | None  # None for a move that is not judged.
    best: list[Move] = field(default_factory=list)  # The best line before the move.
    best_score: int | None = None
    fault: Fault | None = None
    praise: Praise | None = None
