"""Names such as `psqt[1][27]`, and the tables that they make."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import SQUARES
from plywood_base.errors import InputError, quoted

NAME = re.compile(r"([A-Za-z_]\w*)((?:\[(?:0|[1-9]\d{0,6})\]){0,8})", re.ASCII)
VERSION = "version"  # A key of the weights files, so no name.
MOST_CELLS = 1 << 22
NO_CELL = -1
WIDTH = 8  # Of the board.
PAWN_SQUARES = range(WIDTH, SQUARES - WIDTH)


class Place(NamedTuple):
    table: str
    indices: tuple[int, ...]

    def __str__(self) -> str:
        return self.table + "".join(f"[{index}]" for index in self.indices)


def place_of(name: str) -> Place:
    found = NAME.fullmatch(name)
    if not found or found[1] == VERSION:
        raise InputError(f"{quoted(name)} is no name for a term; write it as knight, passed[5] or psqt[1][27]")
    return Place(found[1], tuple(map(int, re.findall(r"\d+", found[2]))))


def as_boards(table: NDArray[np.int64]) -> NDArray[np.int64] | None:
    """By board, rank and file, if the table goes by square."""
    goes_by_square = table.shape[-1:] == (SQUARES,) or table.shape[-2:] == (WIDTH, WIDTH)
    return table.reshape(-1, WIDTH, WIDTH) if goes_by_square else None


class TermIndex:
    """Numbers each named cell, and knows the shape of its table."""

    def __init__(self) -> None:
        self.cells: dict[Place, int] = {}
        self._extents: dict[str, tuple[int, ...]] = {}
        self._spellings: dict[str, str] = {}
        self._size = 0

    def add(self, place: Place) -> None:
        if self._spellings.setdefault(place.table.upper(), place.table) != place.table:
            raise InputError(f"{place.table} and {self._spellings[place.table.upper()]} differ only in case")
        old = self._extents.get(place.table, (0,) * len(place.indices))
        if len(old) != len(place.indices):
            raise InputError(f"{place} has {len(place.indices)} indices, where {place.table} had {len(old)}")
        new = self._extents[place.table] = tuple(map(max, old, (index + 1 for index in place.indices)))
        self._size += math.prod(new) - math.prod(old)
        if self._size > MOST_CELLS:
            raise InputError(f"with {place}, the tables have over {MOST_CELLS:,} cells")
        self.cells.setdefault(place, len(self.cells))

    def spelling(self, table: str) -> str | None:
        """That of the table whose name this is, in any case."""
        return self._spellings.get(table.upper())

    def depth(self, table: str) -> int:
        return len(self._extents[table])

    def lengthened(self) -> dict[str, int]:
        """The tables that go by square though their last squares never occur, each with the length that does occur.

        Such a table reaches the last rank, or has just the ranks that a pawn stands on.
        """
        lengths = {table: extent[-1] for table, extent in self._extents.items() if extent}
        on_first_rank = {place.table for place in self.cells if place.indices and place.indices[-1] < WIDTH}
        return {
            table: length
            for table, length in lengths.items()
            if PAWN_SQUARES.stop < length < SQUARES or (length == PAWN_SQUARES.stop and table not in on_first_rank)
        }

    def tables(self) -> dict[str, NDArray[np.int64]]:
        """Each table with the numbers of its cells, or NO_CELL for those that have no name."""
        shapes = self._extents | {table: (*self._extents[table][:-1], SQUARES) for table in self.lengthened()}
        tables = {table: np.full(shape, NO_CELL) for table, shape in shapes.items()}
        for place, cell in self.cells.items():
            tables[place.table][place.indices] = cell
        return tables

    def fill_boards(self) -> None:
        """Name the squares that never occur on a board that does, so that they get their neighbours' values."""
        for table, cells in self.tables().items():
            boards = as_boards(cells)
            if boards is None:
                continue
            is_named = boards != NO_CELL
            is_wanted = ~is_named & is_named.any(axis=(1, 2), keepdims=True)
            is_for_pawns = ~is_named[:, [0, -1]].any(axis=(1, 2))
            is_wanted[is_for_pawns, 0] = is_wanted[is_for_pawns, -1] = False
            for indices in np.argwhere(is_wanted.reshape(cells.shape)).tolist():
                self.cells[Place(table, tuple(indices))] = len(self.cells)

    def chosen(self, flag: str, texts: Iterable[str]) -> list[bool]:
        """For each cell, whether it is one of these, or in a table or a row that is."""
        wanted = [place_of(name.strip()) for text in texts for name in text.split(",")]
        found = [
            [cell.table == table and cell.indices[: len(row)] == row for cell in self.cells] for table, row in wanted
        ]
        for place in (place for place, marks in zip(wanted, found, strict=True) if not any(marks)):
            raise InputError(f"{flag}: no term is called {quoted(place)}")
        return list(map(any, zip(*found, strict=True))) or [False] * len(self.cells)
