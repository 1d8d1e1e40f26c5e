"""Weights, and the TOML files that hold them."""

import base64
import math
import textwrap
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.terms import (
    IDLE_TERMS,
    MAX_WEIGHT,
    PAIR_TERMS,
    PHASES,
    SCALE_TERMS,
    TERMS,
    TERMS_BY_NAME,
    WEIGHT_COUNT,
    Term,
    term_of,
)
from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import fingerprint

FORMAT_VERSION = 5
READABLE_VERSIONS = (1, 2, 3, 4, 5)
END, FIRST_WITH_END = "end", 3  # The last table, which shows that the file is whole.
MIDDLEGAME_SCALE, FIRST_WITH_SCALE = "middlegame_scale", 5
PER_CENT = 100
MIDDLEGAME_SCALES = range(40, 251, 10)  # With these, one decimal shows a weight exactly, and it fits in 16 bits.
VALUES_PER_LINE = 8
STORED = "<i2"


@dataclass(eq=False)
class Weights:
    """`values[2 * index + phase]` in its term's steps, and any search parameters that differ from the defaults.

    Fitted scale tables may give ordinary middlegames far less than 100%. `middlegame_scale` is about what they give.
    Users read and write middlegame weights times that, so that 100 moves such a score by about 100. No score depends
    on it: `values` are what the evaluation sums.
    """

    values: NDArray[np.int16] = field(default_factory=lambda: np.zeros(len(PHASES) * WEIGHT_COUNT, STORED))
    search: dict[str, int] = field(default_factory=dict)
    middlegame_scale: int = PER_CENT
    lacking: int = 0  # The terms that a user's file left out, if it does not show that it is whole.
    files: tuple[Path, ...] = ()  # The user's file that they were read from, and its bases.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self.search == other.search and np.array_equal(self.values, other.values)

    def of(self, term: Term) -> NDArray[np.int16]:
        """A view, with a row for each cell and a column for each phase."""
        return self.values[term.slots].reshape(-1, len(PHASES))

    def table(self, term: Term, phase: int) -> list[int]:
        return list(self.of(term)[:, phase].tolist())

    @property
    def units(self) -> NDArray[np.float64]:
        """By phase: the centipawns that users see for each one that the evaluation sums."""
        return np.array([self.middlegame_scale / PER_CENT, 1])

    def step(self, term: Term) -> NDArray[np.float64]:
        """By phase: what users see for one step of the term's values. A scale table is in per cent."""
        units = np.ones(len(PHASES)) if term in SCALE_TERMS else self.units
        return units / term.steps_per_centipawn

    def centipawns(self, term: Term) -> NDArray[np.float64]:
        """By cell and phase, as users read and write them."""
        return self.of(term) * self.step(term)

    def single(self, name: str) -> int:
        """One of `weight_slots`, in whole centipawns."""
        slot, step = self._slot_and_step(name)
        return round(float(self.values[slot]) * step)

    def set_single(self, name: str, centipawns: int) -> None:
        """A GUI sends back the rounded values that it was shown, and that must change nothing."""
        slot, step = self._slot_and_step(name)
        if centipawns != self.single(name):
            self.values[slot] = round(centipawns / step)

    def _slot_and_step(self, name: str) -> tuple[int, float]:
        slot = weight_slots()[name]
        cell, phase = divmod(slot, len(PHASES))
        return slot, float(self.step(term_of(cell))[phase])

    def terms_in_use(self) -> list[Term]:
        return [term for term in TERMS if self.of(term).any()]

    @property
    def has_pairs(self) -> bool:
        return any(self.of(term).any() for term in PAIR_TERMS)

    @property
    def has_idle_terms(self) -> bool:
        return any(self.of(term).any() for term in IDLE_TERMS)


@cache
def weight_slots() -> dict[str, int]:
    """Each single weight's name, such as `material_knight_mg`, and its place in `Weights.values`."""
    slots = {}
    for term in TERMS:
        names = (f"{cell}_{phase}" for cell in term.cell_names() for phase in PHASES) if not term.is_large else ()
        slots.update({name: slot for slot, name in enumerate(names, term.slots.start)})
    return slots


def weights_fingerprint(weights: Weights) -> str:
    """By name and without zeros, so that it stays the same when a later release adds terms."""
    values = weights.values
    named = {name: int(values[slot]) for name, slot in weight_slots().items() if values[slot]}
    large = {term.name: weights.of(term).tobytes() for term in weights.terms_in_use() if term.is_large}
    return fingerprint([*sorted((named | weights.search).items()), *chain(*sorted(large.items()))])


