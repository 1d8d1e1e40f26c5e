"""A game's opening, by the name that Lichess gives to the last named position of the game.

The names come with the catalogue of Open Chess Naming, in its cross-reference to Lichess. The catalogue's own names are
not used: it files a position under every move order that reaches it, so main lines would get the names of freaks.
"""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import islice, takewhile

import chess
import chess.pgn
from ocn import Catalog

Moves = tuple[str, ...]  # In UCI, from the start position.


@dataclass(frozen=True)
class NamedOpening:
    name: str  # As in "French Defense: Exchange Variation".
    eco: str
    plies: int  # That the game stayed in the catalogue's lines.

    @property
    def family(self) -> str:
        """As in "French Defense"."""
        return self.name.partition(":")[0].partition(",")[0]


class _Book:
    def __init__(self) -> None:
        self._catalogue = Catalog.load()
        lines = [row.moves_uci for row in self._catalogue]
        self.beginnings = {line[:plies] for line in lines for plies in range(1, len(line) + 1)}
        self.longest = max(map(len, lines))
        cross_reference = (files("ocn") / "data" / "ocn-1.lichess-xref.tsv").read_text(encoding="utf-8")
        self._names: dict[Moves, tuple[str, str]] = {}
        for row in csv.DictReader(cross_reference.splitlines(), delimiter="\t"):
            if plies := int(row["matched_plies"]):
                line = self._catalogue.by_slug(row["ocn1"]).moves_uci
                self._names[line[:plies]] = row["lichess_name"], row["lichess_eco"]

    def lines_to(self, board: chess.Board) -> list[Moves]:
        """The catalogue's move orders that end in this position."""
        return [row.moves_uci for row in self._catalogue.by_fen(board.fen())]

    def name_and_code(self, lines: list[Moves]) -> tuple[str, str] | None:
        return next((self._names[line] for line in lines if line in self._names), None)


@cache
def _book() -> _Book:
    return _Book()


def opening_of(game: chess.pgn.Game) -> NamedOpening | None:
    board, book = game.board(), _book()
    if board != chess.Board():
        return None
    named, known_plies = None, 0
    lines: list[Moves] = [()]  # The catalogue's move orders that lead to the board.
    for move in islice(takewhile(bool, game.mainline_moves()), book.longest):
        board.push(move)
        continued = [(*line, move.uci()) for line in lines]
        lines = list(dict.fromkeys(line for line in continued + book.lines_to(board) if line in book.beginnings))
        if lines:
            known_plies = len(board.move_stack)
        named = book.name_and_code(lines) or named
    return NamedOpening(*named, known_plies) if named else None
