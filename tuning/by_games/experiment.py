"""Knobs, the engine that has them, and the games in which to try them."""

import copy
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from eval.weights.file import MIDDLEGAME_SCALE, PER_CENT, Weights, format_weights, weights_fingerprint
from eval.weights.sources import BUILT_IN
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from tuning.by_games.knobs import Knob, check_knob, check_option_knob, parse_knob, parse_option_knob
from tuning.by_games.openbench import read_knobs
from tuning.match.engines.limits import Limits
from tuning.match.engines.pool import check_engine
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.openings import Opening, as_begun, book_fingerprint, load_openings
from tuning.runs.folder import stored_settings
from tuning.runs.settings import Unchecked
from tuning.runs.start import starting_weights, weights_to_resume
from tuning.runs.workers import WorkerConfig
from uci_engine import options
from uci_engine.search.parameters import by_todays_names
from uci_engine.settings import set_tunable

TUNING_HASH = 8
WEIGHTS_FILE, OPTIONS_FILE, START_FILE = "weights.toml", "options.txt", "start.toml"


def _texts(params: list[str]) -> Iterator[str]:
    return (text for group in params for text in group.split(","))


def _in_stored_unit(start: str, weights: Weights, out: Path) -> tuple[str, Weights]:
    """A resumed run's middlegame weights are in the unit that it began with, so its engine must take them so."""
    settings = stored_settings(out)
    scale = settings.get(MIDDLEGAME_SCALE, PER_CENT)
    if settings.get("start") != weights_fingerprint(weights) or scale == weights.middlegame_scale:
        return start, weights
    weights = replace(weights, middlegame_scale=scale)
    write_atomically(out / START_FILE, format_weights(weights))
    return str(out / START_FILE), weights


@dataclass(frozen=True)
class Experiment:
    knobs: list[Knob]
    base: EngineSpec
    weights: Weights | None  # None for another engine.
    openings: Sequence[Opening]
    seed: int

    def __post_init__(self) -> None:
        if len({knob.name for knob in self.knobs}) < len(self.knobs):
            raise InputError("the same parameter is named twice")
        if not self.knobs:
            raise InputError("name what to tune, with --param or --params")

    @staticmethod
    def plan(
        params: list[str],
        start: str,
        limits: Limits,
        openings: Path | None,
        seed: int,
        out: Path,
        listed: Path | None = None,
    ) -> "Experiment":
        start = weights_to_resume(start, out)
        start, weights = _in_stored_unit(start, starting_weights(start, out), out)
        stored = {knob["name"]: Knob(**knob) for knob in stored_settings(out).get("parameters", [])}
        knobs = [parse_knob(text, weights, stored) for text in _texts(params)]
        if listed:
            knobs += read_knobs(listed, lambda knob: check_knob(knob, weights, stored))
        eval_file = start if start.lower() in BUILT_IN else str(Path(start).expanduser().absolute())
        fixed = {options.EVAL_FILE.name: eval_file, options.HASH.name: str(TUNING_HASH)}
        base = EngineSpec(PLYWOOD, ("--tune",), "", None, fixed, limits)
        return Experiment(knobs, base, weights, load_openings(openings, seed), seed)

    @staticmethod
    def plan_for(
        engine: EngineSpec,
        params: list[str],
        openings: Path | None,
        seed: int,
        where: WorkerConfig,
        listed: Path | None = None,
    ) -> "Experiment":
        with where.open() as workers:
            (found,) = workers.run(check_engine, [(engine, False)])
        knobs = [parse_option_knob(text, found.options) for text in _texts(params)]
        if listed:
            knobs += read_knobs(listed, lambda knob: check_option_knob(knob, found.options))
        return Experiment(knobs, engine, None, load_openings(openings, seed), seed)

    def resuming(self, out: Path) -> "Experiment":
        return replace(self, openings=as_begun(self.openings, stored_settings(out)))

    @property
    def limits(self) -> Limits:
        return self.base.limits

    def starts(self) -> dict[str, float]:
        return {knob.name: float(knob.start) for knob in self.knobs}

    def settings(self) -> dict[str, object]:
        return {
            "parameters": [knob.settings() for knob in self.knobs],
            "start": self.weights and weights_fingerprint(self.weights),
            MIDDLEGAME_SCALE: Unchecked(self.weights and self.weights.middlegame_scale),
            "engine": None if self.weights else self.base.settings(),
            "limits": asdict(self.limits),
            "openings": book_fingerprint(self.openings, "{0.fen} {0.moves}"),
            "seed": self.seed,
        }

    def engine(self, name: str, values: Mapping[str, float]) -> EngineSpec:
        turned = {knob.name: knob.text(values[knob.name]) for knob in self.knobs}
        return replace(
            self.base, name=name, options=self.base.options | (by_todays_names(turned) if self.weights else turned)
        )

    def values_of(self, engine: EngineSpec) -> dict[str, str]:
        return {knob.name: engine.options[knob.name] for knob in self.knobs if knob.name in engine.options}

    def save(self, folder: Path, values: Mapping[str, float], forfeits: str) -> list[str]:
        """Write the starting weights with these values in, or the options to use, and describe the change."""
        lines = [
            f"{knob.name}: {knob.text(knob.start)} -> {knob.text(values[knob.name])}{forfeits}" for knob in self.knobs
        ]
        if not self.weights:
            settings = shlex.join(f"option.{knob.name}={knob.text(values[knob.name])}" for knob in self.knobs)
            write_atomically(folder / OPTIONS_FILE, f"{settings}\n")
            return [*lines, f"Options: {settings}"]
        weights = copy.deepcopy(self.weights)
        for name, value in by_todays_names(values).items():
            set_tunable(weights, name, round(value))
        write_atomically(folder / WEIGHTS_FILE, format_weights(weights))
        return [*lines, f"Weights: {folder / WEIGHTS_FILE}"]
