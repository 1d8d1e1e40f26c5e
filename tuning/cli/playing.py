"""The commands that work with any UCI engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_base.errors import InputError, quoted
from tuning.cli import shared
from tuning.match.adjudication import DrawRule, ResignRule
from tuning.match.engines import PLYWOOD, Limits, parse_engine
from tuning.runs.workers import Site

DEFAULT_GAMES, SPRT_GAMES = 100, 100_000
SUITE_LIMITS = Limits(movetime=1)


def _numbers(flag: str, form: str, text: str) -> list[int]:
    parts = text.split(",")
    if len(parts) != len(form.split(",")) or not all(part.strip().isdecimal() for part in parts):
        raise InputError(f"{flag} takes {form} as whole numbers, not {quoted(text)}")
    numbers = [int(part) for part in parts]
    if numbers[-2] == 0:
        raise InputError(f"{flag} needs MOVES of at least 1")
    return numbers


def match(
    engines: Annotated[list[str], Argument(help='Each a path, or "cmd=PATH name=NAME option.NAME=VALUE ...".')],
    out: shared.Out,
    tc: shared.Tc = None,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    games: Annotated[
        int | None, Option(help=f"Games for each pairing. Default: {DEFAULT_GAMES}; with --sprt, until it ends.")
    ] = None,
    openings: shared.Openings = None,
    chess960: Annotated[bool, Option("--chess960", help="Play Chess960, even if no opening shows it.")] = False,
    gauntlet: Annotated[bool, Option("--gauntlet", help="Only the first engine plays the others.")] = False,
    sprt: Annotated[str | None, Option(metavar="ELO0,ELO1", help="Stop when one of these is accepted.")] = None,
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
    """Play a match, a round robin or a gauntlet."""
    from tuning.match.openings import load_openings
    from tuning.match.referee import Rules
    from tuning.match.report import summary_lines
    from tuning.match.statistics import Sprt
    from tuning.match.tournament import REPORT_FILE, Tournament, run_tournament

    limits = shared.limits_from(tc, movetime, nodes, depth)
    specs = [parse_engine(text).with_default_limits(limits) for text in engines]
    rules = Rules(
        None if margin is None else margin / 1000,
        stall_timeout,
        DrawRule(*_numbers("--draw", "FROM,MOVES,CP", draw)) if draw else None,
        ResignRule(*_numbers("--resign", "MOVES,CP", resign)) if resign else None,
    )
    test, book = Sprt.parse(sprt) if sprt else None, load_openings(openings, seed, chess960)
    if games is None:
        timed = any(spec.limits.is_timed for spec in specs)
        games = DEFAULT_GAMES if not test else SPRT_GAMES if timed else 2 * len(book)
    standings = run_tournament(Tournament(specs, games, book, rules, gauntlet, test), out, Site(concurrency, scheduler))
    print(*summary_lines(standings), f"Report: {out / REPORT_FILE}", sep="\n")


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
    from tuning.match.suite import read_suite, run_suite, summary_lines

    spec = parse_engine(engine).with_default_limits(Limits(None, movetime, nodes, depth) or SUITE_LIMITS)
    problems, attempts = read_suite(file), []
    for attempt in run_suite(problems, spec, go_mate, stall_timeout, Site(concurrency, scheduler)):
        attempts.append(attempt)
        print(f"{len(attempts)}/{len(problems)} {attempt}", flush=True)
    print(*summary_lines(attempts), sep="\n")
