"""The openings of a match."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import chess
import chess.polyglot

from chess_core.facts.outcome import draw_by_rule
from chess_core.notation import EpdRecord, read_positions
from chess_core.notation.pgn import moves_of
from plywood_base.errors import InputError
from uci_engine.knowledge.book import Book

SHIPPED_BOOK = Path(__file__).with_name("book.epd")
START_POSITION = "startpos"
BOOK_WALKS, BOOK_PLIES = 1000, 16  # Through a Polyglot book.


@dataclass(frozen=True, slots=True)
class Opening:
    fen: str
    moves: str
    chess960: bool

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        for move in self.moves.split():
            board.push_uci(move)
        return board


class BookLine(NamedTuple):
    key: int  # Of the position that it reaches.
    fen: str
    moves: str


def _book_lines(path: Path, plies: int, seed: int | None) -> Iterator[EpdRecord]:
    book = Book(str(path), seed or 0)
    for _ in range(BOOK_WALKS):
        board = chess.Board()
        while len(board.move_stack) < plies and (move := book.choose(board, None)):
            board.push(move)
        if board.move_stack and not (board.is_game_over() or draw_by_rule(board)):
            yield EpdRecord(board, str(path))


def _entries(path: Path, plies: int | None, seed: int | None, chess960: bool) -> Iterable[EpdRecord]:
    if str(path) == START_POSITION and not path.exists():
        return [EpdRecord(chess.Board(), START_POSITION)]
    if path.suffix.lower() == ".bin":
        return _book_lines(path, plies or BOOK_PLIES, seed)
    return read_positions(path, chess960)


def _lines(entries: Iterable[EpdRecord], plies: int | None) -> tuple[list[BookLine], bool]:
    """And whether any is Chess960."""
    lines, chess960 = [], False
    for entry in entries:
        board = entry.board
        while plies and len(board.move_stack) > plies:
            board.pop()
        if not all(board.move_stack):
            raise InputError(f"{entry.location}: an opening cannot hold a null move")
        if board.is_game_over() or draw_by_rule(board):
            raise InputError(f"{entry.location}: the game is already over in this opening")
        chess960 |= board.chess960
        start = board.root().fen(shredder=board.chess960)
        lines.append(BookLine(chess.polyglot.zobrist_hash(board), start, moves_of(board)))
    return lines, chess960


def _distinct(lines: list[BookLine]) -> list[BookLine]:
    first = dict[int, BookLine]()
    for line in lines:
        first.setdefault(line.key, line)
    return list(first.values())


def load_openings(
    path: Path | None, seed: int | None, chess960: bool = False, plies: int | None = None, start: int = 1
) -> list[Opening]:
    """Each position once, from the `start`th on. Shuffled unless `seed` is None. One Chess960 opening makes all so."""
    if path:
        lines, shows_chess960 = _lines(_entries(path, plies, seed, chess960), plies)
    else:  # Checking it would take a second.
        fens = SHIPPED_BOOK.read_text("ascii").splitlines()
        lines, shows_chess960 = [BookLine(number, fen, "") for number, fen in enumerate(fens)], False
    if not lines:
        raise InputError(f"{path} holds no openings")
    if seed is not None:
        lines = _distinct(lines)
        random.Random(seed).shuffle(lines)
    skipped = (start - 1) % len(lines)
    lines = _distinct(lines[skipped:] + lines[:skipped])
    return [Opening(line.fen, line.moves, chess960 or shows_chess960) for line in lines]
