"""What SPSA and Bayesian tuning turn: Plywood's parameters and weights, or any engine's options."""

import difflib
import json
import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields, replace

import numpy as np

from eval.weights.file import Weights, weight_slots
from plywood_base.errors import InputError, quoted
from plywood_base.listings import Listing
from tuning.match.engines.declared import Declared
from uci_engine import options
from uci_engine.search.parameters import FORMER_NAMES, PARAMETERS
from uci_engine.settings import search_parameters

OPENBENCH_RATE = 0.002
SMALLEST_WEIGHT_RANGE, SMALLEST_WEIGHT_STEP, STEPS_IN_RANGE = 50, 4, 10
DIGITS = 6
KNOB = re.compile(r"([^=]+?)(?:=(-?\d+))?(?::(-?\d+):(-?\d+))?")


@dataclass(frozen=True)
class Knob:
    name: str
    start: float
    minimum: float
    maximum: float
    step: float
    rate: float | None = None  # Its own, for SPSA.
    is_whole: bool = True

    def settings(self) -> dict[str, object]:
        """Without defaults, as older folders have it."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default}

    def text(self, value: float) -> str:
        """As the engine gets it."""
        return (
            str(round(value))
            if self.is_whole
            else np.format_float_positional(value, DIGITS, fractional=False, trim="0")
        )

    def clamp(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)

    @property
    def dimension(self) -> str:
        """As chess-tuning-tools writes a range."""
        return f"Integer({self.minimum}, {self.maximum})"


def _parts(text: str) -> re.Match[str]:
    match = KNOB.fullmatch(text.strip())
    if not match:
        raise InputError(f"--param takes NAME[=START][:MIN:MAX] with whole numbers, not {quoted(text)}")
    return match


def _with_range(name: str, start: int, low: int, high: int) -> Knob:
    if not low <= start <= high or low == high:
        raise InputError(f"--param {name}: the range {low} to {high} must be one that holds the start, {start}")
    return Knob(name, start, low, high, max((high - low) // STEPS_IN_RANGE, 1))


def _declared_as(name: str, declared: Mapping[str, Declared]) -> Declared:
    option = declared.get(" ".join(name.lower().split()))
    if option is None:
        raise InputError(f"the engine has no option {quoted(name)}")
    return option


def check_option_knob(knob: Knob, declared: Mapping[str, Declared]) -> Knob:
    option = _declared_as(knob.name, declared)
    for value in (knob.minimum, knob.maximum):
        option.command(knob.text(value))
    return replace(knob, name=option.name)


def check_knob(knob: Knob, weights: Weights, stored: Mapping[str, Knob]) -> Knob:
    if not knob.is_whole:
        raise InputError(f"{quoted(knob.name)} is a float, and Plywood's values are whole; is --engine missing?")
    start, low, high = map(knob.text, (knob.start, knob.minimum, knob.maximum))
    return replace(knob, name=parse_knob(f"{knob.name}={start}:{low}:{high}", weights, stored).name)


def parse_option_knob(text: str, declared: Mapping[str, Declared]) -> Knob:
    """What the text leaves out is as the engine declares it."""
    name, *given = _parts(text).groups()
    option = _declared_as(name, declared)
    try:
        numbers = [
            int(ours or str(theirs)) for ours, theirs in zip(given, (option.default, *option.bounds), strict=True)
        ]
    except ValueError:
        raise InputError(
            f"--param {name}: the engine declares no whole numbers for it; give NAME=START:MIN:MAX"
        ) from None
    for number in numbers:
        option.command(str(number))
    return _with_range(option.name, *numbers)


def parse_knob(text: str, weights: Weights, stored: Mapping[str, Knob]) -> Knob:
    """A run that is resumed keeps its `stored` knobs, though their parameters have been retuned or retired."""
    match = _parts(text.lower())
    name = match[1]
    if name not in PARAMETERS and name not in weight_slots() and name not in stored:
        near = difflib.get_close_matches(name, [*PARAMETERS, *weight_slots()])
        raise InputError(
            f"no parameter or weight is called {quoted(name)}" + (f"; try {', '.join(near)}" if near else "")
        )
    if name in stored and name in FORMER_NAMES:
        return stored[name]
    option = options.find_option(name)
    if name in stored:
        _, value, low, high, step, *_ = astuple(stored[name])
    elif name in PARAMETERS:
        value, (_, low, high, step) = search_parameters(weights)[name], PARAMETERS[name]
    else:
        value = weights.single(name)
        reach = max(abs(value), SMALLEST_WEIGHT_RANGE)
        low, high = max(value - reach, option.minimum), min(value + reach, option.maximum)
        step = max(reach // STEPS_IN_RANGE, SMALLEST_WEIGHT_STEP)
    start = value if match[2] is None else int(option.parse(match[2]))
    if match[3] is None:
        return Knob(name, start, min(low, start), max(high, start), step)
    return _with_range(name, start, int(option.parse(match[3])), int(option.parse(match[4])))


def format_parameters(form: str) -> str:
    knobs = [Knob(name, *parameter) for name, parameter in PARAMETERS.items()]
    if form == "ctt":
        return json.dumps({"parameter_ranges": {knob.name: knob.dimension for knob in knobs}}, indent=2)
    if form == "openbench":
        return "\n".join(
            f"{k.name}, int, {k.start}, {k.minimum}, {k.maximum}, {k.step}, {OPENBENCH_RATE}" for k in knobs
        )
    rows = [list(map(str, knob.settings().values())) for knob in knobs]
    return "\n".join(Listing("", ["name", "value", "min", "max", "step"], rows).table_lines())
