"""`plywood-lab endings`: random positions in and around the book draws, which games seldom reach."""

import random
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

import chess

from plywood_base.files import check_output, write_atomically

Men = dict[chess.Square, str]  # White is the side that tries to win.


class EndingKind(StrEnum):
    ROOK = "rook"  # Rook and pawn against rook.
    ROOKS_PAWN = "rooks-pawn"  # The same, with the rook in front of a rook's pawn, and the other king far from it.
    QUEEN = "queen"  # Queen against rook and pawns.
    BLOCKED = "blocked"  # Every pawn is rammed.


def _anywhere(rng: random.Random) -> chess.Square:
    return rng.choice(chess.SQUARES)


def _often_on(rng: random.Random, squares: chess.Bitboard) -> chess.Square:
    """Half of the time, so that the fit sees both what holds and what does not."""
    return rng.choice(list(chess.SquareSet(squares))) if squares and rng.random() < 0.5 else _anywhere(rng)


def _rook_ending(rng: random.Random) -> Men:
    file, rank = rng.choice([0, *range(8), 7]), rng.randrange(2, 7)
    pawn, last_ranks = chess.square(file, rank), chess.BB_RANK_7 | chess.BB_RANK_8
    in_front = chess.BB_FILES[file] & ~(chess.BB_SQUARES[pawn] * 2 - 1)
    return {
        _often_on(rng, chess.BB_KING_ATTACKS[pawn]): "K",
        _often_on(rng, last_ranks | in_front): "k",
        _often_on(rng, in_front): "R",
        _often_on(rng, chess.BB_RANKS[rank] | chess.BB_FILES[file]): "r",
        pawn: "P",
    }


def _rooks_pawn_ending(rng: random.Random) -> Men:
    rank = rng.randrange(3, 7)
    return {
        _anywhere(rng): "K",
        rng.choice([chess.G7, chess.H7]): "k",
        _often_on(rng, chess.BB_RANKS[rank]): "r",
        chess.A8: "R",
        chess.square(0, rank): "P",
    }


def _queen_ending(rng: random.Random) -> Men:
    pawn = chess.square(rng.randrange(8), rng.choice([6, 6, 6, 5, 5, 4, 3]))
    men = {rng.randrange(chess.A4, chess.A8): "p"} if rng.random() < 0.25 else {}
    return men | {
        _anywhere(rng): "K",
        _anywhere(rng): "Q",
        _often_on(rng, chess.BB_KING_ATTACKS[pawn]): "k",
        _often_on(rng, chess.BB_PAWN_ATTACKS[chess.BLACK][pawn]): "r",
        pawn: "p",
    }


def _blocked_ending(rng: random.Random) -> Men:
    men, file, rank = Men(), rng.randrange(2), rng.choice([2, 3, 4])
    while file < 8:
        men |= {chess.square(file, rank): "P", chess.square(file, rank + 1): "p"}
        file += rng.choice([2, 2, 2, 3])
    for letter in "K" + rng.choice(["", "B", "B", "B", "N", "R"]):
        men[rng.randrange(chess.square(0, rank))] = letter
    for letter in "k" + rng.choice(["", "", "", "b", "n"]):
        men[rng.randrange(chess.square(0, rank + 2), len(chess.SQUARES))] = letter
    return men


MAKERS: dict[EndingKind, Callable[[random.Random], Men]] = {
    EndingKind.ROOK: _rook_ending,
    EndingKind.ROOKS_PAWN: _rooks_pawn_ending,
    EndingKind.QUEEN: _queen_ending,
    EndingKind.BLOCKED: _blocked_ending,
}
NEEDED = dict(zip(EndingKind, map(set, ["KRPkr", "KRPkr", "KQkrp", "Kk"]), strict=True))  # One man can land on another.


def _is_calm(board: chess.Board) -> bool:
    """No check, and nothing can be taken for free."""
    targets = (move.to_square for move in board.generate_legal_captures())
    return not board.is_check() and all(board.is_attacked_by(not board.turn, target) for target in targets)


def random_ending(kind: EndingKind, rng: random.Random) -> chess.Board:
    while True:
        men, board = MAKERS[kind](rng), chess.Board(None)
        board.turn = rng.choice(chess.COLORS)
        board.set_piece_map({square: chess.Piece.from_symbol(letter) for square, letter in men.items()})
        if NEEDED[kind] <= set(men.values()) and board.is_valid() and _is_calm(board) and any(board.legal_moves):
            return rng.choice([board, board.mirror()])


def run_endings(kind: EndingKind, count: int, seed: int, out: Path) -> None:
    check_output(out)
    rng = random.Random(seed)
    write_atomically(out, "".join(f"{random_ending(kind, rng).epd()}\n" for _ in range(count)))
