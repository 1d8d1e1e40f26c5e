"""A game's state and its rules. It knows no engine and no wall clock."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated

import chess
from pydantic import Field

from chess_core.boards import parse_fen
from chess_core.facts.mating import outcome_on_time
from chess_core.facts.outcome import Outcome, outcome_of
from plywood_base.errors import InputError, quoted
from uci_engine.options import ELO

LONGEST_CLOCK = 24 * 3600
GAME_NAME = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}-[0-9]{6}(?:-[0-9]+)?$"  # A date, a time, and perhaps a number.


class Style(StrEnum):
    """Built-in weights."""

    DEFAULT = auto()
    ATTACKER = auto()
    SOLID = auto()
    MATERIALIST = auto()


@dataclass(frozen=True)
class Setup:
    side: chess.Color = chess.WHITE  # The person's.
    level: Annotated[int, Field(ge=ELO.minimum, le=ELO.maximum)] = 1200
    style: Style = Style.DEFAULT
    seconds: Annotated[float, Field(gt=0, le=LONGEST_CLOCK)] | None = None
    increment: Annotated[float, Field(ge=0, le=LONGEST_CLOCK)] = 0
    fen: str = chess.STARTING_FEN
    has_coach: bool = True

    def check(self) -> None:
        """That a new game can start so."""
        if self.increment and self.seconds is None:
            raise InputError("an increment needs a clock: give the minutes too")
        if self.increment % 1 or (self.seconds or 0) % 1:
            raise InputError("a clock takes whole seconds")
        if outcome_of(start_position(self.fen)):
            raise InputError("the game is already over in that position")


def start_position(fen: str) -> chess.Board:
    try:
        chess.Board(fen, chess960=True)
    except ValueError:
        raise InputError(f"that is no position in FEN. One looks like this: {chess.STARTING_FEN}") from None
    return parse_fen(fen)


@dataclass
class CasualGame:
    name: Annotated[str, Field(pattern=GAME_NAME)]  # Of its file.
    date: str
    setup: Setup
    moves: list[str] = field(default_factory=list)  # In UCI, with castling as king takes rook.
    clocks: list[float] = field(default_factory=list)  # The mover's seconds after each move, if there is a clock.
    spent: float = 0  # On the move that is due.
    decision: Outcome | None = None  # An end that the board does not show.
    is_coached: bool = False  # The coach has no more to say of the last move.

    def board(self) -> chess.Board:
        board = parse_fen(self.setup.fen)
        for move in self.moves:
            board.push_uci(move)
        return board

    def outcome(self) -> Outcome | None:
        return outcome_of(self.board()) or self.decision

    @property
    def turn(self) -> chess.Color:
        first = parse_fen(self.setup.fen).turn
        return not first if len(self.moves) % 2 else first

    @property
    def is_persons_turn(self) -> bool:
        return self.turn == self.setup.side

    @property
    def plies_before_own_move(self) -> int | None:
        """Those that were played before the person's last move. None until the person has moved."""
        plies = len(self.moves) - (2 if self.is_persons_turn else 1)
        return plies if plies >= 0 else None

    @property
    def awaits_coach(self) -> bool:
        has_just_moved = bool(self.moves) and not self.is_persons_turn
        return self.setup.has_coach and has_just_moved and not self.is_coached and not self.decision

    def is_clock_running(self) -> bool:
        """From the person's first move on, and not while the coach has the word."""
        has_started = self.setup.seconds is not None and self.plies_before_own_move is not None
        return has_started and not self.awaits_coach and not self.outcome()

    def seconds_left(self, side: chess.Color) -> float | None:
        if self.setup.seconds is None:
            return None
        plies_ago, spent = (2, self.spent) if side == self.turn else (1, 0)
        after_last_move = self.clocks[-plies_ago] if len(self.clocks) >= plies_ago else self.setup.seconds
        return max(after_last_move - spent, 0)

    def let_pass(self, seconds: float) -> None:
        if self.is_clock_running():
            self.spent += seconds
            if self.seconds_left(self.turn) == 0:
                self.decision = outcome_on_time(self.board())

    def play(self, text: str) -> None:
        board = self.board()
        try:
            move = board.parse_uci(text)
        except ValueError:
            move = chess.Move.null()
        if not move or self.outcome():
            raise InputError(f"{quoted(text)} cannot be played now")
        if (left := self.seconds_left(board.turn)) is not None:
            self.clocks.append(left + self.setup.increment)
        self.moves.append(board.uci(move, chess960=True))
        self.spent, self.is_coached = 0, False

    def take_back(self) -> None:
        """To before the person's last move, with the clocks as they were then."""
        kept = self.plies_before_own_move
        if kept is None:
            raise InputError("there is no move of yours to take back")
        del self.moves[kept:], self.clocks[kept:]
        self.spent, self.decision = 0, None
