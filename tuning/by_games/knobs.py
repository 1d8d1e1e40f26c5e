"""What SPSA and Bayesian tuning turn: search parameters and single weights."""

import copy
import difflib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from eval.weight_file import BUILT_IN, Weights, format_weights, weight_slots
from plywood_base.errors import InputError, quoted
from plywood_base.files import write_atomically
from tuning.match.engines import PLYWOOD, EngineSpec, Limits
from tuning.match.openings import Opening, load_openings
from tuning.runs.folder import fingerprint, stored_settings, weights_fingerprint, weights_to_resume
from uci_engine import options
from uci_engine.search.parameters import PARAMETERS
from uci_engine.settings import load_checked_weights, search_parameters, set_tunable

OPENBENCH_RATE = 0.002
SMALLEST_WEIGHT_RANGE, SMALLEST_WEIGHT_STEP, STEPS_IN_RANGE = 50, 4, 10
TUNING_HASH = 8
KNOB = re.compile(r"(\w+)(?:=(-?\d+))?(?::(-?\d+):(-?\d+))?")


@dataclass(frozen=True)
class Knob:
    name: str
    start: int
    minimum: int
    maximum: int
    step: int

    def clamp(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)

    @property
    def dimension(self) -> str:
        """As chess-tuning-tools writes a range."""
        return f"Integer({self.minimum}, {self.maximum})"


def parse_knob(text: str, weights: Weights, stored: Mapping[str, Knob]) -> Knob:
    """A run that is resumed keeps its `stored` knobs, though their parameters have been retuned or retired."""
    match = KNOB.fullmatch(text.strip().lower())
    if not match:
        raise InputError(f"--param takes NAME[=START][:MIN:MAX] with whole numbers, not {quoted(text)}")
    name = match[1]
    if name not in PARAMETERS and name not in weight_slots() and name not in stored:
        near = difflib.get_close_matches(name, [*PARAMETERS, *weight_slots()])
        raise InputError(
            f"no parameter or weight is called {quoted(name)}" + (f"; try {', '.join(near)}" if near else "")
        )
    option = options.find_option(name)
    if name in stored:
        _, value, low, high, step = astuple(stored[name])
    elif name in PARAMETERS:
        value, (_, low, high, step) = search_parameters(weights)[name], PARAMETERS[name]
    else:
        value = weights.values[weight_slots()[name]]
        reach = max(abs(value), SMALLEST_WEIGHT_RANGE)
        low, high = max(value - reach, option.minimum), min(value + reach, option.maximum)
        step = max(reach // STEPS_IN_RANGE, SMALLEST_WEIGHT_STEP)
    start = value if match[2] is None else int(option.parse(match[2]))
    if match[3] is None:
        return Knob(name, start, min(low, start), max(high, start), step)
    low, high = int(option.parse(match[3])), int(option.parse(match[4]))
    if not low <= start <= high or low == high:
        raise InputError(f"--param {name}: the range {low} to {high} must be one that holds the start, {start}")
    return Knob(name, start, low, high, max((high - low) // STEPS_IN_RANGE, 1))


def format_parameters(form: str) -> str:
    knobs = [Knob(name, *parameter) for name, parameter in PARAMETERS.items()]
    if form == "ctt":
        return json.dumps({"parameter_ranges": {knob.name: knob.dimension for knob in knobs}}, indent=2)
    if form == "openbench":
        return "\n".join(
            f"{k.name}, int, {k.start}, {k.minimum}, {k.maximum}, {k.step}, {OPENBENCH_RATE}" for k in knobs
        )
    rows = [("name", "value", "min", "max", "step"), *(asdict(knob).values() for knob in knobs)]
    return "\n".join("{:32}{:>7}{:>7}{:>7}{:>7}".format(*row) for row in rows)


@dataclass(frozen=True)
class Experiment:
    """The knobs, and the games in which to try them."""

    knobs: list[Knob]
    eval_file: str
    weights: Weights
    limits: Limits
    openings: list[Opening]
    seed: int

    @staticmethod
    def plan(
        params: list[str], start: str, limits: Limits, openings: Path | None, seed: int, out: Path
    ) -> "Experiment":
        start = weights_to_resume(start, out)
        weights = load_checked_weights(start)
        stored = {knob["name"]: Knob(**knob) for knob in stored_settings(out).get("parameters", [])}
        knobs = [parse_knob(text, weights, stored) for group in params for text in group.split(",")]
        if len({knob.name for knob in knobs}) < len(knobs):
            raise InputError("--param names the same thing twice")
        eval_file = start if start.lower() in BUILT_IN else str(Path(start).expanduser().absolute())
        return Experiment(knobs, eval_file, weights, limits, load_openings(openings, seed), seed)

    def starts(self) -> dict[str, float]:
        return {knob.name: float(knob.start) for knob in self.knobs}

    def settings(self) -> dict[str, object]:
        return {
            "parameters": [asdict(knob) for knob in self.knobs],
            "start": weights_fingerprint(self.weights),
            "limits": asdict(self.limits),
            "openings": fingerprint(f"{opening.fen} {opening.moves}" for opening in self.openings),
            "seed": self.seed,
        }

    def engine(self, name: str, values: Mapping[str, float]) -> EngineSpec:
        fixed = {options.EVAL_FILE.name: self.eval_file, options.HASH.name: str(TUNING_HASH)}
        turned = {name: str(round(value)) for name, value in values.items()}
        return EngineSpec(PLYWOOD, ("--tune",), name, None, fixed | turned, self.limits)

    def save(self, path: Path, values: Mapping[str, float]) -> list[str]:
        """Write the starting weights with these values in, and describe the change."""
        weights = copy.deepcopy(self.weights)
        for name, value in values.items():
            set_tunable(weights, name, round(value))
        write_atomically(path, format_weights(weights))
        return [
            *(f"{knob.name}: {knob.start} -> {round(values[knob.name])}" for knob in self.knobs),
            f"Weights: {path}",
        ]
