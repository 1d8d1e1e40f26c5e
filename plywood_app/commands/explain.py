"""`plywood explain`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from eval.build import FEATURES_BUILD
from plywood_app.commands.shared import Options, parse_options
from plywood_base.files import check_output
from plywood_base.terminal import compile_with_progress
from uci_engine.thinking.build import ENGINE_BUILD

TERMS = 4
FEWEST_NODES, MOST_NODES = 1000, 10**10
FULL_STRENGTH = {"UCI_LimitStrength": False, "Skill Level": 20, "Algorithm": "plywood"}  # A weak search would mislead.


def explain(
    fen: Annotated[str, Argument(help="A FEN in quotes, or startpos.")],
    move: Annotated[str | None, Option(help="Judge this move against the best. In SAN or UCI.")] = None,
    nodes: Annotated[
        int | None, Option(min=FEWEST_NODES, max=MOST_NODES, help="Search so many positions. Default: 250,000.")
    ] = None,
    raw: Annotated[bool, Option("--raw", help="Show only the static score, in the evaluation's own terms.")] = False,
    terms: Annotated[int | None, Option(min=0, help=f"As --raw, with so many terms a theme. Default: {TERMS}.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every claim, concept and term, for programs.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page to explore here.")] = None,
    option: Options = None,
) -> None:
    """Say who stands better in a position and why, or what a move is worth."""
    import chess

    from chess_core.boards import parse_fen
    from coach.explain import account, data, text
    from coach.explain.concepts import concepts_of
    from coach.explain.move import explain_move
    from coach.explain.page import write_page
    from coach.explain.position import NODES, explain_position
    from uci_engine.configured import configured_engine

    board = chess.Board() if fen == "startpos" else parse_fen(fen)
    played = None if move is None else account.read_move(board, move)
    if html:
        check_output(html)
    is_raw = (raw or terms is not None) and not as_json
    with configured_engine(parse_options(option) | FULL_STRENGTH) as engine:
        compile_with_progress(FEATURES_BUILD)
        static = account.of_move(engine, board, played) if played else account.of_position(engine, board)
        if is_raw:
            print(*text.raw_lines(static, TERMS if terms is None else terms), sep="\n")
        if is_raw and not html:  # The rest needs a search, whose first compile takes long.
            return
        compile_with_progress(ENGINE_BUILD)
        engine.wait_until_ready()
        if played:
            explanation = explain_move(engine, board, played, nodes or NODES)
        else:
            explanation = explain_position(engine, board, nodes or NODES)
        evaluator = engine.evaluator()
    everything = data.as_json(explanation, static, data.concepts_as_json(evaluator, board, played, static.total))
    if html:
        write_page(html, explanation, static, everything)
    if as_json:
        print(json.dumps(everything))
    elif not is_raw:
        concepts = [] if played else concepts_of(evaluator, board)
        print(*text.explanation_lines(explanation, static, concepts), sep="\n")
