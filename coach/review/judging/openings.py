"""A game's opening, by the catalogue of Open Chess Naming."""

from dataclasses import dataclass
from functools import cache

import chess
import chess.pgn
from ocn import Catalog


@dataclass(frozen=True)
class Opening:
    name: str
    eco: str  # A code, or a range of them.
    plies: int  # That the game stayed in the catalogue.


@cache
def _catalogue() -> tuple[Catalog, frozenset[tuple[str, ...]]]:
    """With all that leads to its lines, since not every position on the way has a name."""
    catalogue = Catalog.load()
    lines = (row.moves_uci for row in catalogue)
    return catalogue, frozenset(line[:plies] for line in lines for plies in range(1, len(line) + 1))


def opening_of(game: chess.pgn.Game) -> Opening | None:
    board, (catalogue, beginnings) = game.board(), _catalogue()
    if board != chess.Board():
        return None
    longest, named, line, plies = max(map(len, beginnings)), None, tuple[str, ...](), 0
    for move in list(game.mainline_moves())[:longest]:
        if not move:
            break
        board.push(move)
        rows = catalogue.by_fen(board.fen())
        named, line = (rows[0], rows[0].moves_uci) if rows else (named, (*line, move.uci()))
        plies = len(board.move_stack) if line in beginnings else plies
    if named is None:
        return None
    codes = sorted(named.eco)
    return Opening(named.canonical_name, "-".join(dict.fromkeys(codes[:1] + codes[-1:])), plies)
