"""The commands that make positions."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_app.commands.shared import Letters
from plywood_base.errors import InputError
from plywood_base.files import is_special
from plywood_base.terminal import positive
from tuning.cli import shared
from tuning.data.formats.conventions import Conventions, ExportFormat, Missing, PointOfView
from tuning.data.making.endings import EndingKind, run_endings
from tuning.match.engines.limits import Limits
from tuning.runs.workers import WorkerConfig


def selfplay(
    out: shared.Out,
    games: Annotated[int, Option(min=1)] = 10_000,
    nodes: Annotated[int, Option(min=1, help="The iteration that passes this many nodes is the last.")] = 5000,
    weights: shared.Start = "default",
    engine: Annotated[str | None, Option(help="Another engine, written as for match.")] = None,
    stall_timeout: shared.Stall = 60,
    allow_changed: shared.AllowChanged = False,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Write labelled quiet positions from the games of Plywood, or any UCI engine, against itself."""
    where = WorkerConfig(concurrency, scheduler)
    if engine and weights != "default":
        raise InputError("--weights is for Plywood's own games; give another engine its options with --engine")
    if engine:
        from tuning.data.making.engine_play import SelfPlayer, run_engine_play
        from tuning.match.engines.notation import parse_engine

        spec = parse_engine(engine).with_default_limits(Limits(nodes=nodes))
        positions = run_engine_play(SelfPlayer(spec, stall_timeout), games, seed, allow_changed, out, where)
    else:
        from tuning.data.making.selfplay import run_selfplay

        positions = run_selfplay(out, shared.starting_weights(weights, out), games, nodes, seed, where)
    print(f"{positions:,} positions in {out}")


def extract(
    files: Annotated[list[Path], Argument(help="PGN files.")],
    out: shared.Out,
    scores_from: Annotated[
        PointOfView | None, Option(help="Default: as the comments' spelling and signs show.")
    ] = None,
    letters: Letters = "KQRBN",
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Write labelled quiet positions from PGN games."""
    from tuning.data.making.extract import run_extract

    print(run_extract(files, scores_from, letters, out, WorkerConfig(concurrency, scheduler)))


def openings(
    out: Annotated[Path, Option(metavar="FILE", help="The EPD file to write.")],
    count: Annotated[int, Option(min=1)] = 2500,
    weights: shared.Start = "default",
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Generate a book of balanced openings."""
    from tuning.data.making.book import run_book

    run_book(out, count, shared.starting_weights(weights, out), seed, WorkerConfig(concurrency, scheduler))


def endings(
    kind: Annotated[EndingKind, Argument(help="The kind of ending.")],
    count: Annotated[int, Option(min=1, max=10_000_000, help="How many to make.")],
    out: Annotated[Path, Option(metavar="FILE", help="The EPD file to write.")],
    seed: shared.Seed = 1,
) -> None:
    """Make random positions in and around the book draws, without labels."""
    run_endings(kind, count, seed, out)
    print(f"{count:,} positions in {out}")


def positions(
    count: Annotated[int, Option(min=1, help="How many to make.")],
    out: shared.Out,
    sources: Annotated[
        list[Path] | None,
        Option("--from", metavar="FILES...", help="Positions or games to play on from. Default: openings."),
    ] = None,
    more: Annotated[list[Path] | None, Argument(hidden=True)] = None,
    men: Annotated[
        tuple[int, int] | None, Option(metavar="FEWEST MOST", min=3, max=32, help="Level games, at this stage alone.")
    ] = None,
    detours: Annotated[int, Option(min=0, max=20, help="From each level position. They cost little time.")] = 1,
    read_as: shared.ReadAs = None,
    weights: shared.Start = "default",
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Make varied, quiet positions without labels, by short noisy play."""
    from tuning.data.making.positions import Selection, run_positions

    if more and not sources:
        raise InputError(f"put --from before {more[0]}")
    if men and men[0] > men[1]:
        raise InputError("--men takes the fewest first, and then the most")
    starts = (sources or []) + (more or [])
    selection = Selection(men, detours)
    where = WorkerConfig(concurrency, scheduler)
    made = run_positions(out, count, starts, read_as, shared.starting_weights(weights, out), seed, selection, where)
    print(f"{made:,} positions in {out}")


def label(
    data: Annotated[list[Path], Argument(help="Folders of positions, or EPD, FEN or PGN files.")],
    out: shared.Out,
    engine: Annotated[str | None, Option(help="The teacher, written as for match.")] = None,
    network: shared.Network = None,
    read_as: shared.ReadAs = None,
    static: Annotated[
        bool, Option("--static", help="Ask with `eval`. This is the default, if the engine has that command.")
    ] = False,
    depth: Annotated[int | None, Option(min=1, help="Search each position to this depth.")] = None,
    nodes: Annotated[int | None, Option(min=1, help="Search each position for this many nodes.")] = None,
    count: Annotated[int | None, Option(min=1, help="Label only a random sample of this size.")] = None,
    stall_timeout: Annotated[float, Option(callback=positive, help="Seconds that one position may take.")] = 60,
    allow_changed: shared.AllowChanged = False,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Have any UCI engine, or a network, score positions."""
    from tuning.data.teaching.label import run_label
    from tuning.data.teaching.network_teacher import NetworkTeacher
    from tuning.data.teaching.uci_teacher import UciTeacher
    from tuning.match.engines.notation import parse_engine

    limits, where = Limits(nodes=nodes, depth=depth), WorkerConfig(concurrency, scheduler)
    if network and (engine or limits):
        raise InputError("--network gives static scores, and takes no --engine, --depth or --nodes")
    if network:
        print(run_label(data, read_as, NetworkTeacher.from_file(network), count, seed, out, where))
    elif engine:
        teacher = UciTeacher(parse_engine(engine).with_default_limits(limits), stall_timeout, static, allow_changed)
        print(run_label(data, read_as, teacher, count, seed, out, where))
    else:
        raise InputError("name a teacher, with --engine or --network")


def export(
    data: Annotated[list[Path], Argument(help="Folders or files of positions, as texel takes them.")],
    out: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    format: Annotated[ExportFormat | None, Option(help="Default: as the name shows, or else EPD.")] = None,
    missing: Annotated[
        Missing, Option(help="For positions that lack a label which the format needs.")
    ] = Missing.REFUSE,
    columns: shared.ColumnNames = None,
    results_from: shared.ResultsFrom = None,
    scores_from: shared.ScoresFrom = None,
    results_as: shared.ResultsAs = None,
    scores_in: shared.ScoresIn = None,
    read_as: shared.ReadAs = None,
) -> None:
    """Write positions, with their labels, for other programs."""
    from tuning.data.formats.export import run_export

    conventions = Conventions(results_from, scores_from, results_as, scores_in, read_as, columns)
    count = run_export(data, conventions, format, missing, out)
    print(f"{count:,} positions in {out}", file=sys.stderr if is_special(out) else sys.stdout)
