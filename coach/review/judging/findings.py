"""What a review finds about a move. An unfinished review stores these as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Self

import chess
import chess.pgn
from pydantic import Discriminator

from coach.review.judging.judgement import Judgement
from coach.review.judging.openings import NamedOpening
from coach.review.judging.verdicts import Verdict
from coach.review.reasons.claims import Kind, Move, Praise, Reason


@dataclass(frozen=True)
class Refutation:
    """What is wrong with a move that practice refuses. The scores are the mover's."""

    line: list[Move]  # The move, and the reply to it.
    reasons: list[Reason]  # The gravest, and if that is something missed, the gravest that is allowed.
    score: int
    best_score: int

    @classmethod
    def of(cls, judgement: Judgement) -> Self:
        line = list(filter(None, (judgement.played.line.moves[0], judgement.reply)))
        reasons = judgement.reasons[:1]
        if reasons and reasons[0].missed:
            reasons += [reason for reason in judgement.reasons if not reason.missed][:1]
        return cls(line, reasons, judgement.played.score, judgement.best.score)


@dataclass(frozen=True)
class Difficulty:
    rating: int
    share: float  # Of such players, who would find a good move.


@dataclass(frozen=True)
class Slide:
    """Small errors that add up to a mistake. The move that has this is the last."""

    errors: list[tuple[str, Move]]  # Each with the FEN before it.
    start: int  # White's score before the first.


@dataclass(frozen=True)
class Fault:
    verdict: Verdict
    reason: Reason | None
    played: list[Move]  # The move, and how the engine would go on.
    is_gross: bool = False  # It hangs a piece, or allows a mate in one or two.
    good: list[Move] = field(default_factory=list)  # The moves that are about as good as the best.
    refutations: list[Refutation] = field(default_factory=list)  # Of the others, if they were asked for.
    difficulty: Difficulty | None = None

    @property
    def kind(self) -> Kind:
        return self.reason.kind if self.reason else Kind.UNCLEAR


@dataclass(frozen=True)
class Finding:
    """Its scores are White's."""

    score: int  # After the move.
    loss: float | None  # None for a move that is not judged.
    best: list[Move] = field(default_factory=list)  # The best line before the move.
    best_score: int | None = None
    fault: Fault | None = None
    praise: Annotated[Praise, Discriminator("type")] | None = None
    slide: Slide | None = None
    left: NamedOpening | None = None  # The opening that the move leaves.


def with_boards(game: chess.pgn.Game, findings: Iterable[Finding]) -> Iterator[tuple[chess.Board, chess.Move, Finding]]:
    """Each finding with its move, and the board before that move. It is one board, which moves on."""
    board = game.board()
    for move, finding in zip(game.mainline_moves(), findings, strict=False):
        yield board, move, finding
        board.push(move)


def of_side(game: chess.pgn.Game, findings: Sequence[Finding], side: chess.Color) -> Sequence[Finding]:
    first = 0 if side == game.turn() else 1
    return findings[first::2]
