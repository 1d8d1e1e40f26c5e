"""The openings of a match."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.polyglot

from chess_core.notation import Entry, read_positions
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


def _book_lines(path: Path, plies: int, seed: int | None) -> Iterator[Entry]:
    book = Book(str(path), seed or 0)
    for _ in range(BOOK_WALKS):
        board = chess.Board()
        while len(board.move_stack) < plies and (move := book.choose(board, None)):
            board.push(move)
        if board.move_stack and not (board.is_game_over() or board.is_repetition()):
            yield Entry(board, str(path))


def _entries(path: Path, plies: int | None, seed: int | None) -> Iterable[Entry]:
    if str(path) == START_POSITION and not path.exists():
        return [Entry(chess.Board(), START_POSITION)]
    return _book_lines(path, plies or BOOK_PLIES, seed) if path.suffix.lower() == ".bin" else read_positions(path)


def _distinct(entries: Iterable[Entry], plies: int | None) -> tuple[list[tuple[str, str]], bool]:
    """Each position once, as a FEN and moves, and whether any is Chess960."""
    distinct, chess960 = dict[int, tuple[str, str]](), False
    for entry in entries:
        board = entry.board
        while plies and len(board.move_stack) > plies:
            board.pop()
        if not all(board.move_stack):
            raise InputError(f"{entry.location}: an opening cannot hold a null move")
        if board.is_game_over() or board.is_fifty_moves() or board.is_repetition():
            raise InputError(f"{entry.location}: the game is already over in this opening")
        chess960 |= board.chess960
        start = board.root().fen(shredder=board.chess960)
        distinct.setdefault(chess.polyglot.zobrist_hash(board), (start, _moves_of(board)))
    return list(distinct.values()), chess960


def load_openings(
    path: Path | None, seed: int | None, chess960: bool = False, plies: int | None = None
) -> list[Opening]:
    """Shuffled unless `seed` is None. One Chess960 opening makes all so."""
    if path:
        lines, shows_chess960 = _distinct(_entries(path, plies, seed), plies)
    else:  # Checking it would take a second.
        lines, shows_chess960 = [(fen, "") for fen in SHIPPED_BOOK.read_text("ascii").splitlines()], False
    if not lines:
        raise InputError(f"{path} holds no openings")
    openings = [Opening(fen, moves, chess960 or shows_chess960) for fen, moves in lines]
    if seed is not None:
        random.Random(seed).shuffle(openings)
    return openings


def _moves_of(board: chess.Board) -> str:
    """With castling as king takes rook, which reads right in both kinds of game."""
    replay, words = board.root(), []
    for move in board.move_stack:
        words.append(replay.uci(move, chess960=True))
        replay.push(move)
    return " ".join(words)
