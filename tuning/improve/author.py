"""Improving the weights of an author's own engine. All work is done in copies of the working tree."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from tuning.data.formats.sources import read_unlabelled
from tuning.data.making.engine_play import SelfPlayer, run_engine_play
from tuning.data.teaching.label import label_new_positions
from tuning.data.teaching.teacher import Teacher
from tuning.improve.temporal_difference import relabelled
from tuning.match.engines.limits import Limits
from tuning.match.engines.projects import PROJECT_TOML, AuthorsProject
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.referee import Rules
from tuning.runs.workers import WorkerConfig
from tuning.texel.features.command import check_command, write_features
from tuning.texel.features.run import run_features
from tuning.texel.features.start import StartFile
from tuning.texel.recipe import Recipe
from tuning.texel.summary import FitSummary

LIMITS = Limits(nodes=500)
# Without --minutes, this much data is made. It is enough for piece-square tables.
USUAL_GAMES, USUAL_TAUGHT_POSITIONS = 800, 300_000
# Positions for each game of the match.
SELFPLAY_POSITIONS, TAUGHT_POSITIONS, MOST_GAMES = 200, 1000, 2000
FEATURES_FILE = "features.txt"


class AuthorsLearner:
    def __init__(
        self, project: AuthorsProject, limits: Limits, teacher: Teacher | None, seed: int, fills_time: bool
    ) -> None:
        if not (project.features and project.weights):
            raise InputError(f"improve needs both features and weights in {project.repository.root / PROJECT_TOML}")
        self._project, self._teacher, self._seed, self._fills_time = project, teacher, seed, fills_time
        self._weights_name = project.weights
        self.name = project.name
        self.outputs = [Path(project.weights).name, FEATURES_FILE]
        project.report_untracked()
        self._tree = project.snapshot()
        self._start = replace(project.engine_in(self._tree, "start"), limits=limits or LIMITS)
        copy = Path(str(self._start.folder))
        self._start_path = project.file_in_copy(project.weights, copy)
        self._command = project.program_in_copy(project.features, copy, "start")
        check_command(self._command, self._start_path)

    def settings(self) -> dict[str, object]:
        return {"working tree": Path(str(self._start.folder)).name, "limit": str(self._start.limits)}

    def make_data(self, out: Path, where: WorkerConfig, has_time: Callable[[], bool]) -> int:
        usual = USUAL_TAUGHT_POSITIONS if self._teacher else USUAL_GAMES

        def wants_more(made: int) -> bool:
            return has_time() and (self._fills_time or made < usual)

        data = out / "data"
        if self._teacher:
            return label_new_positions(data, load_weights("default"), self._teacher, self._seed, where, wants_more)
        player = SelfPlayer(self._start, Rules.stall_seconds)
        return run_engine_play(player, None, self._seed, True, data, where, wants_more)

    def fit(self, out: Path) -> FitSummary:
        features = out / FEATURES_FILE
        if not features.exists():
            positions = read_unlabelled(out / "data")
            chunks = positions.chunks() if self._teacher else relabelled(positions)
            write_features(self._command, chunks, len(positions), features)
        fit = run_features([features], self._start_path, Recipe(seed=self._seed), out / "fit", keeps_form=True)
        self._fitted_text = StartFile(self._start_path, fit.fitted.index).with_values(fit.fitted)
        write_atomically(out / self.outputs[0], self._fitted_text)
        return fit

    def engines(self, out: Path) -> list[EngineSpec]:
        tree = replace(self._tree, replaced={self._weights_name: self._fitted_text})
        return [replace(self._project.engine_in(tree, "new"), limits=self._start.limits), self._start]

    def match_games(self, positions: int) -> int:
        return min(positions // (TAUGHT_POSITIONS if self._teacher else SELFPLAY_POSITIONS), MOST_GAMES)

    def how_to_use(self, weights: Path) -> str:
        return f"copy {weights} over {self._project.repository.root / self._weights_name}"