def read_tables(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML, or cut off: {error}") from None


def weights_from(tables: dict[str, Any], base: Weights | None = None) -> Weights:
    """With a base, that is changed and returned."""
    version = tables.pop("version", None)
    if version not in READABLE_VERSIONS:
        found = "no version line" if version is None else f"version {quoted(version)}"
        raise InputError(f"has {found}; this Plywood reads up to version = {FORMAT_VERSION}")
    is_whole = tables.pop(END, None) == {} or base is not None
    if version >= FIRST_WITH_END and not is_whole:
        raise InputError(f'is cut off: a file of version {version} has the line [{END}] last, or a base = "default"')
    weights = base or Weights()
    weights.search |= _parse_search(tables.pop("search", {}))
    if version >= FIRST_WITH_SCALE:
        weights.middlegame_scale = _parse_scale(tables.pop(MIDDLEGAME_SCALE, weights.middlegame_scale))
    if not is_whole:
        weights.lacking = sum(term.since <= version and term.name not in tables for term in TERMS)
    for name, table in tables.items():
        if name not in TERMS_BY_NAME:
            raise InputError(f"unknown table {quoted(name)}")
        term = TERMS_BY_NAME[name]
        if term.is_large:
            weights.of(term)[:] = _parse_packed(table, term)
            continue
        steps = weights.step(term) if version >= FIRST_WITH_SCALE else np.ones(len(PHASES))
        for phase, numbers in _parse_printed(table, term, has_base=base is not None).items():
            weights.of(term)[:, phase] = np.rint(np.divide(numbers, steps[phase]))
    return weights


def _parse_scale(value: Any) -> int:
    if value not in MIDDLEGAME_SCALES:
        least, most, step = MIDDLEGAME_SCALES[0], MIDDLEGAME_SCALES[-1], MIDDLEGAME_SCALES.step
        raise InputError(f"{MIDDLEGAME_SCALE} must be a multiple of {step} from {least} to {most}, not {quoted(value)}")
    return int(value)


def _parse_search(table: Any) -> dict[str, int]:
    if not isinstance(table, dict):
        raise InputError("[search] must be a table")
    return {key: round(_number(value, f"[search] {key}", math.inf)) for key, value in table.items()}


def _parse_printed(table: Any, term: Term, has_base: bool) -> dict[int, list[float]]:
    """The numbers of each phase that the table has. With a base, it may leave one out."""
    required = set() if has_base else set(PHASES)
    if not (isinstance(table, dict) and required <= set(table) <= set(PHASES)):
        raise InputError(f"[{term.name}] must be a table with the keys mg and eg")
    shape = term.shape if term.axes else ()
    return {PHASES.index(key): list(_flatten(table[key], shape, f"[{term.name}] {key}", shape)) for key in table}


def _parse_packed(table: Any, term: Term) -> NDArray[Any]:
    size, unpacker = term.size * len(PHASES) * np.dtype(STORED).itemsize, zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.b64decode(table["packed"]), size + 1)
    except (TypeError, KeyError, ValueError, zlib.error):
        content = b""
    if len(content) != size or not unpacker.eof or len(table) > 1:
        raise InputError(f"[{term.name}] is damaged: it must have one key, packed, as the tuner wrote it")
    values = np.frombuffer(content, STORED).reshape(-1, len(PHASES))
    if np.abs(values, dtype=np.int32).max() > term.limit * term.steps_per_centipawn:
        raise InputError(f"[{term.name}] has a weight beyond {term.limit} centipawns")
    return values


def _number(value: Any, where: str, limit: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{where}: expected a number, found {quoted(value)}")
    if not abs(value) < limit + 1:
        raise InputError(f"{where}: {quoted(value)} is out of range")
    return value


def _flatten(value: Any, shape: tuple[int, ...], where: str, whole: tuple[int, ...]) -> Iterator[float]:
    if not shape:
        yield _number(value, where, MAX_WEIGHT)
    elif not isinstance(value, list) or len(value) != shape[0]:
        raise InputError(f"{where}: wrong shape, expected {' x '.join(map(str, whole))} numbers")
    else:
        for row in value:
            yield from _flatten(row, shape[1:], where, whole)


def _format_table(values: list[str], term: Term, axis: int) -> str:
    labels = term.axes[axis].labels
    if axis == len(term.axes) - 1:
        cells = [f"{value}," for value in values]
        if len(cells) <= 2 * VALUES_PER_LINE:
            return f"[{' '.join(cells)[:-1]}]"
        rows = [" ".join(cells[at : at + VALUES_PER_LINE]) for at in range(0, len(cells), VALUES_PER_LINE)]
    else:
        size = term.strides[axis]
        rows = []
        for index, label in enumerate(labels):
            first, *rest = f"{_format_table(values[index * size :][:size], term, axis + 1)},".split("\n")
            rows.append("\n".join([f"{first}  # {label}", *rest]))
    return "[\n" + textwrap.indent("\n".join(rows), "  ") + "\n]"


def _term_lines(weights: Weights, term: Term) -> Iterator[str]:
    heading = f"# {(term.theme or 'pairs').capitalize()}: {term.meaning}."
    if term.is_large:
        packed = base64.encodebytes(zlib.compress(weights.of(term).tobytes())).decode()
        yield from (f"{heading} Not for editing.", f"[{term.name}]", f"packed = '''\n{packed}'''")
        return
    yield heading + "".join(f" [{axis.title}]" for axis in term.axes)
    yield f"[{term.name}]"
    for phase, key in enumerate(PHASES):
        form = "4.0f" if weights.step(term)[phase] == 1 else "6.1f"
        numbers = [format(value, form) for value in weights.centipawns(term)[:, phase]]
        yield f"{key} = {_format_table(numbers, term, 0) if term.axes else numbers[0].strip()}"


def format_weights(weights: Weights) -> str:
    """The text of a weights file. Terms that are all zero are left out, and large ones come last."""
    lines = ["# Plywood weights, in centipawns, for the middlegame (mg) and the endgame (eg)."]
    lines.append(f"version = {FORMAT_VERSION}")
    if weights.middlegame_scale != PER_CENT:
        lines.append("# What the scale tables give an ordinary middlegame, in per cent. Not for editing.")
        lines.append(f"{MIDDLEGAME_SCALE} = {weights.middlegame_scale}")
    if weights.search:
        lines += ["", "[search]", *(f"{name} = {value}" for name, value in weights.search.items())]
    for term in sorted(weights.terms_in_use(), key=lambda term: term.is_large):
        lines += ["", *_term_lines(weights, term)]
    return "\n".join([*lines, "", f"[{END}]", ""])
