"""Rating lists as text, for a spreadsheet, and as a page."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from plywood_base.files import write_atomically
from plywood_base.pages import write_page
from tuning.match.rating.pools import Pool

NAMES_SHOWN = 10
FORMULA_STARTS = ("=", "+", "-", "@")


def _pool_lines(pool: Pool) -> Iterator[str]:
    width = max(len("player"), *(len(row.name) for row in pool.rows))
    yield f"{'':5}{'player':{width}}  rating   95%   games  points   score   draws    (against {pool.against})"
    for place, row in enumerate(pool.rows, 1):
        margin = "" if row.margin is None else f"±{row.margin:.0f}"
        shares = f"{row.points / row.games:7.1%} {row.draws / row.games:7.1%}"
        totals = f"{row.games:7.0f} {row.points:7.1f}"
        yield f"{place:4} {row.name:{width}}  {row.rating:z6.0f} {margin:>5} {totals} {shares}"
    yield f"White's advantage: {pool.advantage:+z.0f} Elo"
    column = 2 + max(len(cell) for cells in pool.cross_table for cell in cells)
    yield ""
    yield f"{'':5}{'':{width}}" + "".join(f"{place:{column}}" for place in range(1, len(pool.cross_table) + 1))
    for place, (row, cells) in enumerate(zip(pool.rows, pool.cross_table, strict=False), 1):
        yield f"{place:4} {row.name:{width}}" + "".join(f"{cell:>{column}}" for cell in cells)


def list_lines(pools: list[Pool]) -> list[str]:
    if len(pools) == 1:
        return list(_pool_lines(pools[0]))
    lines = [f"The players form {len(pools)} groups that never met. Ratings compare only within a group."]
    for number, pool in enumerate(pools, 1):
        members = "; ".join(row.name for row in pool.rows[:NAMES_SHOWN]) + "; ..." * (len(pool.rows) > NAMES_SHOWN)
        lines += ["", f"Group {number}: {members}", *_pool_lines(pool)]
    return lines


def _as_csv(pools: list[Pool]) -> str:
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


def write_list(path: Path, pools: list[Pool]) -> None:
    if path.suffix.lower() == ".csv":
        write_atomically(path, _as_csv(pools).encode("utf-8-sig"))  # Excel needs the mark to read accents.
    else:
        write_page(path, "tuning.match.rating", "list.html", pools=pools)
