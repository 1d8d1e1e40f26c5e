"""The commands that fit numbers to positions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_base.errors import InputError
from plywood_base.terminal import positive
from tuning.cli import shared
from tuning.data.formats.conventions import Conventions
from tuning.match.engines.limits import Limits
from tuning.runs.workers import WorkerConfig
from tuning.texel.recipe import RATE, REGULARISATION, Recipe


def texel(
    out: shared.Out,
    data: Annotated[
        list[Path] | None, Argument(help="Files of labelled positions, or folders from label, selfplay or extract.")
    ] = None,
    features: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Fit your own engine's terms, from their counts.")
    ] = None,
    start: shared.Start = "classic",
    freeze: Annotated[list[str] | None, Option(metavar="TERM", help="A term or theme to leave as it is.")] = None,
    only: Annotated[list[str] | None, Option(metavar="TERM", help="Fit this term or theme, and no other.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="TERM", help="A term or theme to set to zero.")] = None,
    score_weight: Annotated[
        float, Option(min=0, max=1, help="The search score's share of a label.")
    ] = Recipe.score_weight,
    regularisation: Annotated[
        float | None,
        Option(
            min=0, help=f"The pull toward the start, in positions. Default: {REGULARISATION}; with --features, chosen."
        ),
    ] = None,
    held_out: Annotated[float, Option(min=0, max=0.9, help="The share of games for validation.")] = Recipe.held_out,
    epochs: Annotated[int | None, Option(min=1, help="Default: four, or on small data more.")] = None,
    rate: Annotated[
        float | None, Option(callback=positive, help=f"Centipawns that a step moves a weight. Default: {RATE:g}.")
    ] = None,
    scale: Annotated[float | None, Option(callback=positive, help="Centipawns per logit. Default: fitted.")] = None,
    results_from: shared.ResultsFrom = None,
    scores_from: shared.ScoresFrom = None,
    results_as: shared.ResultsAs = None,
    scores_in: shared.ScoresIn = None,
    read_as: shared.ReadAs = None,
    columns: shared.ColumnNames = None,
    seed: shared.Seed = Recipe.seed,
) -> None:
    """Fit the evaluation's weights to labelled positions, or any engine's to its features."""
    from tuning.texel.features.files import CPP_FILE, JSON_FILE, PYTHON_FILE, RUST_FILE
    from tuning.texel.features.run import run_features
    from tuning.texel.run import WEIGHTS_FILE, run_texel
    from tuning.texel.summary import REPORT_FILE, FitSummary

    recipe = Recipe(
        freeze=freeze or [],
        score_weight=score_weight,
        regularisation=regularisation,
        held_out=held_out,
        epochs=epochs,
        scale=scale,
        results_from=results_from,
        scores_from=scores_from,
        seed=seed,
        only=only or None,
        results_as=results_as,
        scores_in=scores_in,
        read_as=read_as,
        rate=rate,
        columns=columns,
        drop=drop or None,
    )
    summary: FitSummary
    if features and recipe.conventions != Conventions():
        raise InputError("--features has one spelling, with labels for White, and takes no flag that names another")
    if features and drop:
        raise InputError("--drop is for Plywood's own terms; leave yours out of the file")
    if features:
        summary = run_features(features + (data or []), None if start == "classic" else Path(start), recipe, out)
    elif data:
        summary = run_texel(data, shared.starting_weights(start, out), recipe, out)
    else:
        raise InputError("name the labelled positions, or give --features FILE")
    print(summary.headline(), *summary.advice(), sep="\n")
    print(f"Weights: {out / (JSON_FILE if features else WEIGHTS_FILE)}")
    if features:
        print(f"Tables to paste: {out / CPP_FILE}, {RUST_FILE} and {PYTHON_FILE}")
    print(f"Report: {out / REPORT_FILE}")


def improve(
    out: shared.Out,
    minutes: Annotated[
        float | None,
        Option(callback=positive, help="About how long to take. Default: 20, or less if your own engine is quick."),
    ] = None,
    start: shared.Start = "classic",
    nodes: Annotated[
        int | None, Option(min=1, help="Nodes for each move. Default: 5,000, or for your own engine 500.")
    ] = None,
    depth: Annotated[int | None, Option(min=1, help="Depth for each move, if your engine has no `go nodes`.")] = None,
    teacher: Annotated[
        str | None, Option(metavar="ENGINE", help="Learn from this engine's scores, and not from self-play.")
    ] = None,
    network: shared.Network = None,
    allow_changed: shared.AllowChanged = False,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Make data, fit, and play a match against the starting weights. Needs no data.

    It improves Plywood, or your own engine in a repository whose plywood.toml names its features and weights.
    """
    from tuning.data.teaching.network_teacher import NetworkTeacher
    from tuning.data.teaching.teacher import Teacher
    from tuning.data.teaching.uci_teacher import UciTeacher
    from tuning.improve.author import AuthorsLearner
    from tuning.improve.plywood import PlywoodLearner
    from tuning.improve.run import Learner, run_improve
    from tuning.match.engines.notation import parse_engine
    from tuning.match.engines.projects import project_to_fit

    chosen: Teacher | None = None
    if teacher and network:
        raise InputError("give --teacher or --network, not both")
    if teacher:
        chosen = UciTeacher(parse_engine(teacher), may_change=allow_changed)
    if network:
        chosen = NetworkTeacher.from_file(network)
    learner: Learner
    if project := project_to_fit():
        if start != "classic":
            raise InputError(f"--start is for Plywood's weights; {project.name} starts from {project.weights}")
        learner = AuthorsLearner(project, Limits(nodes=nodes, depth=depth), chosen, seed, minutes is not None)
    elif depth:
        raise InputError("--depth is for your own engine; Plywood takes --nodes")
    else:
        learner = PlywoodLearner(start, nodes, chosen, seed, out)
    print(*run_improve(learner, minutes, chosen, seed, out, WorkerConfig(concurrency, scheduler)), sep="\n")


