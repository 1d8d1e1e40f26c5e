"""Rating lists as text, for a spreadsheet, and as a page."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from plywood_base.files import write_atomically
from plywood_base.listings import Listing
from plywood_base.pages import write_page
from tuning.match.rating.pools import RatingList

NAMES_SHOWN = 10
FORMULA_STARTS = ("=", "+", "-", "@")


def _pool_lines(pool: RatingList) -> Iterator[str]:
    names, rows = [f"{place:4} {row.name}" for place, row in enumerate(pool.rows, 1)], []
    for name, row in zip(names, pool.rows, strict=True):
        rating = f"{row.rating:z.0f}", "" if row.margin is None else f"±{row.margin:.0f}"
        shares = f"{row.points / row.games:.1%}", f"{row.draws / row.games:.1%}"
        rows.append([name, *rating, f"{row.games:.0f}", f"{row.points:.1f}", *shares])
    header, *lines = Listing(
        "", ["     player", "rating", "95%", "games", "points", "score", "draws"], rows
    ).table_lines()
    yield from (f"{header}  (against {pool.against})", *lines, f"White's advantage: {pool.advantage:+z.0f} Elo", "")
    places = map(str, range(1, len(pool.cross_table) + 1))
    crossed = [[name, *cells] for name, cells in zip(names, pool.cross_table, strict=False)]
    yield from Listing("", ["", *places], crossed).table_lines()


def list_lines(pools: list[RatingList]) -> list[str]:
    if len(pools) == 1:
        return list(_pool_lines(pools[0]))
    lines = [f"The players form {len(pools)} groups that never met. Ratings compare only within a group."]
    for number, pool in enumerate(pools, 1):
        members = "; ".join(row.name for row in pool.rows[:NAMES_SHOWN])
        if len(pool.rows) > NAMES_SHOWN:
            members += "; ..."
        lines += ["", f"Group {number}: {members}", *_pool_lines(pool)]
    return lines


def _as_csv(pools: list[RatingList]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["group", "place", "player", "rating", "margin_95", "games", "points", "draws"])
    for number, pool in enumerate(pools, 1):
        for place, row in enumerate(pool.rows, 1):
            name = f"'{row.name}" if row.name.startswith(FORMULA_STARTS) else row.name
            margin = "" if row.margin is None else f"{row.margin:.1f}"
            totals = (f"{total:.10g}" for total in (row.games, row.points, row.draws))
            writer.writerow([number, place, name, f"{row.rating:z.1f}", margin, *totals])
    return text.getvalue()


def write_list(path: Path, pools: list[RatingList]) -> None:
    if path.suffix.lower() == ".csv":
        write_atomically(path, _as_csv(pools).encode("utf-8-sig"))  # Excel needs the mark to read accents.
    else:
        write_page(path, "tuning.match.rating", "list.html", pools=pools)
