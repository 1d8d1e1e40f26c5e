"""The loop from data through a fit to a match, which shares out a budget of time."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from plywood_base.pages import write_page
from plywood_base.terminal import compile_with_progress, inform
from tuning.data.making.positions import WANDER_BUILD
from tuning.data.teaching.teacher import Teacher
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.referee import Rules
from tuning.match.scores.report import progress_plots
from tuning.match.scores.standings import Standings
from tuning.match.scores.statistics import estimate
from tuning.match.scores.wording import caveats, headline, mishaps, strength
from tuning.match.tournament import Tournament, run_tournament
from tuning.runs.folder import RunFolder, read_json, write_json
from tuning.runs.workers import WorkerConfig
from tuning.texel.summary import REPORT_FILE, FitSummary

STATE_FILE = "progress.json"
DATA_SHARE, USUAL_MINUTES, SHORTEST_MINUTES = 0.7, 20, 5
FEWEST_PAIRS = 10


class Learner(Protocol):
    """An engine whose weights are to be improved. Its methods are called in this order."""

    @property
    def name(self) -> str: ...

    @property
    def outputs(self) -> list[str]:
        """The names of the files that it writes. The first has the new weights."""

    def settings(self) -> dict[str, object]: ...

    def make_data(self, out: Path, where: WorkerConfig, has_time: Callable[[], bool]) -> int:
        """Fill the folder `data`, and return the number of its positions."""

    def fit(self, out: Path) -> FitSummary:
        """Fit in the folder `fit`, and write the new weights."""

    def engines(self, out: Path) -> list[EngineSpec]:
        """With the new weights, and with the starting ones."""

    def match_games(self, positions: int) -> int: ...

    def how_to_use(self, weights: Path) -> str: ...


def _verdict(standings: Standings) -> str:
    tally = standings.first
    found = estimate(tally.earned_pairs) if tally.rests_on_forfeits else tally.estimate
    result = f"{tally}, {strength(tally)}{mishaps(standings)}."
    if found and found.low > 0:
        return f"The new weights won: {result}"
    if found and found.high < 0:
        return f"The new weights lost, so keep the old ones: {result}"
    return f"The new weights are not proven better: {result} More minutes would help."


def _make_data(learner: Learner, minutes: float, out: Path, where: WorkerConfig) -> int:
    """The time that has been spent counts on when a run is resumed."""
    path = out / STATE_FILE
    state: dict[str, Any] = read_json(path) if path.exists() else {"seconds": 0, "positions": 0}
    began = time.monotonic() - state["seconds"]

    def has_time() -> bool:
        state["seconds"] = time.monotonic() - began
        write_json(path, state)
        return bool(state["seconds"] < 60 * minutes * DATA_SHARE)

    if not state["positions"]:
        state["positions"] = learner.make_data(out, where, has_time)
        write_json(path, state)
    return int(state["positions"])


def run_improve(
    learner: Learner, minutes: float | None, teacher: Teacher | None, seed: int, out: Path, where: WorkerConfig
) -> list[str]:
    settings = {"minutes": minutes, **learner.settings(), "seed": seed, "teacher": teacher and teacher.settings()}
    if teacher:
        with where.open() as workers:  # A mistake is named before the folder is claimed.
            teacher.examined(workers)
        compile_with_progress(WANDER_BUILD)
    if minutes and minutes < SHORTEST_MINUTES:
        inform("The fit and the match add a minute or two, however short the time.")
    weights = out / learner.outputs[0]
    with RunFolder(out, "improve", settings, [STATE_FILE, REPORT_FILE, *learner.outputs]):
        positions = _make_data(learner, minutes or USUAL_MINUTES, out, where)
        fit = learner.fit(out)
        inform(fit.headline())
        if not fit.gain.is_clear:
            inform(f"{fit.data_needed()} This run made {positions:,}: give more --minutes, and a new --out.")
        engines = learner.engines(out)
        openings = load_openings(None, seed)
        pairs = min(max(learner.match_games(positions) // 2, FEWEST_PAIRS), len(openings))
        match = Tournament(engines, 2 * pairs, openings, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN))
        standings = run_tournament(match, out / "match", where, allow_changed=True)
        write_page(
            out / REPORT_FILE,
            "tuning",
            "improve.html",
            start=learner.name,
            teacher=teacher and teacher.label,
            verdict=_verdict(standings),
            positions=positions,
            fit=fit,
            limits=engines[0].limits,
            result=headline(standings),
            weights=weights.name,
            how_to_use=learner.how_to_use(weights.resolve()),
            plots=progress_plots(standings),
        )
    return [_verdict(standings), *caveats(standings), f"Weights: {weights}", f"Report: {out / REPORT_FILE}"]
