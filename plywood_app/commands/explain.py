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


def explain(
    fen: Annotated[str, Argument(help="A FEN in quotes, or startpos.")],
    move: Annotated[str | None, Option(help="Show what this move changes, in SAN or UCI.")] = None,
    raw: Annotated[bool, Option("--raw", help="Show the evaluation's own terms, and not the concepts.")] = False,
    terms: Annotated[int | None, Option(min=0, help=f"The same, with so many for a theme. Default: {TERMS}.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every concept and term, for programs.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page to explore here.")] = None,
    option: Options = None,
) -> None:
    """Show why the evaluation scores a position as it does."""
    import chess

    from chess_core.boards import parse_fen
    from coach.explain import account, lesson, text
    from uci_engine.configured import configured_engine

    board = chess.Board() if fen == "startpos" else parse_fen(fen)
    played = None if move is None else account.read_move(board, move)
    if html:
        check_output(html)
    is_raw = (raw or terms is not None) and not as_json
    with configured_engine(parse_options(option)) as engine:
        compile_with_progress(FEATURES_BUILD)
        found = account.of_move(engine, board, played) if played else account.of_position(engine, board)
        if is_raw:
            print(*text.raw_lines(found, TERMS if terms is None else terms), sep="\n")
        if is_raw and not html:  # The rest needs a search, whose first compile takes long.
            return
        compile_with_progress(ENGINE_BUILD)
        taught = lesson.of_move(engine, board, played) if played else lesson.of_position(engine, board)
    if html:
        account.write_page(html, found, taught)
    if as_json:
        print(json.dumps(found.as_json() | taught.as_json()))
    elif not is_raw:
        print(*text.lesson_lines(taught, found), sep="\n")
