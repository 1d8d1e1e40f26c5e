"""The commands that make positions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tuning.cli import shared
from tuning.runs.workers import Site


def selfplay(
    out: shared.Out,
    games: Annotated[int, Option(min=1)] = 10_000,
    nodes: Annotated[int, Option(min=1, help="The iteration that passes this many nodes is the last.")] = 5000,
    weights: shared.Start = "default",
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Write labelled quiet positions from Plywood's games against itself."""
    from tuning.data.selfplay import run_selfplay
    from uci_engine.settings import load_checked_weights

    positions = run_selfplay(out, load_checked_weights(weights), games, nodes, seed, Site(concurrency, scheduler))
    print(f"{positions:,} positions in {out}")


def extract(
    files: Annotated[list[Path], Argument(help="PGN files.")],
    out: shared.Out,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Write labelled quiet positions from PGN games."""
    from tuning.data.extract import run_extract

    print(f"{run_extract(files, out, Site(concurrency, scheduler)):,} positions in {out}")


def openings(
    out: Annotated[Path, Option(metavar="FILE", help="The EPD file to write.")],
    count: Annotated[int, Option(min=1)] = 2500,
    weights: shared.Start = "default",
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Generate a book of balanced openings."""
    from tuning.data.book import run_book
    from uci_engine.settings import load_checked_weights

    run_book(out, count, load_checked_weights(weights), seed, Site(concurrency, scheduler))
