"""Positions with their labels, as arrays of records, and the way between those and FEN."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import PIECE_POINTS, SQUARES
from plywood_base.jit.records import dtype_of
from tuning.data.sample_record import CASTLING_ROOK, CODE_LETTERS, PLANES, Sample

Samples = NDArray[Any]
Codes = NDArray[np.uint8]  # 64 for each position, from a1.

GUESSED_GAME_LENGTH = 100  # Without game ids, so many neighbouring positions are held out together.
MATE_SCORES = 10_000  # From here on, centipawns are some program's way to write a mate, or no score.

LETTER_BY_CODE = np.frombuffer(CODE_LETTERS.replace(".", "1").encode(), np.uint8)
CODE_BY_LETTER = np.array([max(CODE_LETTERS.find(chr(letter)), 0) for letter in range(128)], np.uint8)
EN_PASSANT_NAMES = (*chess.SQUARE_NAMES, "-")


def blank_samples(count: int) -> Samples:
    samples = np.zeros(count, dtype_of(Sample))
    samples["score"] = samples["result"] = np.nan
    return samples


def _bits(bitboards: NDArray[Any]) -> Codes:
    return np.unpackbits(np.ascontiguousarray(bitboards, "<i8")[..., None].view(np.uint8), axis=-1, bitorder="little")


def codes_of(samples: Samples) -> Codes:
    bits = _bits(samples["planes"])
    return np.asarray(sum(bits[:, plane] << plane for plane in range(PLANES)), np.uint8)


def set_codes(samples: Samples, codes: Codes) -> None:
    for plane in range(PLANES):
        samples["planes"][:, plane] = np.packbits(codes >> plane & 1, axis=1, bitorder="little").view("<i8")[:, 0]


def set_men(samples: Samples, letters: bytes, castling: Sequence[int]) -> None:
    """`letters` has 64 for each position, in FEN's order, and `castling` a bitboard of rooks."""
    codes = CODE_BY_LETTER[np.frombuffer(letters, np.uint8)].reshape(-1, 8, 8)[:, ::-1].reshape(-1, SQUARES)
    set_codes(samples, codes | _bits(np.array(castling, np.int64)) * np.uint8(CASTLING_ROOK))


def material(samples: Samples, black_sign: int = -1) -> NDArray[np.int32]:
    """White's lead in points, or with `black_sign` 1 the points on the board."""
    worth = dict(zip("PNBRQ", PIECE_POINTS, strict=False))
    points = [worth.get(letter.upper(), 0) * (1 if letter.isupper() else black_sign) for letter in CODE_LETTERS]
    return np.asarray(np.array(points, np.int8)[codes_of(samples)].sum(axis=1), np.int32)


@lru_cache(maxsize=4096)
def _castling_field(back_ranks: bytes, chess960: bool) -> str:
    board = chess.Board(None, chess960=True)
    for square, code in zip(chess.SquareSet(chess.BB_BACKRANKS), back_ranks, strict=True):
        if code:
            board.set_piece_at(square, chess.Piece.from_symbol(CODE_LETTERS[code]))
            board.castling_rights |= chess.BB_SQUARES[square] * (code & CASTLING_ROOK == CASTLING_ROOK)
    if not board.has_chess960_castling_rights():
        return board.castling_xfen()
    return board.castling_shredder_fen() if chess960 else "-"


def epds_of(samples: Samples, chess960: bool = True) -> list[str]:
    """Four FEN fields for each. Without `chess960`, castling rights that only it has are left out."""
    codes = codes_of(samples)
    rows = np.full((len(samples), 8, 9), ord("/"), np.uint8)
    rows[:, :, :8], rows[:, -1, -1] = LETTER_BY_CODE[codes].reshape(-1, 8, 8)[:, ::-1], ord(" ")
    placements = rows.tobytes().decode()
    for run in range(8, 1, -1):
        placements = placements.replace("1" * run, str(run))
    back_ranks = np.hstack([codes[:, :8], codes[:, -8:]])
    # Only kings and castling rooks matter, and without the rest the cache nearly always hits.
    back_ranks *= back_ranks & CASTLING_ROOK >= CODE_LETTERS.index("K")
    columns = (placements.split(), samples["side"].tolist(), map(bytes, back_ranks), samples["en_passant"].tolist())
    return [
        f"{men} {'wb'[side]} {_castling_field(ranks, chess960)} {EN_PASSANT_NAMES[target]}"
        for men, side, ranks, target in zip(*columns, strict=True)
    ]


@dataclass
class Positions:
    """One source's positions, in chunks that are read when their turn comes."""

    name: str
    chunks: Callable[[], Iterator[Samples]]
    lengths: list[int]
    skipped: int = 0

    def __len__(self) -> int:
        return sum(self.lengths)

    @staticmethod
    def joined(sources: list["Positions"]) -> "Positions":
        lengths = [length for source in sources for length in source.lengths]
        return Positions("", lambda: (chunk for source in sources for chunk in source.chunks()), lengths)
