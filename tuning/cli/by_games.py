"""The commands that tune single values by games."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plywood_base.errors import InputError
from plywood_base.terminal import positive
from tuning.cli import shared
from tuning.match.engines.limits import Limits
from tuning.runs.workers import WorkerConfig

if TYPE_CHECKING:
    from tuning.by_games.experiment import Experiment

TUNING_LIMITS = Limits(nodes=10_000)

PARAM_FLAG = Option("--param", metavar="NAME[=START][:MIN:MAX]", help="What to tune. Takes several.")
MoreParams = Annotated[list[str] | None, Argument(hidden=True)]
Engine = Annotated[str | None, Option(help="Tune this engine's UCI options instead. Written as for match.")]


def _plan(
    params: list[str],
    start: str,
    engine: str | None,
    limits: Limits,
    book: Path | None,
    seed: int,
    out: Path,
    where: WorkerConfig,
    listed: Path | None = None,
) -> "Experiment":
    from tuning.by_games.experiment import Experiment
    from tuning.match.engines.notation import parse_engine

    if engine and start != "default":
        raise InputError("--start is for Plywood's own weights; with --engine, give option.EvalFile= there")
    if engine:
        spec = parse_engine(engine).with_default_limits(limits)
        return Experiment.plan_for(spec, params, book, seed, where, listed).resuming(out)
    return Experiment.plan(params, start, limits, book, seed, out, listed).resuming(out)


class ParamsFormat(StrEnum):
    TABLE = "table"
    OPENBENCH = "openbench"
    CTT = "ctt"


def params(
    format: Annotated[
        ParamsFormat, Option(help="table, OpenBench SPSA lines, or chess-tuning-tools ranges.")
    ] = ParamsFormat.TABLE,
) -> None:
    """List the search parameters."""
    from tuning.by_games.knobs import format_parameters

    print(format_parameters(format))


def spsa(
    out: shared.Out,
    param: Annotated[list[str] | None, PARAM_FLAG] = None,
    params: Annotated[Path | None, Option(metavar="FILE", help="What to tune, as OpenBench lists it.")] = None,
    more: MoreParams = None,
    iterations: Annotated[int, Option(min=1, help="Game pairs. Raise it to go on.")] = 1000,
    rate: Annotated[float, Option(callback=positive, help="The last step per point won, in perturbations.")] = 0.02,
    start: shared.Start = "default",
    engine: Engine = None,
    tc: shared.Tc = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    openings: shared.Openings = None,
    allow_changed: shared.AllowChanged = False,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Tune search parameters, weights or any engine's options by game pairs, by default at 10,000 nodes a move."""
    from tuning.by_games.spsa import run_spsa

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    where = WorkerConfig(concurrency, scheduler)
    experiment = _plan((param or []) + (more or []), start, engine, limits, openings, seed, out, where, params)
    print(*run_spsa(experiment, iterations, rate, out, where, allow_changed), sep="\n")


def bayes(
    param: Annotated[list[str], PARAM_FLAG],
    iterations: Annotated[int, Option(min=1, help="Points to try, in all. Raise it to go on.")],
    out: shared.Out,
    more: MoreParams = None,
    rounds: Annotated[int, Option(min=1, help="Game pairs at each point.")] = 10,
    start: shared.Start = "default",
    engine: Engine = None,
    tc: shared.Tc = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    openings: shared.Openings = None,
    allow_changed: shared.AllowChanged = False,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
) -> None:
    """Tune a few parameters with chess-tuning-tools, by default at 10,000 nodes a move."""
    from tuning.by_games.bayes.run import run_bayes

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    experiment = _plan(param + (more or []), start, engine, limits, openings, seed, out, WorkerConfig(1))
    print(*run_bayes(experiment, iterations, rounds, out, concurrency, allow_changed), sep="\n")
