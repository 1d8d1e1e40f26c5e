"""Games between people with their ratings, from PGN or from a table."""

import csv
import re
import zlib
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

import chess

from chess_core.notation import Source
from chess_core.notation.pgn import main_line_of
from plywood_base.errors import InputError
from plywood_base.terminal import ProgressBar, inform

COLUMNS = ("white_rating", "black_rating", "moves")
DELIMITERS = ",;\t"
RATING, RATINGS = re.compile(r"(\d{3,4})(?:\.0*)?"), range(100, 4000)
MOST_GAMES = 300_000  # More add next to nothing.
HELD_OUT_ONE_IN = 10


class RatedGame(NamedTuple):
    ratings: tuple[int, int]  # White's and Black's, or 0.
    moves: str  # In SAN.

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.moves.encode()) % HELD_OUT_ONE_IN == 0

    def plies(self, most: int | None = None) -> Iterator[tuple[chess.Board, chess.Move]]:
        """The board changes after it is yielded. A move that cannot be played ends the game."""
        board = chess.Board()
        for san in self.moves.split()[:most]:
            try:
                move = board.parse_san(san)
            except ValueError:
                return
            yield board, move
            board.push(move)


def _rating(text: str) -> int:
    found = RATING.fullmatch(text.strip())
    return int(found[1]) if found and int(found[1]) in RATINGS else 0


def _game(white: str, black: str, moves: list[str]) -> RatedGame:
    return RatedGame((_rating(white), _rating(black)), " ".join(moves))


def _games_in(path: Path) -> Iterator[RatedGame]:
    source = Source(path)
    if source.is_pgn:
        for text in source.games():
            if text.tags.get("FEN", chess.STARTING_FEN) == chess.STARTING_FEN and not text.fault:
                yield _game(text.tags.get("WhiteElo", ""), text.tags.get("BlackElo", ""), text.main_line)
        return
    try:
        lines = (line for _, line in source.lines)
        header = next(lines, "").lower()
        delimiter = max(DELIMITERS, key=header.count)
        names = [name.strip(' "') for name in header.split(delimiter)]
        table = csv.DictReader(lines, names, restval="", delimiter=delimiter, skipinitialspace=True)
        if not set(COLUMNS) <= set(names):
            raise InputError(f"{path} is neither PGN nor a CSV file with the columns {', '.join(COLUMNS)}")
        for white, black, moves in ((row[name] for name in COLUMNS) for row in table):
            yield _game(white, black, main_line_of(moves))
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from None


def read_games(paths: list[Path], rated: bool) -> list[RatedGame]:
    """Those from the usual start, each once."""
    games, unusable = dict[RatedGame, None](), 0
    with ProgressBar("Games", None) as bar:
        for game in takewhile(lambda _: len(games) < MOST_GAMES, chain(*map(_games_in, paths))):
            if game.moves and (all(game.ratings) or not rated):
                games[game] = None
            else:
                unusable += 1
            bar.update(len(games))
    if unusable:
        inform(f"Games passed over, as they lack moves{' or a rating as a plain number' * rated}: {unusable:,}")
    if len(games) == MOST_GAMES:
        inform(f"Only the first {MOST_GAMES:,} games are used.")
    if len({game.is_held_out for game in games}) < 2:
        kind = "games from the usual start" + " with WhiteElo and BlackElo" * rated
        raise InputError(f"there are {len(games)} {kind}, which is too few to hold some out")
    return list(games)
