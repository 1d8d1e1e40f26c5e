"""Pages with a chess board. All draw it by `templates/board.js`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import chess
import chess.svg
from markupsafe import Markup

from plywood_base.files import write_atomically
from plywood_base.pages import render_page


def spelt(board: chess.Board, move: chess.Move) -> str:
    """As `parseMoves` reads it."""
    return f"{board.uci(move, chess960=True)}:{board.san(move)}"


def spelt_line(start: chess.Board, moves: Iterable[chess.Move]) -> str:
    board, words = start.copy(stack=False), []
    for move in moves:
        words.append(spelt(board, move))
        board.push(move)
    return " ".join(words)


def king_in_check(board: chess.Board) -> str | None:
    """Its letter, as `Board.show` takes it."""
    return chess.Piece(chess.KING, board.turn).symbol() if board.is_check() else None


def legal_moves_of(board: chess.Board) -> str:
    return " ".join(spelt(board, move) for move in board.legal_moves)


def render_board_page(packages: Sequence[str], template: str, data: object, **values: object) -> str:
    """The template extends `board_page.html`, and its script finds `data` under that name."""
    pieces = {letter: Markup(drawing) for letter, drawing in chess.svg.PIECES.items()}
    return render_page(packages[0], template, [*packages[1:], "chess_core"], pieces=pieces, data=data, **values)


def write_board_page(path: Path, packages: Sequence[str], template: str, data: object, **values: object) -> None:
    write_atomically(path, render_board_page(packages, template, data, **values))
