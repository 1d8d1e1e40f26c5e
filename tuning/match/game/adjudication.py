"""Ending a game early, once both players agree on its result, or tablebases know it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import chess

from tuning.runs.settings import Added

if TYPE_CHECKING:
    from uci_engine.knowledge.tablebases import Tablebases

DRAW, WHITE_WINS, BLACK_WINS = "1/2-1/2", "1-0", "0-1"


def loss_of(side: chess.Color) -> str:
    return BLACK_WINS if side == chess.WHITE else WHITE_WINS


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
        plies = 1 + (len(board.move_stack) if self.dialect == Dialect.CUTECHESS else board.ply())
        return plies >= 2 * self.after_move

    def settings(self) -> dict[str, object]:
        return vars(self) | {"quiet": Added(self.quiet, absence=False)}


@dataclass(frozen=True)
class ResignRule:
    """Both scores favour the same side by `score` centipawns or more for `moves` moves."""

    moves: int
    score: int
    one_sided: bool = False  # The loser's own score is enough.

    def settings(self) -> dict[str, object]:
        return vars(self) | {"one_sided": Added(self.one_sided, absence=False)}


# For tuning games, where the number of games matters more than how each one ends.
QUICK_DRAW = DrawRule(after_move=34, moves=6, score=10)
QUICK_RESIGN = ResignRule(moves=3, score=700)


class Adjudicator:
    def __init__(self, draw: DrawRule | None, resign: ResignRule | None) -> None:
        self._draw, self._resign = draw, resign
        self._level_plies = 0
        self._losing_plies = dict.fromkeys(chess.COLORS, 0)

    def note(self, score: int | None, board: chess.Board, move: chess.Move) -> str | None:
        """Take the score, from White's side, of a move on this board. Returns the result if the game is decided."""
        if self._resign and (result := self._resignation(self._resign, score, board.turn)):
            return result
        if self._draw:
            is_level = score is not None and abs(score) <= self._draw.score
            if self._draw.quiet and board.is_zeroing(move):
                self._level_plies = 0
            self._level_plies = self._level_plies + 1 if is_level else 0
            if self._level_plies >= 2 * self._draw.moves and self._draw.applies(board):
                return DRAW
        return None

    def _resignation(self, rule: ResignRule, score: int | None, mover: chess.Color) -> str | None:
        sides = [mover] if rule.one_sided else chess.COLORS
        for side in sides:
            is_losing = score is not None and (-score if side == chess.WHITE else score) >= rule.score
            self._losing_plies[side] = self._losing_plies[side] + 1 if is_losing else 0
            if self._losing_plies[side] >= len(sides) * rule.moves:
                return loss_of(side)
        return None


@cache
def open_tablebases(folders: str) -> "Tablebases":
    from uci_engine.knowledge.tablebases import Tablebases  # Late, as it brings Numba.

    return Tablebases(folders, "--tb")


def result_by_tables(board: chess.Board, folders: str) -> str | None:
    lead = open_tablebases(folders).certain_result(board)
    if lead is None:
        return None
    return DRAW if lead == 0 else WHITE_WINS if (lead > 0) == board.turn else BLACK_WINS
