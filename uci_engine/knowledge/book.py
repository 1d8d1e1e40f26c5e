"""Polyglot opening books."""

import random
from pathlib import Path

import chess
import chess.polyglot

from plywood_base.errors import InputError, quoted

SAMPLED_ENTRIES = 64


class Book:
    """The file is opened for each move, so it may be replaced or removed at any time."""

    def __init__(self, path: str, seed: int | None = None) -> None:
        self._path = path
        self._random = random.Random(seed)
        with self._open() as reader:
            keys = [reader[index].key for index in range(0, len(reader), len(reader) // SAMPLED_ENTRIES + 1)]
        if not keys or keys != sorted(keys):
            raise InputError(f"book {quoted(path, 300)}: not a Polyglot book")

    def _open(self) -> chess.polyglot.MemoryMappedReader:
        try:
            path = Path(self._path).expanduser()
            if not path.is_file():
                raise InputError("not a file" if path.exists() else "no such file")
            return chess.polyglot.open_reader(path)
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", error) or "not a Polyglot book"
            raise InputError(f"book {quoted(self._path, 300)}: {reason}") from None

    def choose(self, board: chess.Board, allowed: list[chess.Move] | None) -> chess.Move | None:
        """A legal move, picked in proportion to its weight."""
        with self._open() as reader:
            entries = [entry for entry in reader.find_all(board) if allowed is None or entry.move in allowed]
        if not entries:
            return None
        return self._random.choices(entries, [entry.weight for entry in entries])[0].move
