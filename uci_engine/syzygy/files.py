"""Mapping `.rtbw` files into memory, and reading their headers into the records that compiled code uses."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import KING, PAWN, SIDES, SQUARES
from plywood_base.jit.records import allocate_array, view
from plywood_base.mapping import map_for_random_reads
from uci_engine.syzygy.decode import LAST_SYMBOL, LENGTH_BYTES, PAIR_BYTES, SPARSE_ENTRY_BYTES, SYMBOL_BITS
from uci_engine.syzygy.index import KING_PAIRS, PAWN_SQUARES, TRIOS, pawn_choices
from uci_engine.syzygy.layout import (
    BLACK_BIT,
    CODE_BITS,
    LOST,
    MATERIAL_UNITS,
    UNKNOWN,
    WON,
    Prober,
    Subtable,
    TableView,
)

WDL_SUFFIX = ".rtbw"
MAGICS = {WDL_SUFFIX: b"\x71\xe8\x23\x5d", ".rtbz": b"\xd7\x66\x0c\xa5"}
ALIGNMENT, CHECKSUM_BYTES = 64, 16
LONGEST_RUN = 256
TWO_SIDES_FLAG, PAWNS_FLAG = 1, 2  # Of a file.
ONE_RESULT_FLAG = 0x80  # Of a subtable.
PAWN_FILES = 4


def _require(condition: object, fault: str = "its header makes no sense") -> None:
    if not condition:
        raise ValueError(fault)


def check_whole(path: Path) -> None:
    """Of a WDL or DTZ file. A download manager makes room for the whole, and leaves zeros where it has not got to."""
    size, magic = path.stat().st_size, MAGICS[path.suffix]
    _require(size % ALIGNMENT == CHECKSUM_BYTES, "it has the wrong size")
    with path.open("rb") as file:
        _require(file.read(len(magic)) == magic, "it is no Syzygy table")
        file.seek(size - CHECKSUM_BYTES)
        _require(any(file.read()), "it ends in zeros, like an unfinished download")


def _is_pawn(code: int) -> bool:
    return code % BLACK_BIT - 1 == PAWN


def _material(men: Iterable[int], flipped: bool) -> int:
    places = ((code // BLACK_BIT ^ flipped, code % BLACK_BIT - 1) for code in men)
    return sum(int(MATERIAL_UNITS[side, kind]) for side, kind in places if kind != KING)


def plan_index(subtable: Subtable, men: Sequence[int], turns: Sequence[int], file: int) -> int:
    """Fill in the groups and their factors, and return the number of places.

    `turns` say when the leading group, and the other side's pawns if any, get their factors, from the least.
    """
    counts = Counter(men)
    if _is_pawn(men[0]):
        leaders = counts[men[0]]
        _require(len(set(men[:leaders])) == 1)
        ranges = [sum(pawn_choices(chess.square(file, rank), leaders - 1) for rank in range(1, 7))]
    else:
        leaders = 3 if list(counts.values()).count(1) >= 3 else 2
        _require(all(counts[code] == 1 for code in men[:leaders]) and not any(map(_is_pawn, men)))
        ranges = [TRIOS if leaders == 3 else len(KING_PAIRS)]
    sizes = [leaders]
    for code, group in groupby(men[leaders:]):
        _require(len(list(group)) == counts[code] and (len(sizes) == 1 or not _is_pawn(code)))
        ranges.append(math.comb((len(PAWN_SQUARES) if _is_pawn(code) else SQUARES) - sum(sizes), counts[code]))
        sizes.append(counts[code])
    _require(len(set(turns)) == len(turns) and max(turns) < len(sizes))
    others, places = iter(range(len(turns), len(sizes))), 1
    for turn in range(len(sizes)):
        number = turns.index(turn) if turn in turns else next(others)
        subtable.factors[number] = places
        places *= ranges[number]
    view(subtable.men)[: len(men)] = men
    view(subtable.group_sizes)[: len(sizes)] = sizes
    subtable.group_count = len(sizes)
    return places


def _run_lengths(pairs: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """How many results each symbol stands for, less one."""
    packed = pairs.reshape(-1, PAIR_BYTES) @ (1 << 8 * np.arange(PAIR_BYTES))
    left, right = packed & LAST_SYMBOL, packed >> SYMBOL_BITS
    joined, lengths = right != LAST_SYMBOL, np.ones(len(packed), np.int64)
    left, right = left[joined], right[joined]
    _require(max(left.max(initial=0), right.max(initial=0)) < len(packed))
    while not np.array_equal(sums := lengths[left] + lengths[right], lengths[joined]):
        _require(sums.max() <= LONGEST_RUN)  # Or a symbol contains itself.
        lengths[joined] = sums
    return (lengths - 1).astype(np.uint8)


class TableFile:
    """Keep this alive while compiled code has its addresses. A fault in the file raises ValueError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        check_whole(path)
        self._bytes, self._at = map_for_random_reads(path), len(MAGICS[WDL_SUFFIX])
        self._kept: list[NDArray[Any]] = []
        self.subtables = allocate_array(Subtable, SIDES * PAWN_FILES)
        subtables = self._read_indexes()
        for subtable, _ in subtables:
            self._read_coding(subtable)
        self._lay_out([(subtable, places) for subtable, places in subtables if subtable.only_result == UNKNOWN])

    def _take(self, size: int, alignment: int = 1) -> NDArray[np.uint8]:
        start = self._at + -self._at % alignment
        self._at = start + size
        _require(self._at <= len(self._bytes) - CHECKSUM_BYTES, "it is cut short")
        return self._bytes[start : self._at]

    def _number(self, size: int = 1) -> int:
        return int.from_bytes(self._take(size).tobytes(), "little")

    def _read_indexes(self) -> list[tuple[Subtable, int]]:
        """Each byte here has one half for each side to move."""
        white, black = self.path.stem.split("v")
        named = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
        codes = [piece.piece_type + BLACK_BIT * (not piece.color) for piece in named]
        files = PAWN_FILES if "P" in white + black else 1
        sides = 1 if white == black else SIDES
        flags = self._number()
        _require(bool(flags & TWO_SIDES_FLAG) == (sides > 1) and bool(flags & PAWNS_FLAG) == (files > 1))
        turn_count = 2 if "P" in white and "P" in black else 1
        headers = [(self._take(turn_count), self._take(len(codes))) for _ in range(files)]
        self._take(0, alignment=2)
        self.men: list[int] = (headers[0][1] & 0xF).tolist()
        _require(sorted(codes) in (sorted(self.men), sorted(code ^ BLACK_BIT for code in self.men)))
        found = []
        for file, side in product(range(files), range(sides)):
            turns, men = ((halves >> 4 * side & 0xF).tolist() for halves in headers[file])
            _require(sorted(men) == sorted(self.men) and (files == 1 or men[0] == self.men[0]))
            subtable = self.subtables[SIDES * file + side]
            found.append((subtable, plan_index(subtable, men, turns, file)))
        return found

    def _read_coding(self, subtable: Subtable) -> None:
        if self._number() & ONE_RESULT_FLAG:
            subtable.only_result = LOST + self._number()
            _require(subtable.only_result <= WON)
            return
        subtable.only_result = UNKNOWN
        subtable.block_bits = self._number()
        subtable.span_bits = self._number()
        padding = self._number()
        subtable.block_count = self._number(4)
        subtable.listed_blocks = subtable.block_count + padding
        longest, shortest = self._number(), self._number()
        _require(0 < shortest <= longest <= CODE_BITS and max(subtable.block_bits, subtable.span_bits) < CODE_BITS)
        firsts = [self._number(2) for _ in range(shortest, longest + 1)]
        least = 0
        for extra in reversed(range(len(firsts) - 1)):
            least = (least + firsts[extra] - firsts[extra + 1]) // 2
            _require(0 <= least < 1 << shortest + extra)
            subtable.least_codes[extra] = least << CODE_BITS - shortest - extra
        view(subtable.first_symbols)[: len(firsts)] = firsts
        subtable.shortest = shortest
        subtable.symbol_count = self._number(2)
        pairs = self._take(PAIR_BYTES * int(subtable.symbol_count))
        self._take(0, alignment=2)
        self._kept.append(_run_lengths(pairs))
        subtable.pairs, subtable.run_lengths = pairs.ctypes.data, self._kept[-1].ctypes.data

    def _lay_out(self, packed: list[tuple[Subtable, int]]) -> None:
        for subtable, places in packed:
            spans = 1 + ((places - 1) >> int(subtable.span_bits))
            subtable.sparse_index = self._take(SPARSE_ENTRY_BYTES * spans).ctypes.data
        for subtable, _ in packed:
            subtable.block_lengths = self._take(LENGTH_BYTES * int(subtable.listed_blocks)).ctypes.data
        for subtable, _ in packed:
            subtable.blocks = self._take(int(subtable.block_count) << int(subtable.block_bits), ALIGNMENT).ctypes.data


class TableSet:
    """Tables that are ready to be probed. Keep it alive during the search."""

    def __init__(self, files: Iterable[TableFile]) -> None:
        views = {_material(file.men, flipped): (file, flipped) for file in files for flipped in (True, False)}
        self._files = [views[material][0] for material in sorted(views)]
        self._views = allocate_array(TableView, len(views))
        self._reported: set[Path] = set()
        self.most_men = max((len(file.men) for file in self._files), default=0)
        for table_view, (material, (file, flipped)) in zip(self._views, sorted(views.items()), strict=True):
            table_view.material, table_view.flipped, table_view.subtables = (
                material,
                flipped,
                file.subtables.ctypes.data,
            )
            table_view.symmetric = _material(file.men, not flipped) == material

    def install(self, prober: Prober, most_men: int) -> None:
        prober.views, prober.view_count = self._views.ctypes.data, len(self._views)
        prober.most_men = min(most_men, self.most_men)

    def newly_damaged(self) -> list[Path]:
        """The files in which probes have met damage since the last call."""
        found = {self._files[at].path for at in np.flatnonzero(self._views["damaged"])} - self._reported
        self._reported |= found
        return sorted(found)