def wdl(
    data: Annotated[list[Path], Argument(help="Plywood's scored positions, from selfplay or extract.")],
    out: Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
) -> None:
    """Fit the model behind UCI_ShowWDL."""
    from tuning.wdl import run_wdl

    print(run_wdl(data, out))


def weights(
    first: Annotated[str, Argument(help="A weights file, or a built-in name.")],
    second: Annotated[str | None, Argument(help="Show what differs most in these.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with the tables as boards here.")] = None,
) -> None:
    """Describe weights, or compare two, by their effect in play."""
    from tuning.weights.run import run_weights

    print(*run_weights([first] if second is None else [first, second], html), sep="\n")


def people(
    games: shared.PeoplesGames,
    out: shared.Out,
    positions: Annotated[int, Option(min=100, max=2_000_000, help="How many to learn from, at most.")] = 600_000,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Fit the model of people's moves that the lower levels play by. The option PeopleFile loads it."""
    from tuning.people.run import run_people

    print(*run_people(games, positions, seed, out, WorkerConfig(concurrency, scheduler)), sep="\n")


def concepts(
    games: shared.PeoplesGames,
    weights: shared.Start = "default",
    positions: Annotated[int, Option(min=100, max=1_000_000, help="How many to learn from, at most.")] = 60_000,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the values here, and leave those in force.")] = None,
    positions_out: Annotated[Path | None, Option(metavar="FILE", help="Write the positions here too.")] = None,
    seed: shared.Seed = 1,
) -> None:
    """Fit what explain's concepts are worth, for any weights."""
    from tuning.people.concepts import run_concepts
    from uci_engine.settings import load_checked_weights

    print(*run_concepts(games, load_checked_weights(weights), positions, seed, out, positions_out), sep="\n")
