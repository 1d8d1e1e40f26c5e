"""`plywood-lab rate`: a rating list from anybody's games."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from chess_core.notation import GameText, split_games
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import file_fingerprint, fingerprint
from plywood_base.terminal import ProgressBar, warn
from tuning.match.game.record import POINTS
from tuning.match.scores.ratings import Matrix, enter_games, fit, groups
from tuning.match.scores.statistics import Z_95

MOST_PLAYERS, MOST_IN_CROSS_TABLE, NAMES_SHOWN = 3000, 20, 10


def parse_anchor(text: str) -> tuple[str, float]:
    name, _, rating = text.rpartition("=")
    try:
        if name and abs(float(rating)) < 1e6:
            return " ".join(name.split()), float(rating)
    except ValueError:
        pass
    raise InputError(f"--anchor takes NAME=ELO, not {quoted(text)}")


def _distinct_games(paths: list[Path]) -> Iterator[tuple[GameText, list[str]]]:
    """With their players. A game is a repeat if the same two have played the same moves, to the same result."""
    seen, files, repeats = set[str](), dict[str, Path](), 0
    for path in paths:
        content = file_fingerprint(path) if path.is_file() else str(path)
        if content in files:
            warn(f"{path} is the same as {files[content]}, and its games count once")
            continue
        files[content] = path
        for text in split_games(path):
            names = [" ".join(text.tags.get(side, "").split()) for side in ("White", "Black")]
            play = text.play
            key = fingerprint([*names, text.result, play])
            if play and key in seen:
                repeats += 1
                continue
            seen.add(key)
            yield text, names
    if repeats:
        warn(f"{repeats:,} games repeat earlier ones move for move, and count once")


def _read_results(paths: list[Path]) -> tuple[list[str], Matrix, Matrix]:
    """Names, and the wins and draws of each against each."""
    results, numbers, unusable = Counter[tuple[int, int, float]](), dict[str, int](), list[str]()
    with ProgressBar("Games", None) as bar:
        for count, (text, names) in enumerate(_distinct_games(paths), 1):
            if text.result not in POINTS or {"", "?"} & set(names) or names[0] == names[1]:
                unusable.append(f"{text.path}:{text.numbers[0]}")
                continue
            white, black = (numbers.setdefault(name, len(numbers)) for name in names)
            if len(numbers) > MOST_PLAYERS:
                raise InputError(f"the games have more than {MOST_PLAYERS} players")
            results[white, black, POINTS[text.result]] += 1
            bar.update(count)
    if unusable:
        warn(f"passed over {len(unusable)} games that lack a result or two players, the first at {unusable[0]}")
    if not results:
        raise InputError("there is no finished game between two named players")
    wins, draws = np.zeros((2, len(numbers), len(numbers)))
    for (white, black, points), count in results.items():
        enter_games(wins, draws, white, black, points, count)
    return list(numbers), wins, draws


def _group_lines(names: list[str], wins: Matrix, draws: Matrix, anchors: dict[str, float]) -> Iterator[str]:
    anchored = [name for name in names if name in anchors]
    if len(anchored) > 1:
        raise InputError(f"{quoted(anchored[0])} and {quoted(anchored[1])} are linked by games: anchor only one")
    fitted, anchor = fit(wins, draws), names.index(anchored[0]) if anchored else None
    ratings = fitted.ratings if anchor is None else fitted.ratings - fitted.ratings[anchor] + anchors[anchored[0]]
    errors, games, points = Z_95 * fitted.error_from(anchor), wins + wins.T + draws, wins + draws / 2
    order, width = np.argsort(-ratings.round(3), kind="stable").tolist(), max(*map(len, names), len("player"))
    against = "the mean, which is 0" if anchor is None else anchored[0]
    yield f"{'':5}{'player':{width}}  rating   95%   games  points   score   draws    (against {against})"
    for place, at in enumerate(order, 1):
        played, made = games[at].sum(), points[at].sum()
        yield (
            f"{place:4} {names[at]:{width}}  {ratings[at]:z6.0f} {'' if at == anchor else f'±{errors[at]:.0f}':>5}"
            f" {played:7.0f} {made:7.1f} {made / played:7.1%} {draws[at].sum() / played:7.1%}"
        )
    top = order[:MOST_IN_CROSS_TABLE]
    cells = [[f"{points[a, b]:.10g}/{games[a, b]:.0f}" if games[a, b] else "-" for b in top] for a in top]
    column = 2 + max(len(cell) for row in cells for cell in row)
    yield ""
    yield f"{'':5}{'':{width}}" + "".join(f"{place:{column}}" for place in range(1, len(top) + 1))
    for place, (at, row) in enumerate(zip(top, cells, strict=True), 1):
        yield f"{place:4} {names[at]:{width}}" + "".join(f"{cell:>{column}}" for cell in row)


def rating_list(paths: list[Path], anchors: dict[str, float]) -> list[str]:
    names, wins, draws = _read_results(paths)
    for name in anchors.keys() - set(names):
        raise InputError(f"no player is called {quoted(name)}; there are {quoted(', '.join(names), 300)}")
    linked, lines = groups(wins + wins.T + draws), []
    if len(linked) > 1:
        lines.append(f"The players form {len(linked)} groups that never met. Ratings compare only within a group.")
    for number, group in enumerate(linked, 1):
        members, among = [names[at] for at in group], np.ix_(group, group)
        if len(linked) > 1:
            lines += ["", f"Group {number}: {'; '.join(members[:NAMES_SHOWN])}{'; ...' * (len(group) > NAMES_SHOWN)}"]
        lines += _group_lines(members, wins[among], draws[among], anchors)
    return lines
