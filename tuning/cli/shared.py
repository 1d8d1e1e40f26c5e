"""Flags that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plywood_base.terminal import positive
from tuning.data.formats.conventions import Format, PointOfView, Span, Unit
from tuning.match.engines.limits import Limits, parse_clock
from tuning.match.scores.statistics import EloModel

if TYPE_CHECKING:
    from eval.weights.file import Weights

SPRT_GAMES = 100_000

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the results.")]
PeoplesGames = Annotated[list[Path], Argument(help="PGN files, or CSV with white_rating, black_rating and moves.")]
Concurrency = Annotated[int | None, Option(min=1, max=4096, help="Tasks at once. Default: one per core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
AllowChanged = Annotated[bool, Option("--allow-changed", help="Go on though an engine was rebuilt.")]
BuildCommand = Annotated[str | None, Option("--build", metavar="COMMAND", help="Builds a commit of your own engine.")]
RunCommand = Annotated[str | None, Option("--run", metavar="COMMAND", help="Starts it, in the folder of that build.")]
Seed = Annotated[int, Option(min=0, help="Seeds every random choice.")]
Start = Annotated[str, Option(metavar="WEIGHTS", help="A weights file, or a built-in name such as default or classic.")]
Openings = Annotated[
    Path | None, Option(metavar="FILE", help="EPD, PGN, a Polyglot .bin, or startpos. Default: the shipped book.")
]
Tc = Annotated[str | None, Option("--tc", metavar="TC", help="The clock in seconds: 3+0.03, or 40/60.")]
Movetime = Annotated[float | None, Option(callback=positive, help="Seconds for each move.")]
Nodes = Annotated[int | None, Option(min=1, help="Nodes for each move.")]
Depth = Annotated[int | None, Option(min=1, help="Depth for each move.")]
Network = Annotated[Path | None, Option(metavar="FILE", help="Learn from Stockfish 15.1's network, in-process.")]
ReadAs = Annotated[Format | None, Option(help="Another program's format, where a file's name does not show it.")]
ColumnNames = Annotated[str | None, Option(metavar="ROLE=COLUMN,...", help="As fen=1,score=eval,result=4.")]
ResultsFrom = Annotated[PointOfView | None, Option(help="Default: white, or mover for Stockfish's .plain.")]
ScoresFrom = Annotated[PointOfView | None, Option(help="Default: mover for EPD ce and .plain, white for columns.")]
ResultsAs = Annotated[Span | None, Option(help="From a loss to a win. Default: as the values show.")]
ScoresIn = Annotated[Unit | None, Option(help="Default: as the values show.")]
SprtModel = Annotated[EloModel, Option(help="The kind of Elo that the bounds are in.")]
Stall = Annotated[float, Option(callback=positive, help="Seconds that a move may take under --nodes or --depth.")]


def limits_from(tc: str | None, movetime: float | None, nodes: int | None, depth: int | None) -> Limits:
    return Limits(parse_clock(tc) if tc else None, movetime, nodes, depth)


def starting_weights(name: str, out: Path) -> "Weights":
    from tuning.runs import start

    return start.starting_weights(name, out)


def sprt_games(timed: bool, openings: int) -> int:
    return SPRT_GAMES if timed else 2 * openings
