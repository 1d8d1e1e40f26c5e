"""Fitted weights as files: for programs, for people, and to paste into an engine's source."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.terms import PHASES
from tuning.texel.features.names import NO_CELL, VERSION, Place, TermIndex

FORMAT_VERSION = 1
JSON_FILE, TOML_FILE = "weights.json", "weights.toml"
CPP_FILE, RUST_FILE, PYTHON_FILE = "weights.h", "weights.rs", "weights.py"
FILES = {CPP_FILE: "C++", RUST_FILE: "Rust", PYTHON_FILE: "Python", JSON_FILE: "JSON", TOML_FILE: "TOML"}
ONE_PHASE = ("value",)
DECIMALS, VALUES_PER_LINE = 4, 8
HEADING = "Weights fitted by plywood-lab texel."


@dataclass(frozen=True)
class FittedWeights:
    index: TermIndex
    values: NDArray[np.float64]  # By cell and phase.
    are_whole: bool  # Their unit is small enough that source code gets integers.

    @property
    def phases(self) -> tuple[str, ...]:
        return PHASES if self.values.shape[1] == len(PHASES) else ONE_PHASE

    def arrays(self) -> dict[str, NDArray[np.float64]]:
        """With the phase last. A cell that no line has is zero."""
        tables = self.index.tables()
        return {name: np.where(cells[..., None] == NO_CELL, 0, self.values[cells]) for name, cells in tables.items()}

    def rounded(self, place: Place) -> list[float]:
        return list(self.values[self.index.cells[place]].round(DECIMALS).tolist())


def number_format(is_whole: bool) -> str:
    return "z.0f" if is_whole else f"z.{DECIMALS}f"


def literal(array: NDArray[Any], brackets: str, form: str) -> str:
    if array.ndim == 0:
        return format(float(array), form)
    items = [literal(part, brackets, form) for part in array]
    if array.ndim == 1 and len(items) <= 2 * VALUES_PER_LINE:
        return brackets[0] + ", ".join(items) + brackets[1]
    step = VALUES_PER_LINE if array.ndim == 1 else 1
    rows = "".join(", ".join(items[at : at + step]) + ",\n" for at in range(0, len(items), step))
    return f"{brackets[0]}\n{textwrap.indent(rows, '    ')}{brackets[1]}"


def _constants(fitted: FittedWeights) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, array in fitted.arrays().items():
        for at, phase in enumerate(fitted.phases):
            yield (name if fitted.phases == ONE_PHASE else f"{name}_{phase}").upper(), array[..., at]


def _source_files(fitted: FittedWeights) -> dict[str, str]:
    form = number_format(fitted.are_whole)
    cpp_type, rust_type = ("int", "i32") if fitted.are_whole else ("double", "f64")
    cpp = [f"// {HEADING}", "#pragma once", ""]
    rust = [f"// {HEADING}", ""]
    python = [f"# {HEADING}", ""]
    for name, array in _constants(fitted):
        sizes = "".join(f"[{size}]" for size in array.shape)
        kind = "[" * array.ndim + rust_type + "".join(f"; {size}]" for size in reversed(array.shape))
        cpp.append(f"constexpr {cpp_type} {name}{sizes} = {literal(array, '{}', form)};")
        rust.append(f"pub const {name}: {kind} = {literal(array, '[]', form)};")
        python.append(f"{name} = {literal(array, '[]', form)}")
    return {CPP_FILE: "\n".join(cpp), RUST_FILE: "\n".join(rust), PYTHON_FILE: "\n".join(python)}


def format_files(fitted: FittedWeights) -> dict[str, str]:
    """Each file's text, by its name."""
    toml = [f"# {HEADING}", f"{VERSION} = {FORMAT_VERSION}"]
    for name, array in fitted.arrays().items():
        rows = (literal(array[..., at], "[]", number_format(False)) for at in range(len(fitted.phases)))
        toml += ["", f"[{name}]", *(f"{phase} = {row}" for phase, row in zip(fitted.phases, rows, strict=True))]
    entries = [f'"{VERSION}": {FORMAT_VERSION}']
    entries += [f'"{place}": {fitted.rounded(place)}' for place in sorted(fitted.index.cells)]
    texts = {JSON_FILE: "{\n  " + ",\n  ".join(entries) + "\n}", TOML_FILE: "\n".join(toml), **_source_files(fitted)}
    return {name: f"{text}\n" for name, text in texts.items()}
