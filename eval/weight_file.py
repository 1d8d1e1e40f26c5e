"""Weights, and the TOML files that hold them."""

import base64
import itertools
import math
import textwrap
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from eval.terms import (
    PAIR_TERMS,
    PAIR_UNIT,
    PHASES,
    SCALE_TERMS,
    TERMS,
    TERMS_BY_NAME,
    WEIGHT_COUNT,
    PairTerm,
    Term,
    Theme,
)
from plywood_base.encoding import decode
from plywood_base.errors import InputError, quoted

FORMAT_VERSION = 2
READABLE_VERSIONS = (1, 2)
FORMER_DEFAULTS = ("release1",)
BUILT_IN = ("default", "classic", *FORMER_DEFAULTS)
MAX_WEIGHT = 10_000
MAX_PAIR_WEIGHT = 250
MAX_FILE_SIZE = 8 << 20
VALUES_PER_LINE = 8


@dataclass
class Weights:
    """`values[2 * index + phase]` in centipawns, and any search parameters that differ from the defaults.

    `pairs` has the pair terms that are not all zero, in the same order: little-endian, 16 bits, in eighths.
    """

    values: list[int] = field(default_factory=lambda: [0] * (len(PHASES) * WEIGHT_COUNT))
    search: dict[str, int] = field(default_factory=dict)
    pairs: dict[str, bytes] = field(default_factory=dict, repr=False)

    def table(self, term: Term, phase: int) -> list[int]:
        return self.values[_slots(term, phase)]

    def of_theme(self, theme: Theme) -> "Weights":
        """With the scale, which all themes share, and without the pair terms, whose cells have several."""
        part = Weights()
        for term, phase in itertools.product(TERMS, range(len(PHASES))):
            if term.theme == theme or term in SCALE_TERMS:
                part.values[_slots(term, phase)] = self.table(term, phase)
        return part


def _slots(term: Term, phase: int) -> slice:
    return slice(len(PHASES) * term.offset + phase, len(PHASES) * term.span.stop, len(PHASES))


@cache
def weight_slots() -> dict[str, int]:
    """Each single weight's name, such as `material_knight_mg`, and its place in `Weights.values`."""
    names = (f"{cell}_{phase}" for term in TERMS for cell in term.cell_names() for phase in PHASES)
    return {name: slot for slot, name in enumerate(names)}


def load_weights(source: str | Path) -> Weights:
    """Read built-in weights by their name, or a file."""
    built_in = isinstance(source, str) and source.lower() in BUILT_IN
    try:
        path = Path(__file__).parent / "weights" / f"{source}.toml".lower() if built_in else Path(source).expanduser()
        if not path.is_file():
            raise InputError("not a file" if path.exists() else "no such file")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_SIZE + 1)
        if len(content) > MAX_FILE_SIZE:
            raise InputError(f"larger than {MAX_FILE_SIZE >> 20} MB")
        text = content.decode() if built_in else decode(content)
        return parse_weights("\n".join(text.splitlines()))
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"weights file {quoted(source, 300)}: {getattr(error, 'strerror', error)}") from None


def parse_weights(text: str) -> Weights:
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}") from None
    version = tables.pop("version", None)
    if version not in READABLE_VERSIONS:
        found = "no version line" if version is None else f"version {quoted(version)}"
        raise InputError(f"has {found}; this Plywood reads up to version = {FORMAT_VERSION}")
    weights = Weights()
    for pair_term in PAIR_TERMS:
        if pair_term.name in tables:
            weights.pairs[pair_term.name] = _unpack_pairs(tables.pop(pair_term.name), pair_term)
    for name, table in tables.items():
        if name != "search" and name not in TERMS_BY_NAME:
            raise InputError(f"unknown table {quoted(name)}")
        if not isinstance(table, dict) or (name != "search" and set(table) != set(PHASES)):
            raise InputError(f"[{name}] must be a table" + ("" if name == "search" else " with the keys mg and eg"))
        if name == "search":
            weights.search = {key: _number(value, f"[search] {key}", math.inf) for key, value in table.items()}
            continue
        term = TERMS_BY_NAME[name]
        shape = term.shape if term.axes else ()
        for phase, key in enumerate(PHASES):
            weights.values[_slots(term, phase)] = _flatten(table[key], shape, f"[{name}] {key}", shape)
    return weights


def _unpack_pairs(table: Any, term: PairTerm) -> bytes:
    import numpy as np

    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.b64decode(table["packed"]), term.bytes + 1)
    except (TypeError, KeyError, ValueError, zlib.error):
        content = b""
    if len(content) != term.bytes or not unpacker.eof or len(table) > 1:
        raise InputError(f"[{term.name}] is damaged: it must have one key, packed, as the tuner wrote it")
    if np.abs(np.frombuffer(content, "<i2"), dtype=np.int32).max() > MAX_PAIR_WEIGHT * PAIR_UNIT:
        raise InputError(f"[{term.name}] has a weight beyond {MAX_PAIR_WEIGHT} centipawns")
    return content


def _number(value: Any, where: str, limit: float) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{where}: expected a number, found {quoted(value)}")
    if not abs(value) < limit + 1:
        raise InputError(f"{where}: {quoted(value)} is out of range")
    return round(value)


def _flatten(value: Any, shape: tuple[int, ...], where: str, whole: tuple[int, ...]) -> Iterator[int]:
    if not shape:
        yield _number(value, where, MAX_WEIGHT)
    elif not isinstance(value, list) or len(value) != shape[0]:
        raise InputError(f"{where}: wrong shape, expected {' x '.join(map(str, whole))} numbers")
    else:
        for row in value:
            yield from _flatten(row, shape[1:], where, whole)


def _format_table(values: list[int], term: Term, axis: int) -> str:
    labels = term.axes[axis].labels
    if axis == len(term.axes) - 1:
        cells = [f"{value:4d}," for value in values]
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


def format_weights(weights: Weights) -> str:
    """The text of a weights file. Terms that are all zero are left out."""
    lines = ["# Plywood weights, in centipawns, for the middlegame (mg) and the endgame (eg)."]
    lines.append(f"version = {FORMAT_VERSION}")
    for term in TERMS:
        tables = [weights.table(term, phase) for phase in range(len(PHASES))]
        if any(map(any, tables)):
            axes = "".join(f" [{axis.title}]" for axis in term.axes)
            lines += ["", f"# {term.theme.capitalize()}: {term.meaning}.{axes}", f"[{term.name}]"]
            for key, table in zip(PHASES, tables, strict=True):
                lines.append(f"{key} = {_format_table(table, term, 0) if term.axes else table[0]}")
    if weights.search:
        lines += ["", "[search]", *(f"{name} = {value}" for name, value in weights.search.items())]
    for pair_term in PAIR_TERMS:
        if content := weights.pairs.get(pair_term.name):
            packed = base64.encodebytes(zlib.compress(content)).decode()
            lines += ["", f"# Pairs: {pair_term.meaning}. Not for editing, but the table may be deleted."]
            lines += [f"[{pair_term.name}]", f"packed = '''\n{packed}'''"]
    return "\n".join(lines) + "\n"
