"""Ending a game early, once both players agree on its result, or tablebases know it."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import chess

if TYPE_CHECKING:
    from uci_engine.knowledge.tablebases import Tablebases

DRAW, WHITE_WINS, BLACK_WINS = "1/2-1/2", "1-0", "0-1"


@dataclass(frozen=True)
class DrawRule:
    """From move `after_move`: both scores within `score` centipawns of zero for `moves` moves."""

    after_move: int
    moves: int
    score: int


@dataclass(frozen=True)
class ResignRule:
    """Both scores favour the same side by `score` centipawns or more for `moves` moves."""

    moves: int
    score: int


# For tuning games, where the number of games matters more than how each one ends.
QUICK_DRAW = DrawRule(after_move=34, moves=6, score=10)
QUICK_RESIGN = ResignRule(moves=3, score=700)


class Adjudicator:
    def __init__(self, draw: DrawRule | None, resign: ResignRule | None) -> None:
        self._draw, self._resign = draw, resign
        self._level_plies = self._white_plies = self._black_plies = 0

    def note(self, score: int | None, move_number: int) -> str | None:
        """Take one ply's score, from White's side. Returns the result if the game is decided."""
        if self._resign:
            self._white_plies = self._white_plies + 1 if score is not None and score >= self._resign.score else 0
            self._black_plies = self._black_plies + 1 if score is not None and score <= -self._resign.score else 0
            if max(self._white_plies, self._black_plies) >= 2 * self._resign.moves:
                return WHITE_WINS if self._white_plies else BLACK_WINS
        if self._draw:
            self._level_plies = self._level_plies + 1 if score is not None and abs(score) <= self._draw.score else 0
            if self._level_plies >= 2 * self._draw.moves and move_number >= self._draw.after_move:
                return DRAW
        return None


@cache
def open_tablebases(folders: str) -> "Tablebases":
    from uci_engine.knowledge.tablebases import Tablebases  # Late, as it brings Numba.

    return Tablebases(folders)


def result_by_tables(board: chess.Board, folders: str) -> str | None:
    lead = open_tablebases(folders).certain_result(board)
    if lead is None:
        return None
    return DRAW if lead == 0 else WHITE_WINS if (lead > 0) == board.turn else BLACK_WINS
