"""How often people of each rating play each first move."""

from collections import Counter, defaultdict
from typing import Any

import chess
import chess.polyglot
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import encode_move
from tuning.people.games import RatedGame
from uci_engine.people.model import BOOK_ENTRY, BOOK_PLIES, BOOK_RATINGS, FEWEST_BOOK_GAMES

FEWEST_FOR_A_MOVE = 2
BookGame = tuple[tuple[int, int], list[str]]  # Each side's place in BOOK_RATINGS, and the first moves.


def _grow(board: chess.Board, games: list[BookGame], counts: dict[tuple[int, int], Counter[int]]) -> None:
    """All these games have reached the board."""
    ply, by_move = board.ply(), defaultdict[str, list[BookGame]](list)
    for game in games:
        if len(game[1]) > ply:
            by_move[game[1][ply]].append(game)
    key = chess.polyglot.zobrist_hash(board)
    for san, following in by_move.items():
        try:
            move = board.parse_san(san)
        except ValueError:
            continue
        counts[key, encode_move(board, move)].update(bands[ply % 2] for bands, _ in following)
        if len(following) >= FEWEST_BOOK_GAMES:
            board.push(move)
            _grow(board, following, counts)
            board.pop()


def make_book(games: list[RatedGame]) -> NDArray[Any]:
    bands = np.abs(np.array([game.ratings for game in games])[..., None] - BOOK_RATINGS).argmin(axis=-1).tolist()
    openings = [
        (pair, game.moves.split(maxsplit=BOOK_PLIES)[:BOOK_PLIES]) for pair, game in zip(bands, games, strict=True)
    ]
    counts = defaultdict[tuple[int, int], Counter[int]](Counter)
    _grow(chess.Board(), openings, counts)
    kept = sorted(entry for entry, by_band in counts.items() if by_band.total() >= FEWEST_FOR_A_MOVE)
    return np.array(
        [(*entry, [counts[entry][band] for band in range(len(BOOK_RATINGS))]) for entry in kept], BOOK_ENTRY
    )
