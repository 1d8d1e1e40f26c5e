"""The commands that tune single values by games."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from plywood_base.terminal import positive
from tuning.cli import shared
from tuning.match.engines import Limits
from tuning.runs.workers import Site

TUNING_LIMITS = Limits(nodes=10_000)

Params = Annotated[list[str], Option("--param", metavar="NAME[=START][:MIN:MAX]", help="What to tune. Takes several.")]
MoreParams = Annotated[list[str] | None, Argument(hidden=True)]


class Format(StrEnum):
    TABLE = "table"
    OPENBENCH = "openbench"
    CTT = "ctt"


def params(
    format: Annotated[Format, Option(help="table, OpenBench SPSA lines, or chess-tuning-tools ranges.")] = Format.TABLE,
) -> None:
    """List the search parameters."""
    from tuning.by_games.knobs import format_parameters

    print(format_parameters(format))


def spsa(
    param: Params,
    out: shared.Out,
    more: MoreParams = None,
    iterations: Annotated[int, Option(min=1, help="Game pairs.")] = 1000,
    rate: Annotated[float, Option(callback=positive, help="The last step per point won, in perturbations.")] = 0.02,
    start: shared.Start = "default",
    tc: shared.Tc = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    openings: shared.Openings = None,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Tune search parameters or weights by game pairs, by default at 10,000 nodes a move."""
    from tuning.by_games.knobs import Experiment
    from tuning.by_games.spsa import run_spsa

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    experiment = Experiment.plan(param + (more or []), start, limits, openings, seed, out)
    print(*run_spsa(experiment, iterations, rate, out, Site(concurrency, scheduler)), sep="\n")


def bayes(
    param: Params,
    iterations: Annotated[int, Option(min=1, help="Points to try, in all. Raise it to go on.")],
    out: shared.Out,
    more: MoreParams = None,
    rounds: Annotated[int, Option(min=1, help="Game pairs at each point.")] = 10,
    start: shared.Start = "default",
    tc: shared.Tc = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    openings: shared.Openings = None,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
) -> None:
    """Tune a few parameters with chess-tuning-tools, by default at 10,000 nodes a move."""
    from tuning.by_games.bayes.run import run_bayes
    from tuning.by_games.knobs import Experiment

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    experiment = Experiment.plan(param + (more or []), start, limits, openings, seed, out)
    print(*run_bayes(experiment, iterations, rounds, out, concurrency), sep="\n")
