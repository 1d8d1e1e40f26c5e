"""OpenBench's list of SPSA parameters."""

import csv
import math
from collections.abc import Callable
from pathlib import Path

from plywood_base.errors import InputError, quoted
from plywood_base.text import numbered_lines
from tuning.by_games.knobs import Knob

FORM = "name, int|float, start, min, max, c, r"


def _knob(line: str) -> Knob:
    try:
        name, kind, *texts = (cell.strip() for cell in next(csv.reader([line], skipinitialspace=True)))
        start, low, high, nudge, rate = numbers = [float(text) for text in texts]
    except (ValueError, csv.Error):
        raise InputError(f"expected {FORM}; found {quoted(line)}") from None
    if kind not in ("int", "float"):
        raise InputError(f"the type must be int or float, not {quoted(kind)}")
    if not all(map(math.isfinite, numbers)) or min(nudge, rate) <= 0:
        raise InputError("all numbers must be finite, and c and r above zero")
    if not low <= start <= high or low == high:
        raise InputError(f"the range {low:g} to {high:g} must be one that holds the start, {start:g}")
    return Knob(name, start, low, high, nudge, rate, is_whole=kind == "int")


def read_knobs(path: Path, checked: Callable[[Knob], Knob]) -> list[Knob]:
    """`checked` refuses a knob that the engine cannot take, and spells its name as the engine does."""
    knobs = []
    for number, line in numbered_lines(path):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                knobs.append(checked(_knob(line)))
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from None
    if not knobs:
        raise InputError(f"{path} lists no parameter")
    return knobs
