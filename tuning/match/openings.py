"""The openings of a match."""

import random
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.polyglot

from chess_core.notation import read_positions
from plywood_base.errors import InputError

SHIPPED_BOOK = Path(__file__).with_name("book.epd")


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


def load_openings(path: Path | None, seed: int | None, chess960: bool = False) -> list[Opening]:
    """Each distinct position once, shuffled unless `seed` is None. One Chess960 opening makes all so."""
    distinct: dict[int, tuple[str, str]] = {}
    for entry in read_positions(path or SHIPPED_BOOK):
        board = entry.board
        if not all(board.move_stack):
            raise InputError(f"{entry.location}: an opening cannot hold a null move")
        if board.is_game_over() or board.is_fifty_moves() or board.is_repetition():
            raise InputError(f"{entry.location}: the game is already over in this opening")
        chess960 |= board.chess960
        start = board.root().fen(shredder=board.chess960)
        distinct.setdefault(chess.polyglot.zobrist_hash(board), (start, _moves_of(board)))
    if not distinct:
        raise InputError(f"{path} holds no openings")
    openings = [Opening(fen, moves, chess960) for fen, moves in distinct.values()]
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
