"""`plywood analyse`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_app.commands.shared import Letters, Options, parse_options
from plywood_base.terminal import positive


def analyse(
    subject: Annotated[str, Argument(metavar="FEN|FILE", help="A FEN in quotes, startpos, or a PGN or EPD file.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the annotated PGN here.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page to step through the games here.")] = None,
    puzzles: Annotated[Path | None, Option(metavar="FILE", help="Write the mistakes here, as puzzles in PGN.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the review for programs.")] = False,
    rating: Annotated[int | None, Option(min=1, help="Of players whose games have none. Default: 1500.")] = None,
    player: Annotated[str | None, Option(metavar="NAME", help="Review only this player's moves.")] = None,
    movetime: Annotated[
        float | None, Option(callback=positive, help="Seconds a position. Default: 5; 0.2 in games.")
    ] = None,
    depth: Annotated[int | None, Option(min=1, help="Depth for each position.")] = None,
    nodes: Annotated[int | None, Option(min=1, help="Nodes for each position.")] = None,
    lines: Annotated[int, Option(min=1, max=256, help="Best lines to show for a position.")] = 3,
    concurrency: Annotated[
        int | None, Option(min=1, max=256, help="Games at once. Default: one for each core.")
    ] = None,
    option: Options = None,
    letters: Letters = "KQRBN",
) -> None:
    """Show the best lines in a position, or find and explain the mistakes in games."""
    from coach.review import command
    from coach.review.games import ReviewRequest
    from uci_engine.engine import Limit

    request = ReviewRequest(
        limit=Limit(movetime, depth, nodes),
        options=parse_options(option),
        player=player,
        out=out,
        html=html,
        letters=letters,
        concurrency=concurrency,
        puzzles=puzzles,
        as_json=as_json,
        rating=rating,
    )
    command.analyse(subject, lines, request)
