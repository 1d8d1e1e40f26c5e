"""Fitted weights as files: for programs, for people, and to paste into an engine's source."""

import json
import math
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.terms import PHASES
from plywood_base.errors import InputError, quoted
from plywood_base.files import plain_suffix
from plywood_base.text import whole_text
from tuning.texel.features.names import VERSION, Place, Tables, place_of

FORMAT_VERSION = 1
JSON_FILE, TOML_FILE, CPP_FILE, RUST_FILE, PYTHON_FILE = FILES = tuple(
    f"weights.{suffix}" for suffix in ("json", "toml", "h", "rs", "py")
)
ONE_PHASE = ("value",)
DECIMALS, VALUES_PER_LINE = 4, 8
HEADING = "Weights fitted by plywood-lab texel."

Values = Mapping[Place, list[float]]  # One for each phase.


@dataclass(frozen=True)
class Fitted:
    tables: Tables
    values: NDArray[np.float64]  # By cell and phase.
    are_whole: bool  # Their unit is small enough that source code gets integers.

    @property
    def phases(self) -> tuple[str, ...]:
        return PHASES if self.values.shape[1] == len(PHASES) else ONE_PHASE

    def arrays(self) -> dict[str, NDArray[np.float64]]:
        """With the phase last. A cell that no line has is zero."""
        arrays = {name: np.zeros((*shape, len(self.phases))) for name, shape in self.tables.shapes().items()}
        for place, cell in self.tables.cells.items():
            arrays[place.table][place.indices] = self.values[cell]
        return arrays


def _literal(array: NDArray[Any], brackets: str, form: str) -> str:
    if array.ndim == 0:
        return format(float(array), form)
    items = [_literal(part, brackets, form) for part in array]
    if array.ndim == 1 and len(items) <= 2 * VALUES_PER_LINE:
        return brackets[0] + ", ".join(items) + brackets[1]
    step = VALUES_PER_LINE if array.ndim == 1 else 1
    rows = "".join(", ".join(items[at : at + step]) + ",\n" for at in range(0, len(items), step))
    return f"{brackets[0]}\n{textwrap.indent(rows, '    ')}{brackets[1]}"


def _constants(fitted: Fitted) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, array in fitted.arrays().items():
        for at, phase in enumerate(fitted.phases):
            yield (name if fitted.phases == ONE_PHASE else f"{name}_{phase}").upper(), array[..., at]


def _source_files(fitted: Fitted) -> dict[str, str]:
    form, cpp_type, rust_type = ("z.0f", "int", "i32") if fitted.are_whole else (f"z.{DECIMALS}f", "double", "f64")
    cpp, rust, python = [f"// {HEADING}", "#pragma once", ""], [f"// {HEADING}", ""], [f"# {HEADING}", ""]
    for name, array in _constants(fitted):
        sizes = "".join(f"[{size}]" for size in array.shape)
        kind = "[" * array.ndim + rust_type + "".join(f"; {size}]" for size in reversed(array.shape))
        cpp.append(f"constexpr {cpp_type} {name}{sizes} = {_literal(array, '{}', form)};")
        rust.append(f"pub const {name}: {kind} = {_literal(array, '[]', form)};")
        python.append(f"{name} = {_literal(array, '[]', form)}")
    return {CPP_FILE: "\n".join(cpp), RUST_FILE: "\n".join(rust), PYTHON_FILE: "\n".join(python)}


def format_files(fitted: Fitted) -> dict[str, str]:
    """Each file's text, by its name."""
    toml = [f"# {HEADING}", f"{VERSION} = {FORMAT_VERSION}"]
    for name, array in fitted.arrays().items():
        rows = (_literal(array[..., at], "[]", f"z.{DECIMALS}f") for at in range(len(fitted.phases)))
        toml += ["", f"[{name}]", *(f"{phase} = {row}" for phase, row in zip(fitted.phases, rows, strict=True))]
    rounded = fitted.values.round(DECIMALS).tolist()
    entries = [f'"{VERSION}": {FORMAT_VERSION}']
    entries += [f'"{place}": {rounded[cell]}' for place, cell in sorted(fitted.tables.cells.items())]
    texts = {JSON_FILE: "{\n  " + ",\n  ".join(entries) + "\n}", TOML_FILE: "\n".join(toml), **_source_files(fitted)}
    return {name: f"{text}\n" for name, text in texts.items()}


def _entry(name: str, content: Any) -> Iterator[tuple[Place, list[float]]]:
    """A name with its values, or a table with its phases."""
    place = place_of(name)
    try:
        if isinstance(content, dict):
            phases = ONE_PHASE if set(content) == set(ONE_PHASE) else PHASES
            array = np.stack([np.array(content[phase], float) for phase in phases], axis=-1)
        else:
            array = np.array(content, float).reshape(-1)
    except (KeyError, TypeError, ValueError):
        array = np.array([math.nan])
    if not np.isfinite(array).all() or array.shape[-1] not in (1, len(PHASES)):
        raise InputError(f"{quoted(name)} must have one number, or two for the middlegame and the endgame")
    for indices in np.ndindex(array.shape[:-1]):
        yield Place(place.table, place.indices + indices), array[indices].tolist()


def read_values(path: Path) -> Values:
    """From a weights.json or weights.toml, which may be written by hand."""
    text = whole_text(path)
    try:
        content = json.loads(text) if plain_suffix(path) == ".json" else tomllib.loads(text)
        if not isinstance(content, dict) or content.pop(VERSION, FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(f"it is no file of weights for --features, of version {FORMAT_VERSION}")
        return dict(pair for name, entry in content.items() for pair in _entry(name, entry))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
