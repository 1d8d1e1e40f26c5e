"""The move model with its book, and its file."""

import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chess
import chess.polyglot
import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError, quoted
from plywood_base.jit.records import allocate
from uci_engine.people.softmax import PARTS, MoveCells, find_chances
from uci_engine.people.tables import CELL_COUNT, TABLES

FORMAT_VERSION = 1
SHIPPED_FILE = Path(__file__).with_name("people.npz")
LARGEST_FILE = 16 << 20
BOOK_PLIES = 10
BOOK_RATINGS = np.array([1200, 1400, 1600, 1800, 2000, 2200])  # A game counts for the nearest.
BOOK_SPREAD, FEWEST_BOOK_GAMES = 150, 12  # Other ratings count less, by a bell curve so wide.
BOOK_ENTRY = np.dtype([("key", "<u8"), ("move", "<i2"), ("games", "<u4", len(BOOK_RATINGS))])

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class MoveModel:
    weights: NDArray[np.float32]  # For each cell, its parts in turn.
    book: NDArray[Any]  # Sorted by Polyglot key.

    def chances(self, situations: NDArray[Any], choices: NDArray[Any]) -> Floats:
        """That a person of the situation's rating plays each choice."""
        chances = np.zeros(len(choices))
        find_chances(allocate(MoveCells), situations, choices, self.weights, chances)
        return chances

    def book_chances(self, board: chess.Board, moves: list[int], rating: int) -> Floats | None:
        """None where too few games have reached the position."""
        if board.ply() >= BOOK_PLIES:
            return None
        key = np.uint64(chess.polyglot.zobrist_hash(board))
        entries = self.book[np.searchsorted(self.book["key"], key) : np.searchsorted(self.book["key"], key, "right")]
        apart = BOOK_RATINGS - np.clip(rating, BOOK_RATINGS[0], BOOK_RATINGS[-1])
        counts = entries["games"] @ np.exp(-((apart / BOOK_SPREAD) ** 2) / 2)
        by_move = dict(zip(entries["move"].tolist(), counts.tolist(), strict=True))
        games = np.array([by_move.get(move, 0.0) for move in moves])
        return games / games.sum() if games.sum() >= FEWEST_BOOK_GAMES else None

    def as_bytes(self) -> bytes:
        cells, buffer = self.weights.reshape(-1, PARTS).astype(np.float16), io.BytesIO()
        tables: dict[str, Any] = {name: cells[one.span].reshape(*one.shape, PARTS) for name, one in TABLES.items()}
        np.savez_compressed(buffer, version=FORMAT_VERSION, book=self.book, **tables)
        return buffer.getvalue()


def _read(path: Path) -> MoveModel:
    weights = np.zeros((CELL_COUNT, PARTS), np.float32)
    try:
        with np.load(path) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > LARGEST_FILE:
                raise ValueError
            version, book = int(archive["version"]), archive["book"]
            for name in TABLES.keys() & set(archive) if version == FORMAT_VERSION else ():
                weights[TABLES[name].span] = archive[name].reshape(-1, PARTS)
    except Exception as error:  # A damaged archive can fail in any way.
        raise InputError(getattr(error, "strerror", None) or "it is damaged, or is no move model") from None
    if version != FORMAT_VERSION:
        raise InputError(f"it has version {version}; this Plywood reads version {FORMAT_VERSION}")
    if book.dtype != BOOK_ENTRY or book.ndim != 1 or not np.isfinite(weights).all():
        raise InputError("it is damaged")
    return MoveModel(weights.ravel(), book)


def load_model(source: str | Path) -> MoveModel:
    """A file, or the folder that `plywood-lab people` wrote."""
    try:
        path = Path(source).expanduser()
        path = path / SHIPPED_FILE.name if path.is_dir() else path
        if not path.is_file():
            raise InputError("not a file" if path.exists() else "no such file")
        return _read(path)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"move model {quoted(source, 300)}: {getattr(error, 'strerror', error)}") from None


@cache
def shipped_model() -> MoveModel:
    return load_model(SHIPPED_FILE)
