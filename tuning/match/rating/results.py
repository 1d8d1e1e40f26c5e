"""Who scored what against whom, in PGN files and match folders."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chess_core.notation import GameText, split_games
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import file_fingerprint, fingerprint
from plywood_base.terminal import ProgressBar, warn
from tuning.match.game.record import POINTS
from tuning.match.ledger import PGN_FILE
from tuning.match.scores.ratings import Matrix, enter_games

MOST_PLAYERS = 3000


class Results(NamedTuple):
    """By player and opponent."""

    names: list[str]
    wins: Matrix
    draws: Matrix
    white_games: Matrix
    white_points: Matrix

    @property
    def games(self) -> Matrix:
        return self.wins + self.wins.T + self.draws

    def among(self, players: list[int]) -> "Results":
        cells = np.ix_(players, players)
        return Results([self.names[at] for at in players], *(matrix[cells] for matrix in self[1:]))


def plain_name(name: str) -> str:
    return " ".join(name.split())


def _pgn_of(path: Path) -> Path:
    if path.is_dir() and not (path / PGN_FILE).is_file():
        raise InputError(f"{path} is no match's folder: it has no {PGN_FILE}")
    return path / PGN_FILE if path.is_dir() else path


def _distinct_games(paths: list[Path], aliases: Mapping[str, str]) -> Iterator[tuple[GameText, list[str]]]:
    """With their players. A game is a repeat if the same two have played the same moves, to the same result."""
    seen, files, repeats, unused = set[str](), dict[str, Path](), 0, set(aliases)
    for path in map(_pgn_of, paths):
        content = file_fingerprint(path) if path.is_file() else str(path)
        if content in files:
            warn(f"{path} is the same as {files[content]}, and its games count once")
            continue
        files[content] = path
        for text in split_games(path):
            written = [plain_name(text.tags.get(side, "")) for side in ("White", "Black")]
            unused.difference_update(written)
            names, play = [aliases.get(name, name) for name in written], text.play
            key = fingerprint([*names, text.result, play])
            if play and key in seen:
                repeats += 1
                continue
            seen.add(key)
            yield text, names
    for name in unused:
        raise InputError(f"--alias: no player is called {quoted(name)}")
    if repeats:
        warn(f"{repeats:,} games repeat earlier ones move for move, and count once")


def read_results(paths: list[Path], aliases: Mapping[str, str]) -> Results:
    counts, numbers, unusable = Counter[tuple[int, int, float]](), dict[str, int](), list[str]()
    with ProgressBar("Games", None) as bar:
        for count, (text, names) in enumerate(_distinct_games(paths, aliases), 1):
            if text.result not in POINTS or {"", "?"} & set(names) or names[0] == names[1]:
                unusable.append(f"{text.path}:{text.numbers[0]}")
                continue
            white, black = (numbers.setdefault(name, len(numbers)) for name in names)
            if len(numbers) > MOST_PLAYERS:
                raise InputError(f"the games have more than {MOST_PLAYERS} players")
            counts[white, black, POINTS[text.result]] += 1
            bar.update(count)
    if unusable:
        warn(f"passed over {len(unusable)} games that lack a result or two players, the first at {unusable[0]}")
    if not counts:
        raise InputError("there is no finished game between two named players")
    results = Results(list(numbers), *np.zeros((4, len(numbers), len(numbers))))
    for (white, black, points), count in counts.items():
        enter_games(results.wins, results.draws, white, black, points, count)
        results.white_games[white, black] += count
        results.white_points[white, black] += count * points
    return results
