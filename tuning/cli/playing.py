"""The commands that work with any UCI engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from plywood_base.errors import InputError, quoted
from tuning.cli import shared
from tuning.match.engines.limits import Clock, Limits
from tuning.match.engines.spec import PLYWOOD
from tuning.match.schedules import Gauntlet, Knockout, Schedule, Swiss
from tuning.match.scores.statistics import EloModel, Sprt
from tuning.runs.workers import Site, default_concurrency

DEFAULT_GAMES, SPRT_GAMES = 100, 100_000
SUITE_LIMITS, TEST_LIMITS = Limits(movetime=1), Limits(Clock(3, 0.03))
SprtModel = Annotated[EloModel, Option(help="The kind of Elo that the bounds are in.")]


def _load_config(context: Context, path: Path | None) -> None:
    from tuning.match.config import read_config

    if path:
        context.default_map = read_config(path, [str(parameter.name) for parameter in context.command.params])


def _schedule(gauntlet: bool, swiss: int | None, knockout: bool) -> Schedule:
    if gauntlet + bool(swiss) + knockout > 1:
        raise InputError("choose one of --gauntlet, --swiss and --knockout")
    return Gauntlet() if gauntlet else Swiss(swiss) if swiss else Knockout() if knockout else Schedule()


def _checked_tablebases(folders: str) -> str:
    from tuning.match.game.adjudication import open_tablebases

    for warning in open_tablebases(folders).warnings:
        raise InputError(warning.replace("SyzygyPath", "--tb"))
    return folders


def _sprt_games(timed: bool, openings: int) -> int:
    return SPRT_GAMES if timed else 2 * openings


def _numbers(flag: str, form: str, text: str) -> list[int]:
    parts = text.split(",")
    if len(parts) != len(form.split(",")) or not all(part.strip().isdecimal() for part in parts):
        raise InputError(f"{flag} takes {form} as whole numbers, not {quoted(text)}")
    numbers = [int(part) for part in parts]
    if numbers[-2] == 0:
        raise InputError(f"{flag} needs MOVES of at least 1")
    return numbers


def match(
    context: Context,
    engines: Annotated[list[str], Argument(help='Each a path, or "cmd=PATH name=NAME option.NAME=VALUE ...".')],
    out: shared.Out,
    config: Annotated[
        Path | None, Option(metavar="FILE", callback=_load_config, is_eager=True, help="Flags and engines, in TOML.")
    ] = None,
    each: Annotated[list[str] | None, Option(metavar="SETTING...", help="Settings for all engines.")] = None,
    engines_json: Annotated[Path | None, Option(metavar="FILE", help="Cute Chess's list, for engines by name.")] = None,
    tc: shared.Tc = None,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    games: Annotated[
        int | None, Option(help=f"Games for each pairing. Default: {DEFAULT_GAMES}; with --sprt, until it ends.")
    ] = None,
    openings: shared.Openings = None,
    opening_plies: Annotated[
        int | None, Option(min=1, help="Cut openings short. Default: 16 in a Polyglot book.")
    ] = None,
    chess960: Annotated[bool, Option("--chess960", help="Play Chess960, even if no opening shows it.")] = False,
    gauntlet: Annotated[bool, Option("--gauntlet", help="Only the first engine plays the others.")] = False,
    swiss: Annotated[int | None, Option(min=1, metavar="ROUNDS", help="Play a Swiss tournament.")] = None,
    knockout: Annotated[bool, Option("--knockout", help="Play a knock-out, seeded in the order given.")] = False,
    sprt: Annotated[str | None, Option(metavar="ELO0,ELO1", help="Stop when one of these is accepted.")] = None,
    sprt_model: SprtModel = EloModel.LOGISTIC,
    ponder: Annotated[bool, Option("--ponder", help="Engines think on the opponent's time.")] = False,
    tb: Annotated[str | None, Option(metavar="DIR", help="Adjudicate by these Syzygy tables.")] = None,
    log: Annotated[bool, Option("--log", help="Write all engine traffic to a file for each game.")] = False,
    allow_changed: Annotated[bool, Option("--allow-changed", help="Go on though an engine was rebuilt.")] = False,
    draw: Annotated[str | None, Option(metavar="FROM,MOVES,CP", help="Adjudicate draws, as 40,8,10.")] = None,
    resign: Annotated[str | None, Option(metavar="MOVES,CP", help="Adjudicate wins, as 4,800.")] = None,
    margin: Annotated[
        int | None, Option(min=0, help="Milliseconds of grace. Default: 25; 1000 under --movetime.")
    ] = None,
    stall_timeout: shared.Stall = 60,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Play a match or a tournament. Raise --games to extend it."""
    from tuning.match.engines.notation import is_setting, options_in, parse_engine, shared_settings
    from tuning.match.game.adjudication import DrawRule, ResignRule
    from tuning.match.game.openings import load_openings
    from tuning.match.game.referee import Rules
    from tuning.match.ledger import REPORT_FILE
    from tuning.match.scores.report import summary_lines
    from tuning.match.tournament import Tournament, run_tournament

    # A flag takes one word, so the further settings of --each arrive among the engines.
    further = [text for text in engines if each and is_setting(text)]
    named = [text for text in engines if text not in further] or (context.default_map or {}).get("engines", [])
    settings, limits = shared_settings([*(each or []), *further]), shared.limits_from(tc, movetime, nodes, depth)
    settings = ["ponder=true"] * ponder + settings
    specs = [parse_engine(text, settings, engines_json).with_default_limits(limits) for text in named]
    if any(spec.ponders for spec in specs) and not scheduler:
        concurrency = concurrency or max(default_concurrency() // 2, 1)
    rules = Rules(
        None if margin is None else margin / 1000,
        stall_timeout,
        DrawRule(*_numbers("--draw", "FROM,MOVES,CP", draw)) if draw else None,
        ResignRule(*_numbers("--resign", "MOVES,CP", resign)) if resign else None,
        _checked_tablebases(tb) if tb else None,
    )
    bounds = Sprt.parse(sprt, sprt_model) if sprt else None
    book = load_openings(openings, seed, chess960, opening_plies)
    if games is None:
        games = _sprt_games(any(spec.limits.is_timed for spec in specs), len(book)) if bounds else DEFAULT_GAMES
    schedule = _schedule(gauntlet, swiss, knockout)
    tournament = Tournament(specs, games, book, rules, schedule, bounds, log, options_in(settings))
    standings = run_tournament(tournament, out, Site(concurrency, scheduler), allow_changed)
    print(*summary_lines(standings), f"Report: {out / REPORT_FILE}", sep="\n")


def test(
    base: Annotated[str, Argument(help="The commit to play against.")] = "HEAD",
    sprt: Annotated[str, Option(metavar="ELO0,ELO1", help="Use -5,0 to show that a change does no harm.")] = "0,5",
    sprt_model: SprtModel = EloModel.LOGISTIC,
    tc: shared.Tc = None,
    nodes: shared.Nodes = None,
    games: Annotated[int | None, Option(help="Stop after so many, if the test has not ended.")] = None,
    openings: shared.Openings = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: a folder in the cache.")] = None,
    seed: shared.Seed = 1,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Test a snapshot of the working tree against a commit, by default at 3+0.03."""
    from tuning.match.change import Trial, run_test
    from tuning.match.game.openings import load_openings

    limits, book = shared.limits_from(tc, None, nodes, None) or TEST_LIMITS, load_openings(openings, seed)
    trial = Trial(limits, Sprt.parse(sprt, sprt_model), games or _sprt_games(limits.is_timed, len(book)), book)
    print(*run_test(base, trial, out, Site(concurrency, scheduler)), sep="\n")


def rate(
    files: Annotated[list[Path], Argument(help="PGN files.")],
    anchor: Annotated[list[str] | None, Option(metavar="NAME=ELO", help="Fix a rating. One for each group.")] = None,
) -> None:
    """Make a rating list and a cross-table from games."""
    from tuning.match.rate import parse_anchor, rating_list

    print(*rating_list(files, dict(map(parse_anchor, anchor or []))), sep="\n")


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
    for attempt in run_suite(problems, spec, go_mate, stall_timeout, Site(concurrency, scheduler)):
        attempts.append(attempt)
        print(f"{len(attempts)}/{len(problems)} {attempt}", flush=True)
    print(*summary_lines(attempts), sep="\n")
