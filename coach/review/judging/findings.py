"""What a review finds about a move. Scores are White's."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

import chess

from coach.review.judging.openings import Opening
from coach.review.judging.verdicts import Verdict
from coach.review.reasons.facts import Move, Reason, Written


class OnlyMove(StrEnum):
    HOLDS = auto()
    KEEPS_ADVANTAGE = auto()


@dataclass(frozen=True)
class Sacrifice:
    man: chess.PieceType


Praise = OnlyMove | Sacrifice | Written


@dataclass(frozen=True)
class Refutation:
    """What is wrong with a move that might have been played."""

    line: list[Move]
    reason: Reason | None


@dataclass(frozen=True)
class Difficulty:
    rating: int
    share: float  # Of such players, who would find a good move.


@dataclass(frozen=True)
class Slide:
    """Small errors that add up to a mistake. The move that has this is the last."""

    errors: list[tuple[str, Move]]  # Each with the FEN before it.
    start: int  # The score before the first.


@dataclass(frozen=True)
class Fault:
    verdict: Verdict
    reason: Reason
    played: list[Move]  # The move, and how the engine would go on.
    good: list[Move] = field(default_factory=list)  # The moves that are about as good as the best.
    refutations: list[Refutation] = field(default_factory=list)  # Of the others.
    difficulty: Difficulty | None = None


@dataclass(frozen=True)
class Finding:
    score: int  # After the move.
    loss: float | None  # None for a move that is not judged.
    best: list[Move] = field(default_factory=list)  # The best line before the move.
    best_score: int | None = None
    fault: Fault | None = None
    praise: Praise | None = None
    slide: Slide | None = None
    left: Opening | None = None  # The opening that the move leaves.
