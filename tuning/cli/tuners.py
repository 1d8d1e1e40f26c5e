"""The commands that make Plywood's numbers."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tuning.cli import shared
from tuning.data.labels import View
from tuning.match.engines import Limits
from tuning.texel.recipe import Recipe
from tuning.workers import Site
from uci_engine.terminal import positive

TUNING_LIMITS = Limits(nodes=10_000)

Params = Annotated[list[str], Option("--param", metavar="NAME[=START][:MIN:MAX]", help="What to tune. Takes several.")]
MoreParams = Annotated[list[str] | None, Argument(hidden=True)]


class Format(StrEnum):
    TABLE = "table"
    OPENBENCH = "openbench"
    CTT = "ctt"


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


def texel(
    data: Annotated[list[Path], Argument(help="Files of labelled positions, or folders from selfplay or extract.")],
    out: shared.Out,
    start: shared.Start = "classic",
    freeze: Annotated[list[str] | None, Option(metavar="TERM", help="A term or theme to leave as it is.")] = None,
    score_weight: Annotated[
        float, Option(min=0, max=1, help="The search score's share of a label.")
    ] = Recipe.score_weight,
    regularisation: Annotated[
        float, Option(min=0, help="The pull toward the start, in positions.")
    ] = Recipe.regularisation,
    held_out: Annotated[float, Option(min=0, max=0.9, help="The share of games for validation.")] = Recipe.held_out,
    epochs: Annotated[int, Option(min=1, help="At most; it stops when validation stops improving.")] = Recipe.epochs,
    scale: Annotated[float | None, Option(callback=positive, help="Centipawns per logit. Default: fitted.")] = None,
    results_from: Annotated[View, Option(help="Whose side the results are from.")] = Recipe.results_from,
    scores_from: Annotated[View | None, Option(help="Default: mover for EPD ce, white for columns.")] = None,
    seed: shared.Seed = Recipe.seed,
) -> None:
    """Fit the evaluation's weights to labelled positions."""
    from tuning.texel.run import REPORT_FILE, WEIGHTS_FILE, run_texel
    from uci_engine.settings import load_checked_weights

    recipe = Recipe(
        freeze or [], score_weight, regularisation, held_out, epochs, scale, results_from, scores_from, seed
    )
    summary = run_texel(data, load_checked_weights(start), recipe, out)
    print(summary.headline(), f"Weights: {out / WEIGHTS_FILE}", f"Report: {out / REPORT_FILE}", sep="\n")


def improve(
    minutes: Annotated[float, Option(callback=positive, help="About how long to take.")],
    out: shared.Out,
    start: shared.Start = "classic",
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Self-play, fit, and a match against the starting weights. Needs no data."""
    from tuning.improve import run_improve

    print(*run_improve(minutes, start, seed, out, Site(concurrency, scheduler)), sep="\n")


def params(
    format: Annotated[Format, Option(help="table, OpenBench SPSA lines, or chess-tuning-tools ranges.")] = Format.TABLE,
) -> None:
    """List the search parameters."""
    from tuning.knobs import format_parameters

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
    from tuning.knobs import Experiment
    from tuning.spsa import run_spsa

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    experiment = Experiment.plan(param + (more or []), start, limits, openings, seed)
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
    from tuning.bayes.run import run_bayes
    from tuning.knobs import Experiment

    limits = shared.limits_from(tc, None, nodes, depth) or TUNING_LIMITS
    experiment = Experiment.plan(param + (more or []), start, limits, openings, seed)
    print(*run_bayes(experiment, iterations, rounds, out, concurrency), sep="\n")


def wdl(
    data: Annotated[list[Path], Argument(help="Plywood's scored positions, from selfplay or extract.")],
    out: Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
) -> None:
    """Fit the model behind UCI_ShowWDL."""
    from tuning.wdl import run_wdl

    print(run_wdl(data, out))
