"""Pages with a chess board. All draw it by `templates/board.js`."""

from collections.abc import Sequence
from pathlib import Path

import chess.svg
from markupsafe import Markup

from plywood_base.pages import write_page


def write_board_page(path: Path, packages: Sequence[str], template: str, data: object, **values: object) -> None:
    """The template extends `board_page.html`, and its script finds `data` under that name."""
    pieces = {letter: Markup(drawing) for letter, drawing in chess.svg.PIECES.items()}
    write_page(path, packages[0], template, [*packages[1:], "chess_core"], pieces=pieces, data=data, **values)
