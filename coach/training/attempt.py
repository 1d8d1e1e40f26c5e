"""One go at a drill: the player's moves, the replies, and how well it went."""

from collections.abc import Callable
from dataclasses import dataclass

import chess
from fsrs import Rating

from chess_core.boards import parse_fen
from coach.review.judging.judgement import Judgement
from coach.training.drills import Drill
from plywood_base.errors import InputError

JudgeMove = Callable[[chess.Board, chess.Move], Judgement]


@dataclass(frozen=True)
class Slip:
    """A move that was refused."""

    move: chess.Move
    judgement: Judgement
    is_from_the_game: bool


class DrillAttempt:
    def __init__(self, drill: Drill) -> None:
        self.drill, self.board = drill, parse_fen(drill.mistake.fen)
        self.slip: Slip | None = None  # The latest move, if it was one.
        self.is_hint_shown = self.has_had_hint = self.has_slipped = self.is_given_up = self.is_over = False

    @property
    def rest(self) -> list[chess.Move]:
        """Of the answer."""
        return self.drill.mistake.answer[len(self.board.move_stack) :]

    @property
    def is_own_way(self) -> bool:
        """The player has left the answer for a move that is as good."""
        return self.board.move_stack != self.drill.mistake.answer[: len(self.board.move_stack)]

    @property
    def rating(self) -> Rating | None:
        """None while it is open."""
        if self.has_slipped or self.is_given_up:
            return Rating.Again
        if not self.is_over:
            return None
        return Rating.Hard if self.has_had_hint else Rating.Good

    def _begin_step(self) -> None:
        if self.is_over:
            raise InputError("the drill is over")
        self.slip, self.is_hint_shown = None, False

    def play(self, move: chess.Move, judge: JudgeMove) -> None:
        self._begin_step()
        if move == self.rest[0]:
            self._follow_answer()
            return
        mistake, is_first = self.drill.mistake, not self.board.move_stack
        if not (is_first and move in mistake.good):
            judgement, is_from_the_game = judge(self.board.copy(), move), is_first and move == mistake.played
            if is_from_the_game or not judgement.is_accepted:
                self.slip, self.has_slipped = Slip(move, judgement, is_from_the_game), True
                return
        self.board.push(move)
        self.is_over = True

    def _follow_answer(self) -> None:
        for move in self.rest[:2]:
            self.board.push(move)
        self.is_over = not self.rest

    def hint(self) -> None:
        self._begin_step()
        self.is_hint_shown = self.has_had_hint = True

    def give_up(self) -> None:
        self._begin_step()
        for move in self.rest:
            self.board.push(move)
        self.is_given_up = self.is_over = True
