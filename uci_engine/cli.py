"""The subcommands of `plywood`. Each imports what it needs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chess_core.errors import InputError, quoted
from chess_core.files import write_atomically
from uci_engine.terminal import check_output, compile_with_progress, make_app, positive, print_version

app = make_app("Plywood, a chess engine. With no command it speaks UCI on standard input and output.")


@app.callback()
def main(
    version: Annotated[bool, Option("--version", callback=print_version, help="Print the version.")] = False,
    tune: Annotated[bool, Option("--tune", help="Speak UCI, and list every tunable value as an option.")] = False,
) -> None:
    pass


def _check_picture(path: Path | None, *suffixes: str) -> None:
    if path:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"--out must end in {' or '.join(suffixes)}, not {quoted(path.name)}")
        check_output(path)


@app.command()
def warmup() -> None:
    """Compile the engine now, so that its first game is at full strength."""
    compile_with_progress()
    print("Plywood is ready.")


@app.command()
def bench() -> None:
    """Search fixed positions, and print the nodes and the speed."""
    from uci_engine.bench import run_bench

    compile_with_progress()
    for line in run_bench():
        print(line, flush=True)


@app.command()
def analyse(
    subject: Annotated[str, Argument(metavar="FEN|FILE", help="A FEN in quotes, startpos, or a PGN or EPD file.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the annotated PGN here.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with graphs and boards here.")] = None,
    movetime: Annotated[
        float | None, Option(callback=positive, help="Seconds a position. Default: 5; 0.2 in games.")
    ] = None,
    depth: Annotated[int | None, Option(min=1, help="Depth for each position.")] = None,
    nodes: Annotated[int | None, Option(min=1, help="Nodes for each position.")] = None,
    lines: Annotated[int, Option(min=1, max=256, help="Best lines to show for a position.")] = 3,
    option: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A UCI option, such as Threads=4.")] = None,
) -> None:
    """Show the best lines in a position, or find and explain the mistakes in games."""
    from uci_engine.analysis import command
    from uci_engine.engine import Limit

    options: dict[str, object] = {name: value for name, _, value in (text.partition("=") for text in option or [])}
    command.analyse(subject, Limit(movetime, depth, nodes), lines, options, out, html)


@app.command()
def tree(
    game: Annotated[str, Argument(help="chess, a FEN, tictactoe, race, or a list such as [[3,12,8],[2,4,6]].")],
    algorithm: Annotated[str | None, Option(help="minimax, alphabeta, expectimax, maxn or mcts.")] = None,
    depth: Annotated[
        int | None, Option(min=1, help="Plies, or for mcts a rollout's. Default: 2 in chess, else all.")
    ] = None,
    ordering: Annotated[bool, Option("--ordering", help="alphabeta: try promising moves first.")] = False,
    deepening: Annotated[bool, Option("--deepening", help="alphabeta: iterative deepening.")] = False,
    table: Annotated[bool, Option("--table", help="alphabeta: use a transposition table.")] = False,
    quiescence: Annotated[bool, Option("--quiescence", help="alphabeta: follow captures past the depth.")] = False,
    rollouts: Annotated[int, Option(min=1, help="mcts: the number of random games.")] = 1000,
    seed: Annotated[int, Option(help="mcts: seeds the random games.")] = 0,
    show: Annotated[int, Option(min=2, max=5000, help="Fold the tree to this many nodes.")] = 60,
    out: Annotated[Path | None, Option(metavar="FILE", help="Draw the tree as .svg or .dot.")] = None,
) -> None:
    """Run a textbook search, and show its tree."""
    from uci_engine.textbook import drawing, outline
    from uci_engine.textbook.lesson import Request, find_game, run_lesson

    _check_picture(out, ".svg", ".dot")
    request = Request(algorithm, depth, ordering, deepening, table, quiescence, rollouts, seed)
    lesson = run_lesson(find_game(game), request)
    summary, (root, folded) = outline.summary_lines(lesson), outline.outline(lesson, show)
    print(*summary, "", *outline.text_lines(root), *filter(None, [folded]), sep="\n")
    if out:
        caption = ["  ·  ".join(line for line in summary if not line.startswith("Best line")), *filter(None, [folded])]
        write_atomically(out, (drawing.to_svg if out.suffix.lower() == ".svg" else drawing.to_dot)(root, caption))


@app.command()
def compare(
    fen: Annotated[str | None, Argument(help="Default: the starting position.")] = None,
    depth: Annotated[int, Option(min=1, max=30, help="Plies.")] = 3,
    out: Annotated[Path | None, Option(metavar="FILE", help="Draw the plot as .svg or .png.")] = None,
) -> None:
    """Show what each search technique saves, from minimax to the full engine."""
    import chess

    from chess_core.boards import parse_fen
    from uci_engine.textbook import compare as comparison

    _check_picture(out, ".svg", ".png")
    board, rows = parse_fen(fen or chess.STARTING_FEN), list[comparison.Row]()
    compile_with_progress()
    for row in comparison.compare(board, depth):
        print(row if rows else f"{comparison.HEADING}\n{row}", flush=True)
        rows.append(row)
    if out:
        comparison.plot(rows, out)
