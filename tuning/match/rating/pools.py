"""The rating lists of players who are linked by games."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from plywood_base.errors import InputError, quoted
from tuning.match.rating.results import Results, plain_name
from tuning.match.scores.ratings import Colours, fit, groups
from tuning.match.scores.statistics import Z_95

MOST_IN_CROSS_TABLE = 20
LARGEST_RATING = 1e6


class RatingRow(NamedTuple):
    name: str
    rating: float
    margin: float | None  # Of the 95% interval. An anchor has none.
    games: float
    points: float
    draws: float


class RatingList(NamedTuple):
    rows: list[RatingRow]
    cross_table: list[list[str]]
    against: str
    advantage: float


def parse_anchor(text: str) -> tuple[str, float]:
    name, _, rating = text.rpartition("=")
    try:
        if name and abs(float(rating)) < LARGEST_RATING:
            return plain_name(name), float(rating)
    except ValueError:
        pass
    raise InputError(f"--anchor takes NAME=ELO, not {quoted(text)}")


def parse_aliases(texts: list[str]) -> dict[str, str]:
    aliases = {}
    for text in texts:
        rest, _, new = text[1:].partition("=")  # A name may start with the sign.
        if not new.strip():
            raise InputError(f"--alias takes OLD=NEW, not {quoted(text)}")
        aliases[plain_name(text[0] + rest)] = plain_name(new)
    for name in aliases.keys() & set(aliases.values()):
        raise InputError(f"--alias: {quoted(name)} is both an old name and a new one")
    return aliases


def _pool(results: Results, anchors: Mapping[str, float], fewest_games: int) -> RatingList:
    names, games, points = results.names, results.games, results.wins + results.draws / 2
    fitted = fit(results.wins, results.draws, Colours(results.white_games, results.white_points.sum()))
    fixed = {names.index(name): rating for name, rating in anchors.items() if name in names}
    fitted = fitted.anchored(fixed) if fixed else fitted
    order = np.argsort(-fitted.ratings.round(3), kind="stable").tolist()
    order, margins = [at for at in order if games[at].sum() >= fewest_games], Z_95 * fitted.errors
    rows = []
    for at in order:
        totals = (float(matrix[at].sum()) for matrix in (games, points, results.draws))
        rows.append(
            RatingRow(names[at], float(fitted.ratings[at]), None if at in fixed else float(margins[at]), *totals)
        )
    top = order[:MOST_IN_CROSS_TABLE]
    cells = [[f"{points[a, b]:.10g}/{games[a, b]:.0f}" if games[a, b] else "-" for b in top] for a in top]
    return RatingList(rows, cells, " and ".join(names[at] for at in fixed) or "the mean, which is 0", fitted.advantage)


def rate_pools(results: Results, anchors: Mapping[str, float], fewest_games: int) -> list[RatingList]:
    """A player with fewer games is not listed, but those games count for the others."""
    for name in anchors.keys() - set(results.names):
        raise InputError(f"no player is called {quoted(name)}; there are {quoted(', '.join(results.names), 300)}")
    pools = [_pool(results.among(group), anchors, fewest_games) for group in groups(results.games)]
    if not any(pool.rows for pool in pools):
        raise InputError(f"no player has {fewest_games} games")
    return [pool for pool in pools if pool.rows]
