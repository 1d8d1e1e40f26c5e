"""The commands that judge engines, beside `match`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_base.files import check_suffix
from tuning.cli import shared
from tuning.match.engines.limits import Clock, Limits
from tuning.match.engines.spec import PLYWOOD
from tuning.match.scores.statistics import EloModel, Sprt
from tuning.runs.workers import WorkerConfig

SUITE_LIMITS, TEST_LIMITS = Limits(movetime=1), Limits(Clock(3, 0.03))


def test(
    base: Annotated[str, Argument(help="The commit to play against.")] = "HEAD",
    sprt: Annotated[str, Option(metavar="ELO0,ELO1", help="Use -5,0 to show that a change does no harm.")] = "0,5",
    sprt_model: shared.SprtModel = EloModel.LOGISTIC,
    tc: shared.Tc = None,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    games: Annotated[int | None, Option(help="Stop after so many, if the test has not ended.")] = None,
    openings: shared.Openings = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: a folder among your data.")] = None,
    build: shared.BuildCommand = None,
    run: shared.RunCommand = None,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Test a snapshot of the working tree against a commit, by default at 3+0.03. It may be any engine's."""
    from tuning.match.change import SprtPlan, run_test
    from tuning.match.engines.projects import current_project
    from tuning.match.game.openings import load_openings

    limits = shared.limits_from(tc, movetime, nodes, depth) or TEST_LIMITS
    book = load_openings(openings, seed)
    trial = SprtPlan(limits, Sprt.parse(sprt, sprt_model), games or shared.sprt_games(limits.is_timed, len(book)), book)
    print(*run_test(current_project(build, run), base, trial, out, WorkerConfig(concurrency, scheduler)), sep="\n")


def rate(
    files: Annotated[list[Path], Argument(help="PGN files, or the folders of matches.")],
    anchor: Annotated[list[str] | None, Option(metavar="NAME=ELO", help="Fix a rating. Repeat it for more.")] = None,
    alias: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a player, or join two names.")] = None,
    min_games: Annotated[int, Option(min=0, help="List only players with so many games.")] = 0,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the list as .csv or .html too.")] = None,
) -> None:
    """Make a rating list and a cross-table from games."""
    from tuning.match.rating.lists import list_lines, write_list
    from tuning.match.rating.pools import parse_aliases, parse_anchor, rate_pools
    from tuning.match.rating.results import read_results

    check_suffix(out, ".csv", ".html", inputs=files)
    aliases = parse_aliases(alias or [])
    anchors = {aliases.get(name, name): rating for name, rating in map(parse_anchor, anchor or [])}
    pools = rate_pools(read_results(files, aliases), anchors, min_games)
    print(*list_lines(pools), sep="\n")
    if out:
        write_list(out, pools)


def suite(
    file: Annotated[Path, Argument(help="EPD positions with bm, am, dm or STS points.")],
    engine: Annotated[str, Option(help="Written as for match.")] = PLYWOOD,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    go_mate: Annotated[bool, Option("--go-mate", help="Send `go mate N` for positions with dm.")] = False,
    stall_timeout: shared.Stall = 60,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Score an engine on test positions, by default at one second each."""
    from tuning.match.engines.notation import parse_engine
    from tuning.match.suite import read_suite, run_suite, summary_lines

    spec = parse_engine(engine).with_default_limits(Limits(None, movetime, nodes, depth) or SUITE_LIMITS)
    problems, attempts = read_suite(file), []
    for attempt in run_suite(problems, spec, go_mate, stall_timeout, WorkerConfig(concurrency, scheduler)):
        attempts.append(attempt)
        print(f"{len(attempts)}/{len(problems)} {attempt}", flush=True)
    print(*summary_lines(attempts), sep="\n")
