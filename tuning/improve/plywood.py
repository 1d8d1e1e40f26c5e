"""Improving Plywood's own weights."""

from collections.abc import Callable
from pathlib import Path

from eval.weights.file import format_weights, weights_fingerprint
from plywood_base.files import write_atomically
from plywood_base.terminal import compile_with_progress
from tuning.by_games.experiment import START_FILE, TUNING_HASH
from tuning.data.making.selfplay import run_selfplay
from tuning.data.teaching.label import label_new_positions
from tuning.data.teaching.teacher import Teacher
from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.runs.start import starting_weights, weights_to_resume
from tuning.runs.workers import WorkerConfig
from tuning.texel.recipe import Recipe
from tuning.texel.run import WEIGHTS_FILE, run_texel
from tuning.texel.summary import FitSummary
from uci_engine import options
from uci_engine.thinking.build import ENGINE_BUILD

NODES = 5000
MATCH_LIMITS = Limits(nodes=NODES)
# Positions for each game of the match, which then takes about a quarter of the time that they took.
SELFPLAY_POSITIONS, TAUGHT_POSITIONS = 400, 12_000
REGULARISATION = 300  # For self-play: firmer than for a large data set.


class PlywoodLearner:
    def __init__(self, start: str, nodes: int | None, teacher: Teacher | None, seed: int, out: Path) -> None:
        self.name = weights_to_resume(start, out)
        self.outputs = [WEIGHTS_FILE, START_FILE]
        self._weights = starting_weights(self.name, out)
        self._nodes, self._teacher, self._seed = nodes, teacher, seed
        compile_with_progress(ENGINE_BUILD)

    def settings(self) -> dict[str, object]:
        return {"start": weights_fingerprint(self._weights), "nodes": self._nodes}

    def make_data(self, out: Path, where: WorkerConfig, has_time: Callable[[], bool]) -> int:
        data, weights, seed = out / "data", self._weights, self._seed
        if self._teacher:
            return label_new_positions(data, weights, self._teacher, seed, where, lambda positions: has_time())
        return run_selfplay(data, weights, None, self._nodes or NODES, seed, where, lambda games: has_time())

    def fit(self, out: Path) -> FitSummary:
        recipe = Recipe(regularisation=None if self._teacher else REGULARISATION, seed=self._seed)
        fit = run_texel([out / "data"], self._weights, recipe, out / "fit")
        write_atomically(out / START_FILE, format_weights(self._weights))
        write_atomically(out / WEIGHTS_FILE, format_weights(fit.after))
        return fit

    def engines(self, out: Path) -> list[EngineSpec]:
        limits = Limits(nodes=self._nodes) or MATCH_LIMITS
        engines = []
        for name, file in (("new", WEIGHTS_FILE), ("start", START_FILE)):
            chosen = {options.EVAL_FILE.name: str((out / file).absolute()), options.HASH.name: str(TUNING_HASH)}
            engines.append(EngineSpec(PLYWOOD, name=name, options=chosen, limits=limits))
        return engines

    def match_games(self, positions: int) -> int:
        return positions // (TAUGHT_POSITIONS if self._teacher else SELFPLAY_POSITIONS)

    def how_to_use(self, weights: Path) -> str:
        return f"set the option EvalFile to {weights}"
