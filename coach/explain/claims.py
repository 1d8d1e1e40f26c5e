"""What `explain` says, as typed values. Each claim becomes one sentence, and holds the board that it speaks of."""

from dataclasses import dataclass
from enum import IntEnum

import chess

from chess_core.facts.endings import BookEnding
from chess_core.facts.outcome import Outcome
from coach.concepts.sighting import Sighting
from coach.review.judging.judgement import Judgement
from coach.review.reasons.claims import Claim, Gain, Mate, Pressure, Trade


class Advantage(IntEnum):
    LEVEL = 0
    SLIGHTLY_BETTER = 1
    BETTER = 2
    CLEARLY_BETTER = 3
    WINNING = 4


@dataclass(frozen=True)
class GameOver:
    board: chess.Board
    outcome: Outcome


@dataclass(frozen=True)
class Standing:
    """Who stands better by the search: on the board as it is, or after a move."""

    board: chess.Board
    score: int  # For White.
    advantage: Advantage
    is_by_the_book: bool = False  # A win or a draw that is sure, whatever the figure.
    after: chess.Move | None = None

    @property
    def leader(self) -> chess.Color | None:
        return None if self.advantage == Advantage.LEVEL else self.score > 0


@dataclass(frozen=True)
class Threat:
    board: chess.Board  # After a pass, so that the side that threatens is to move.
    win: Mate | Gain | Pressure | Trade  # The last is a capture that wins material on its square.


@dataclass(frozen=True)
class PinnedAttacker:
    """The man on `square` cannot take the one on `target`, as it is pinned to its king."""

    board: chess.Board
    square: chess.Square
    target: chess.Square


@dataclass(frozen=True)
class BestMove:
    board: chess.Board
    line: list[chess.Move]
    point: Claim | None = None
    mated_by: Mate | None = None  # The opponent's mate, which no move prevents.
    is_clearly_best: bool = False  # Or else it is only the search's choice, and others may do as well.


@dataclass(frozen=True)
class MaterialBalance:
    """The men that each side has more of once the line has been played, the largest first. The line may be empty."""

    board: chess.Board
    line: list[chess.Move]
    white: list[chess.PieceType]
    black: list[chess.PieceType]
    is_passing: bool = False  # The best line goes on to change the count.


@dataclass(frozen=True)
class Theory:
    """A book ending whose result the search confirms."""

    board: chess.Board
    ending: BookEnding


@dataclass(frozen=True)
class Assets:
    """The concepts that favour a side, on the quiet board at the line's end."""

    board: chess.Board
    line: list[chess.Move]
    side: chess.Color
    sightings: list[Sighting]


@dataclass(frozen=True)
class Unexplained:
    """The material and the concepts that were named fall short of the search's score."""

    board: chess.Board
    score: int
    named: int  # In centipawns for White, as the score is.
    is_whole_advantage: bool  # What was named does not even favour the leader.

    @property
    def underrated(self) -> chess.Color:
        return self.score > self.named


@dataclass(frozen=True)
class JudgedMove:
    """The move that the user asks about."""

    board: chess.Board
    judgement: Judgement
    point: Claim | None
    is_clearly_best: bool = False


@dataclass(frozen=True)
class ObviousCapture:
    """It wins more than a pawn on its square, and is not the best move."""

    board: chess.Board
    judgement: Judgement


@dataclass(frozen=True)
class Effects:
    """The concepts that a quiet move brings about, for the mover or against it."""

    board: chess.Board
    move: chess.Move
    are_welcome: bool
    sightings: list[Sighting]


Statement = (
    GameOver
    | Standing
    | Threat
    | PinnedAttacker
    | BestMove
    | MaterialBalance
    | Theory
    | Assets
    | Unexplained
    | JudgedMove
    | ObviousCapture
    | Effects
)


@dataclass(frozen=True)
class Explanation:
    statements: list[Statement]
    line: list[chess.Move]  # The best one, or that of the move in question. Empty if the game is over.
    is_quiet: bool = False  # So the static score and its concepts mean something.
