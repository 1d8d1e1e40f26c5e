"""`plywood compare`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_base.files import check_suffix
from plywood_base.terminal import compile_with_progress, inform
from uci_engine.thinking.build import ENGINE_BUILD


def compare(
    fen: Annotated[str | None, Argument(help="Default: the starting position.")] = None,
    depth: Annotated[int, Option(min=1, max=30, help="Plies.")] = 3,
    out: Annotated[Path | None, Option(metavar="FILE", help="Draw the plot as .svg or .png.")] = None,
) -> None:
    """Show what each search technique saves, from minimax to the full engine."""
    import chess

    from chess_core.boards import parse_fen
    from plywood_app import comparison

    check_suffix(out, ".svg", ".png")
    board, rows = parse_fen(fen or chess.STARTING_FEN), list[comparison.Row]()
    compile_with_progress(ENGINE_BUILD)
    for row in comparison.compare(board, depth):
        print(row if rows else f"{comparison.HEADING}\n{row}", flush=True)
        rows.append(row)
    if out and find_spec("matplotlib"):
        from plywood_app.comparison_plot import plot

        plot(rows, out)
    elif out:
        inform(
            f"{out} was not drawn: plots need matplotlib, which comes with Plywood's Python package. See its README."
        )
