"""Ending a game early, once both players agree on its result, or tablebases know it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import chess

from chess_core.facts.outcome import Outcome, Termination
from tuning.runs.settings import Added, Unchecked

if TYPE_CHECKING:
    from uci_engine.knowledge.tablebases import Tablebases


class Dialect(StrEnum):
    """Another referee. Each counts moves in its own way."""

    FASTCHESS = "fastchess"
    CUTECHESS = "cutechess"


@dataclass(frozen=True)
class DrawRule:
    """From move `after_move`: both scores within `score` centipawns of zero for `moves` moves."""

    after_move: int
    moves: int
    score: int
    quiet: bool = False  # A capture or a pawn move starts the count again, as its first.
    dialect: Dialect | None = None

    def applies(self, board: chess.Board) -> bool:
        """To the move on this board. The others wait for that move's end, and Cute Chess ignores a FEN's number."""
        if self.dialect is None:
            return board.fullmove_number >= self.after_move
        plies_before = len(board.move_stack) if self.dialect == Dialect.CUTECHESS else board.ply()
        return plies_before + 1 >= 2 * self.after_move

    def settings(self) -> dict[str, object]:
        return vars(self) | {"quiet": Added(self.quiet, absence=False)}


@dataclass(frozen=True)
class ResignRule:
    """Both scores favour the same side by `score` centipawns or more for `moves` moves."""

    moves: int
    score: int
    one_sided: bool = False  # The loser's own score is enough.
    on_own_move: bool = False  # The game ends only after a move of the loser, as with the other referees.

    def settings(self) -> dict[str, object]:
        return vars(self) | {
            "one_sided": Added(self.one_sided, absence=False),
            "on_own_move": Unchecked(self.on_own_move),
        }


# For tuning games, where the number of games matters more than how each one ends.
QUICK_DRAW = DrawRule(after_move=34, moves=6, score=10)
QUICK_RESIGN = ResignRule(moves=3, score=700)


class Adjudicator:
    def __init__(self, draw: DrawRule | None, resign: ResignRule | None) -> None:
        self._draw, self._resign = draw, resign
        self._level_plies = 0
        self._losing_plies = dict.fromkeys(chess.COLORS, 0)

    def note(self, score: int | None, board: chess.Board, move: chess.Move) -> Outcome | None:
        """Take the score, from White's side, of a move on this board. Returns the outcome if the game is decided."""
        if self._resign and (outcome := self._resignation(self._resign, score, board.turn)):
            return outcome
        if self._draw:
            is_level = score is not None and abs(score) <= self._draw.score
            if self._draw.quiet and board.is_zeroing(move):
                self._level_plies = 0
            self._level_plies = self._level_plies + 1 if is_level else 0
            if self._level_plies >= 2 * self._draw.moves and self._draw.applies(board):
                return Outcome(Termination.ADJUDICATION)
        return None

    def _resignation(self, rule: ResignRule, score: int | None, mover: chess.Color) -> Outcome | None:
        sides = [mover] if rule.one_sided else chess.COLORS
        for side in sides:
            sign = 1 if side == chess.WHITE else -1
            is_losing = score is not None and sign * score <= -rule.score
            self._losing_plies[side] = self._losing_plies[side] + 1 if is_losing else 0
            may_resign = side == mover or not rule.on_own_move
            if may_resign and self._losing_plies[side] >= len(sides) * rule.moves:
                return Outcome(Termination.ADJUDICATION, not side)
        return None


@cache
def open_tablebases(folders: str) -> "Tablebases":
    from uci_engine.knowledge.tablebases import Tablebases  # Late, as it brings Numba.

    return Tablebases(folders, "--tb")


def outcome_by_tables(board: chess.Board, folders: str) -> Outcome | None:
    lead = open_tablebases(folders).certain_result(board)
    if lead is None:
        return None
    if lead == 0:
        return Outcome(Termination.TABLEBASE)
    return Outcome(Termination.TABLEBASE, board.turn if lead > 0 else not board.turn)
