"""The `match` command."""

import contextlib
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option
from typer.core import TyperCommand

from plywood_base.cores import usable_cores
from plywood_base.errors import InputError, quoted
from plywood_base.files import check_output
from plywood_base.terminal import inform
from tuning.cli import shared
from tuning.match.game.adjudication import Dialect, DrawRule, ResignRule
from tuning.match.game.style import FIELDS, Notation, PgnStyle
from tuning.match.schedules import Gauntlet, Knockout, Schedule, Swiss
from tuning.match.scores.statistics import EloModel, Sprt
from tuning.runs.workers import WorkerConfig

if TYPE_CHECKING:
    from tuning.match.command_line import CommandLine
    from tuning.match.tournament import Tournament

DEFAULT_GAMES = 100
WORDS = "words"  # The key under which the context keeps the command line.


class Order(StrEnum):
    RANDOM = "random"
    SEQUENTIAL = "sequential"


class MatchCommand(TyperCommand):
    """It also takes other referees' command lines."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from tuning.cli.pasted import is_pasted, translate

        if is_pasted(args):
            translation = translate(args)
            inform("\n".join(translation.notes))
            args = translation.words
        ctx.meta[WORDS] = list(args)
        return super().parse_args(ctx, args)


def _load_config(context: Context, path: Path | None) -> None:
    from tuning.match.config import read_config

    if path:
        context.default_map = read_config(path, [str(parameter.name) for parameter in context.command.params])


def _schedule(gauntlet: bool, swiss: int | None, knockout: bool) -> Schedule:
    if [gauntlet, bool(swiss), knockout].count(True) > 1:
        raise InputError("choose one of --gauntlet, --swiss and --knockout")
    if swiss:
        return Swiss(swiss)
    if knockout:
        return Knockout()
    return Gauntlet() if gauntlet else Schedule()


def _checked_tablebases(folders: str) -> str:
    from tuning.match.game.adjudication import open_tablebases

    for warning in open_tablebases(folders).warnings:
        raise InputError(warning)
    return folders


def _numbers(flag: str, form: str, text: str) -> list[int]:
    parts = text.split(",")
    if len(parts) != len(form.split(",")) or not all(part.strip().isdecimal() for part in parts):
        raise InputError(f"{flag} takes {form} as whole numbers, not {quoted(text)}")
    return [int(part) for part in parts]


def _draw_rule(text: str, quiet: bool, dialect: Dialect | None) -> DrawRule:
    after_move, moves, score = _numbers("--draw", "FROM,MOVES,CP", text)
    return DrawRule(after_move, moves, score, quiet, dialect)


def _resign_rule(text: str, one_sided: bool, dialect: Dialect | None) -> ResignRule:
    moves, score = _numbers("--resign", "MOVES,CP", text)
    if not moves:
        raise InputError("--resign needs MOVES of at least 1")
    return ResignRule(moves, score, one_sided, on_own_move=dialect is not None)


def match(
    context: Context,
    engines: Annotated[
        list[str] | None, Argument(help='Each a path, or "cmd=PATH name=NAME option.NAME=VALUE ...".')
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the results. Alone, it resumes that match.")
    ] = None,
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
    opening_order: Annotated[Order, Option(help="Shuffled by --seed, or as in the file.")] = Order.RANDOM,
    opening_start: Annotated[int, Option(min=1, help="The first opening to play.")] = 1,
    repeat: Annotated[bool, Option(help="Play each opening with both colours, or else only once.")] = True,
    chess960: Annotated[bool, Option("--chess960", help="Play Chess960, even if no opening shows it.")] = False,
    gauntlet: Annotated[bool, Option("--gauntlet", help="Only the first engine plays the others.")] = False,
    swiss: Annotated[int | None, Option(min=1, metavar="ROUNDS", help="Play a Swiss tournament.")] = None,
    knockout: Annotated[bool, Option("--knockout", help="Play a knock-out, seeded in the order given.")] = False,
    sprt: Annotated[str | None, Option(metavar="ELO0,ELO1", help="Stop when one of these is accepted.")] = None,
    sprt_model: shared.SprtModel = EloModel.LOGISTIC,
    ponder: Annotated[bool, Option("--ponder", help="Engines think on the opponent's time.")] = False,
    tb: Annotated[str | None, Option(metavar="DIR", help="Adjudicate by these Syzygy tables.")] = None,
    tb_men: Annotated[int | None, Option(min=0, help="Use the tables only with so many men or fewer.")] = None,
    max_moves: Annotated[int | None, Option(min=0, help="A draw after so many moves beyond the opening.")] = None,
    event: Annotated[str, Option(help="For the PGN.")] = "Plywood match",
    site: Annotated[str, Option(help="For the PGN.")] = "?",
    pgn_out: Annotated[Path | None, Option(metavar="FILE", help="Append each game to this file too.")] = None,
    pgn_notation: Annotated[Notation, Option(help="Of the moves in that file.")] = Notation.SAN,
    pgn_fields: Annotated[str, Option(metavar="A,B", help=f"More for its comments: {', '.join(FIELDS)}.")] = "",
    pgn_comments: Annotated[bool, Option(help="Whether its moves have comments.")] = True,
    pgn_replace: Annotated[bool, Option("--pgn-replace", help="Empty that file when the match begins.")] = False,
    dialect: Annotated[Dialect | None, Option(help="Read a pasted line, and count moves, as this referee.")] = None,
    build: shared.BuildCommand = None,
    run: shared.RunCommand = None,
    log: Annotated[bool, Option("--log", help="Write all engine traffic to a file for each game.")] = False,
    allow_changed: shared.AllowChanged = False,
    draw: Annotated[str | None, Option(metavar="FROM,MOVES,CP", help="Adjudicate draws, as 40,8,10.")] = None,
    resign: Annotated[str | None, Option(metavar="MOVES,CP", help="Adjudicate wins, as 4,800.")] = None,
    draw_quiet: Annotated[bool, Option("--draw-quiet", help="A capture or pawn move restarts --draw's count.")] = False,
    resign_one_sided: Annotated[bool, Option("--resign-one-sided", help="The loser's score is enough.")] = False,
    margin: Annotated[
        int | None, Option(min=0, help="Milliseconds of grace. Default: 25; 1000 under --movetime.")
    ] = None,
    stall_timeout: shared.Stall = 60,
    seed: shared.Seed = 1,
    fresh_seed: Annotated[bool, Option("--fresh-seed", help="Draw a seed, and keep it in the folder.")] = False,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Play a match or a tournament. Raise --games, or add an engine, to extend it.

    It also takes the command line of fastchess or cutechess-cli: -engine cmd=a -engine cmd=b -each tc=8+0.08 ...
    """
    from tuning.match.command_line import CommandLine
    from tuning.match.engines.notation import is_setting, options_in, parse_engine, shared_settings
    from tuning.match.game.openings import load_openings
    from tuning.match.game.referee import Reporting, Rules
    from tuning.match.pgn_out import PgnFile
    from tuning.match.tournament import Tournament

    # A flag takes one word, so the further settings of --each arrive among the engines.
    engines = engines or []
    further = [text for text in engines if each and is_setting(text)]
    named = [text for text in engines if text not in further] or (context.default_map or {}).get("engines", [])
    if out and not named:
        _resume(context, out)
        return
    settings, limits = shared_settings([*(each or []), *further]), shared.limits_from(tc, movetime, nodes, depth)
    recipe = [f"{key}={value}" for key, value in (("build", build), ("run", run)) if value]
    settings = recipe + settings
    if ponder:
        settings.insert(0, "ponder=true")
    specs = [parse_engine(text, settings, engines_json).with_default_limits(limits) for text in named]
    if any(spec.ponders for spec in specs) and not scheduler:
        concurrency = concurrency or max(usable_cores() // 2, 1)
    rules = Rules(
        margin=None if margin is None else margin / 1000,
        stall_seconds=stall_timeout,
        draw=_draw_rule(draw, draw_quiet, dialect) if draw else None,
        resign=_resign_rule(resign, resign_one_sided, dialect) if resign else None,
        tablebases=_checked_tablebases(tb) if tb else None,
        tablebase_men=tb_men or None,
        max_moves=max_moves or None,
        counts_book=bool(max_moves) and dialect == Dialect.CUTECHESS,
    )
    command = CommandLine.here(context.meta[WORDS])
    if fresh_seed:
        command = command.with_seed(out or command.unfinished_folder(), usual=seed)
        seed = command.seed or seed
    bounds = Sprt.parse(sprt, sprt_model) if sprt else None
    book = load_openings(
        openings, seed if opening_order == Order.RANDOM else None, chess960, opening_plies, opening_start
    )
    if games is None:
        games = shared.sprt_games(any(spec.limits.is_timed for spec in specs), len(book)) if bounds else DEFAULT_GAMES
    schedule = _schedule(gauntlet, swiss, knockout)
    if pgn_out:
        _check_pgn_out(pgn_out, out, openings)
    style = PgnStyle(pgn_notation, tuple(filter(None, pgn_fields.split(","))), pgn_comments)
    reporting = Reporting(log, event, site, style=None if style == PgnStyle() else style)
    own_file = PgnFile(pgn_out, pgn_replace) if pgn_out else None
    tournament = Tournament(
        specs,
        games,
        book,
        rules,
        schedule,
        bounds,
        reporting,
        options_in(settings),
        pgn_out=own_file,
        repeats_openings=repeat,
    )
    _play(tournament, command, out, WorkerConfig(concurrency, scheduler), allow_changed)


def _check_pgn_out(path: Path, out: Path | None, openings: Path | None) -> None:
    from tuning.match.ledger import OUTPUTS

    if out and path.resolve().parent == out.resolve():
        if path.name in OUTPUTS:
            raise InputError(f"the match writes {path} itself; give --pgn-out another file")
    else:
        check_output(path, *filter(None, [openings]))


def _resume(context: Context, out: Path) -> None:
    """The folder's command, with any flags that were given now."""
    from tuning.match.command_line import CommandLine

    kept = CommandLine.kept_in(out)
    words = [*kept.words, *context.meta[WORDS], "--out", str(out.absolute())]
    with contextlib.chdir(kept.folder if Path(kept.folder).is_dir() else "."):
        context.command.main(words, context.command_path, standalone_mode=False)


def _play(
    tournament: "Tournament", command: "CommandLine", out: Path | None, where: WorkerConfig, allow_changed: bool
) -> None:
    from tuning.match.builds import EngineChangedError
    from tuning.match.command_line import new_folder
    from tuning.match.ledger import REPORT_FILE
    from tuning.match.scores.report import summary_lines
    from tuning.match.tournament import run_tournament

    def play_in(folder: Path) -> None:
        def start() -> None:
            command.save(folder)
            if not out:
                inform(f"Playing in {folder}. To resume: plywood-lab match --out {folder}")

        standings = run_tournament(tournament, folder, where, allow_changed, start)
        print(*summary_lines(standings), f"Report: {folder / REPORT_FILE}", sep="\n")

    if not out and (unfinished := command.unfinished_folder()):
        with contextlib.suppress(EngineChangedError):  # After a rebuild, the same line means a new match.
            play_in(unfinished)
            return
    play_in(out or new_folder())
