"""Games between people with their ratings, from PGN or from a table."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import chess

from chess_core.notation import GameText, Source
from chess_core.notation.pgn import all_games
from plywood_base.errors import InputError
from plywood_base.terminal import ProgressBar, inform, warn
from tuning.data.formats.drops import Drops

COLUMNS = ("white_rating", "black_rating", "moves")
TAGS_BY_COLUMN = {
    "white_rating": "WhiteElo",
    "black_rating": "BlackElo",
    "white_title": "WhiteTitle",
    "black_title": "BlackTitle",
}
DELIMITERS = ",;\t"
RATING, RATINGS = re.compile(r"(\d{3,4})(?:\.0*)?"), range(100, 4000)
MOST_GAMES = 300_000  # More add next to nothing.
HELD_OUT_ONE_IN = 10


@dataclass(frozen=True, slots=True)
class RatedGame:
    ratings: tuple[int, int]  # White's and Black's, or 0.
    moves: str  # In SAN or UCI.
    place: str = field(default="", compare=False)  # Its file and line.

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.moves.encode()) % HELD_OUT_ONE_IN == 0

    def plies(self, most: int | None = None) -> Iterator[tuple[chess.Board, chess.Move]]:
        """The board changes after it is yielded. A move that cannot be played ends the game, with a warning."""
        board = chess.Board()
        for san in self.moves.split()[:most]:
            try:
                move = board.parse_san(san)
            except ValueError as error:
                warn(f"{self.place}: {error}; the rest of that game is left out")
                return
            yield board, move
            board.push(move)


def _report(drops: Drops) -> None:
    if drops.total():
        inform(f"Games left out: {drops}")


def playable(games: list[RatedGame]) -> list[RatedGame]:
    """Those without an illegal move. To find out is slow, so it is left until the games are chosen."""
    kept, drops = [], Drops()
    with ProgressBar("Checking games", len(games)) as bar:
        for done, game in enumerate(games, 1):
            board = chess.Board()
            try:
                for san in game.moves.split():
                    board.push_san(san)
                kept.append(game)
            except ValueError as error:
                drops.name("with an illegal move", f"{game.place}: {error}")
            bar.update(done)
    _report(drops)
    return kept


def _rows(lines: Iterable[tuple[int, str]], delimiter: str, width: int) -> Iterator[tuple[int, str]]:
    """A cell in quotes may go on over lines. A whole row ends it, so that an unclosed quote swallows nothing."""
    start, row, is_open = 0, list[str](), False
    for number, line in lines:
        has_odd_quotes = line.count('"') % 2 == 1
        is_whole_row = not has_odd_quotes and line.count(delimiter) >= width - 1
        if is_open and not is_whole_row:
            row.append(line)
            is_open = not has_odd_quotes
            continue
        if row:
            yield start, " ".join(row)
        start, row, is_open = number, [line], has_odd_quotes
    if row:
        yield start, " ".join(row)


def _game_in_row(path: Path, number: int, row: str, names: list[str], delimiter: str) -> GameText:
    game = GameText(path, numbers=[number])
    try:
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        game.blame(number, "a quote is never closed" if row.count('"') % 2 else str(error))
        return game
    by_name = dict(zip(names, cells, strict=False))
    if moves := by_name.get("moves", "").strip():
        game, *others = [*all_games(path, [(number, moves)])] or [game]
        if others:
            game.blame(number, "it holds more than one game")
    if any(cells[len(names) :]):
        game.blame(number, f"it has {len(cells)} columns, not {len(names)}")
    game.tags |= {tag: by_name.get(column, "") for column, tag in TAGS_BY_COLUMN.items()}
    return game


def _games_in(path: Path) -> Iterator[GameText]:
    source = Source(path)
    if source.is_pgn:
        return all_games(path, source.lines)
    _, header = next(source.lines, (0, ""))
    delimiter = max(DELIMITERS, key=header.count)
    names = [name.strip(' "') for name in header.lower().split(delimiter)]
    if not set(COLUMNS) <= set(names):
        raise InputError(f"{path} is neither PGN nor a CSV file with the columns {', '.join(COLUMNS)}")
    rows = _rows(source.lines, delimiter, len(names))
    return (_game_in_row(path, number, row, names, delimiter) for number, row in rows)


def _rating(text: str) -> int:
    found = RATING.fullmatch(text.strip())
    return int(found[1]) if found and int(found[1]) in RATINGS else 0


def _rated_game(text: GameText) -> RatedGame:
    white, black = (_rating(text.tags.get(tag, "")) for tag in ("WhiteElo", "BlackElo"))
    return RatedGame((white, black), " ".join(text.main_line), f"{text.path}:{text.numbers[0]}")


def _objection(text: GameText, game: RatedGame, rated: bool) -> str | None:
    if not text.is_chess or text.tags.get("FEN", chess.STARTING_FEN) != chess.STARTING_FEN:
        return "not from the usual start"
    if not game.moves:
        return "without moves"
    if rated and any(text.tags.get(tag, "").strip().upper() == "BOT" for tag in ("WhiteTitle", "BlackTitle")):
        return "played by a bot"
    if rated and not all(game.ratings):
        return "without both ratings as plain numbers"
    return None


def read_games(paths: list[Path], rated: bool) -> list[RatedGame]:
    """Those from the usual start, each once. With `rated`, only those between two people with ratings."""
    games, drops = dict[RatedGame, None](), Drops()
    with ProgressBar("Games", None) as bar:
        for text in chain.from_iterable(map(_games_in, paths)):
            game = _rated_game(text)
            if text.fault and text.is_chess:
                drops.name("unreadable", text.fault)
            elif objection := _objection(text, game, rated):
                drops[objection] += 1
            elif game in games:
                drops["repeated"] += 1
            else:
                games[game] = None
            bar.update(len(games))
            if len(games) == MOST_GAMES:
                inform(f"Only the first {MOST_GAMES:,} games are used.")
                break
    _report(drops)
    if len({game.is_held_out for game in games}) < 2:
        kind = "games from the usual start with WhiteElo and BlackElo" if rated else "games from the usual start"
        raise InputError(f"there are {len(games)} {kind}, which is too few to hold some out")
    return list(games)
