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
from uci_engine.syzygy.decode import LAST_SYMBOL, LENGTH_BYTES, PAIR_BYTES, SIGNPOST_BYTES, SYMBOL_BITS
from uci_engine.syzygy.index import KING_PAIRS, PAWN_SQUARES, TRIOS, pawn_choices
from uci_engine.syzygy.layout import BLACK_BIT, CODE_BITS, LOST, MATERIAL_UNITS, UNKNOWN, WON, Endgame, Prober, Subtable

WDL_SUFFIX = ".rtbw"
MAGICS = {WDL_SUFFIX: b"\x71\xe8\x23\x5d", ".rtbz": b"\xd7\x66\x0c\xa5"}
ALIGNMENT, CHECKSUM_BYTES = 64, 16
LONGEST_RUN = 256
ONE_RESULT_FLAG = 0x80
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


def plan_index(part: Subtable, men: Sequence[int], turns: Sequence[int], file: int) -> int:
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
        part.factors[number] = places
        places *= ranges[number]
    view(part.men)[: len(men)], view(part.group_sizes)[: len(sizes)], part.group_count = men, sizes, len(sizes)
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
        self.parts = allocate_array(Subtable, SIDES * PAWN_FILES)
        parts = self._read_indexes()
        for part, _ in parts:
            self._read_coding(part)
        self._lay_out([(part, places) for part, places in parts if part.only_result == UNKNOWN])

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
        files, sides = PAWN_FILES if "P" in white + black else 1, 1 if white == black else SIDES
        _require(self._number() & 3 == (sides > 1) + 2 * (files > 1))
        headers = [(self._take(1 + ("P" in white and "P" in black)), self._take(len(codes))) for _ in range(files)]
        self._take(0, alignment=2)
        self.men: list[int] = (headers[0][1] & 0xF).tolist()
        _require(sorted(codes) in (sorted(self.men), sorted(code ^ BLACK_BIT for code in self.men)))
        found = []
        for file, side in product(range(files), range(sides)):
            turns, men = ((halves >> 4 * side & 0xF).tolist() for halves in headers[file])
            _require(sorted(men) == sorted(self.men) and (files == 1 or men[0] == self.men[0]))
            part = self.parts[SIDES * file + side]
            found.append((part, plan_index(part, men, turns, file)))
        return found

    def _read_coding(self, part: Subtable) -> None:
        if self._number() & ONE_RESULT_FLAG:
            part.only_result = LOST + self._number()
            _require(part.only_result <= WON)
            return
        part.only_result, part.block_bits, part.signpost_bits = UNKNOWN, self._number(), self._number()
        padding, part.block_count = self._number(), self._number(4)
        part.listed_blocks = part.block_count + padding
        longest, shortest = self._number(), self._number()
        _require(0 < shortest <= longest <= CODE_BITS and max(part.block_bits, part.signpost_bits) < CODE_BITS)
        firsts, least = [self._number(2) for _ in range(shortest, longest + 1)], 0
        for extra in reversed(range(len(firsts) - 1)):
            least = (least + firsts[extra] - firsts[extra + 1]) // 2
            _require(0 <= least < 1 << shortest + extra)
            part.least_codes[extra] = least << CODE_BITS - shortest - extra
        view(part.first_symbols)[: len(firsts)], part.shortest, part.symbol_count = firsts, shortest, self._number(2)
        pairs = self._take(PAIR_BYTES * int(part.symbol_count))
        self._take(0, alignment=2)
        self._kept.append(_run_lengths(pairs))
        part.pairs, part.run_lengths = pairs.ctypes.data, self._kept[-1].ctypes.data

    def _lay_out(self, packed: list[tuple[Subtable, int]]) -> None:
        for part, places in packed:
            part.signposts = self._take(SIGNPOST_BYTES * (1 + ((places - 1) >> int(part.signpost_bits)))).ctypes.data
        for part, _ in packed:
            part.block_lengths = self._take(LENGTH_BYTES * int(part.listed_blocks)).ctypes.data
        for part, _ in packed:
            part.blocks = self._take(int(part.block_count) << int(part.block_bits), ALIGNMENT).ctypes.data


class TableSet:
    """Tables that are ready to be probed. Keep it alive during the search."""

    def __init__(self, files: Iterable[TableFile]) -> None:
        views = {_material(file.men, flipped): (file, flipped) for file in files for flipped in (True, False)}
        self._files = [views[material][0] for material in sorted(views)]
        self._endings = allocate_array(Endgame, len(views))
        self._reported: set[Path] = set()
        self.most_men = max((len(file.men) for file in self._files), default=0)
        for ending, (material, (file, flipped)) in zip(self._endings, sorted(views.items()), strict=True):
            ending.material, ending.flipped, ending.parts = material, flipped, file.parts.ctypes.data
            ending.symmetric = _material(file.men, not flipped) == material

    def install(self, prober: Prober, most_men: int) -> None:
        prober.endings, prober.ending_count = self._endings.ctypes.data, len(self._endings)
        prober.most_men = min(most_men, self.most_men)

    def newly_damaged(self) -> list[Path]:
        """The files in which probes have met damage since the last call."""
        found = {self._files[at].path for at in np.flatnonzero(self._endings["damaged"])} - self._reported
        self._reported |= found
        return sorted(found)
