"""Names such as `psqt[1][27]`, and the tables that they make."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from plywood_base.errors import InputError, quoted

NAME = re.compile(r"([A-Za-z_]\w*)((?:\[(?:0|[1-9]\d{0,6})\]){0,8})", re.ASCII)
VERSION = "version"  # A key of the weights files, so no name.
MOST_CELLS = 1 << 22
SQUARES, FEWEST_SQUARES = 64, 49  # A last axis that is so long goes by square. No pawn reaches its end.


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


class Tables:
    def __init__(self, places: Iterable[Place] = ()) -> None:
        self.cells: dict[Place, int] = {}
        self._extents: dict[str, tuple[int, ...]] = {}
        self._spellings: dict[str, str] = {}
        self._size = 0
        for place in places:
            self.add(place)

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

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {
            table: (*shape[:-1], SQUARES) if shape and FEWEST_SQUARES <= shape[-1] <= SQUARES else shape
            for table, shape in self._extents.items()
        }

    def chosen(self, flag: str, texts: Iterable[str]) -> list[bool]:
        """For each cell, whether it is one of these, or in a table or a row that is."""
        wanted = [place_of(name.strip()) for text in texts for name in text.split(",")]
        found = [
            [cell.table == table and cell.indices[: len(row)] == row for cell in self.cells] for table, row in wanted
        ]
        for place in (place for place, marks in zip(wanted, found, strict=True) if not any(marks)):
            raise InputError(f"{flag}: no term is called {quoted(place)}")
        return list(map(any, zip(*found, strict=True))) or [False] * len(self.cells)
