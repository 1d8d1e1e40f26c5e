"""`plywood tree`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywood_base.files import check_suffix, write_atomically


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
    from uci_engine.textbook.trees import drawing, outline
    from uci_engine.textbook.trees.searched import TreeRequest, find_game, search_tree

    check_suffix(out, ".svg", ".dot")
    request = TreeRequest(algorithm, depth, ordering, deepening, table, quiescence, rollouts, seed)
    searched = search_tree(find_game(game), request)
    summary, (root, folded) = outline.summary_lines(searched), outline.outline(searched, show)
    print(*summary, "", *outline.text_lines(root), *filter(None, [folded]), sep="\n")
    if out:
        caption = ["  ·  ".join(outline.summary_lines(searched, with_line=False)), *filter(None, [folded])]
        write_atomically(out, (drawing.to_svg if out.suffix.lower() == ".svg" else drawing.to_dot)(root, caption))
