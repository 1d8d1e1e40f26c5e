"""A game's state and its rules. It knows no engine and no wall clock."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated

import chess
from pydantic import Field

from chess_core.boards import parse_fen
from chess_core.facts.outcome import Termination, draw_by_rule
from plywood_base.errors import InputError, quoted
from uci_engine.options import ELO

LONGEST_CLOCK = 24 * 3600


class Style(StrEnum):
    """Built-in weights."""

    DEFAULT = auto()
    ATTACKER = auto()
    SOLID = auto()
    MATERIALIST = auto()


class Cause(StrEnum):
    CHECKMATE = auto()
    STALEMATE = auto()
    INSUFFICIENT_MATERIAL = auto()
    FIFTY_MOVES = auto()
    THREEFOLD_REPETITION = auto()
    RESIGNATION = auto()
    AGREEMENT = auto()
    TIME = auto()


@dataclass(frozen=True)
class Ending:
    cause: Cause
    winner: chess.Color | None = None

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner == chess.WHITE else "0-1"


@dataclass(frozen=True)
class Setup:
    side: chess.Color = chess.WHITE  # The person's.
    level: Annotated[int, Field(ge=ELO.minimum, le=ELO.maximum)] = 1200
    style: Style = Style.DEFAULT
    seconds: Annotated[float, Field(gt=0, le=LONGEST_CLOCK)] | None = None
    increment: Annotated[float, Field(ge=0, le=LONGEST_CLOCK)] = 0
    fen: str = chess.STARTING_FEN
    has_coach: bool = True


@dataclass
class Game:
    name: str  # Of its files.
    date: str
    setup: Setup
    moves: list[str] = field(default_factory=list)  # In UCI, with castling as king takes rook.
    clocks: list[float] = field(default_factory=list)  # The mover's seconds after each move, if there is a clock.
    spent: float = 0  # On the move that is due.
    verdict: Ending | None = None  # An end that the board does not show.
    advice: str = ""  # While the coach speaks, the game stands still.
    is_coached: bool = False  # The last move has been looked at.

    def board(self) -> chess.Board:
        board = parse_fen(self.setup.fen)
        for move in self.moves:
            board.push_uci(move)
        return board

    @property
    def turn(self) -> chess.Color:
        return parse_fen(self.setup.fen).turn ^ (len(self.moves) % 2 == 1)

    def ending(self) -> Ending | None:
        board = self.board()
        if board.is_checkmate():
            return Ending(Cause.CHECKMATE, not board.turn)
        draw = Termination.STALEMATE if board.is_stalemate() else draw_by_rule(board)
        return Ending(Cause[draw.name]) if draw else self.verdict

    @property
    def can_take_back(self) -> bool:
        """The person has moved."""
        return len(self.moves) > (self.turn == self.setup.side)

    def is_clock_running(self) -> bool:
        """From the person's first move on."""
        return self.setup.seconds is not None and self.can_take_back and not self.advice and not self.ending()

    def seconds_left(self, side: chess.Color) -> float | None:
        if self.setup.seconds is None:
            return None
        own = self.clocks[-2::-2] if side == self.turn else self.clocks[::-2]
        return max((own[0] if own else self.setup.seconds) - self.spent * (side == self.turn), 0)

    def let_pass(self, seconds: float) -> None:
        if self.is_clock_running():
            self.spent += seconds
            if self.seconds_left(self.turn) == 0:
                can_mate = not self.board().has_insufficient_material(not self.turn)
                self.verdict = Ending(Cause.TIME, (not self.turn) if can_mate else None)

    def play(self, text: str) -> None:
        board = self.board()
        try:
            move = board.parse_uci(text)
        except ValueError:
            move = chess.Move.null()
        if not move or self.ending():
            raise InputError(f"{quoted(text)} cannot be played now")
        if (left := self.seconds_left(board.turn)) is not None:
            self.clocks.append(left + self.setup.increment)
        self.moves.append(board.uci(move, chess960=True))
        self.spent, self.is_coached = 0, False

    def take_back(self) -> None:
        """To before the person's last move. That opens an ended game again."""
        if not self.can_take_back:
            raise InputError("there is no move of yours to take back")
        kept = len(self.moves) - 1 - (self.turn == self.setup.side)
        del self.moves[kept:], self.clocks[kept:]
        self.spent, self.verdict, self.advice = 0, None, ""
