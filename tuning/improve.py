"""`plywood-lab improve`: data, a fit and a match, sharing out a budget of time."""

import time
from pathlib import Path
from typing import Any

from eval.weights.file import format_weights, weights_fingerprint
from plywood_base.files import write_atomically
from plywood_base.pages import write_page
from plywood_base.terminal import compile_with_progress, inform
from tuning.by_games.experiment import TUNING_HASH
from tuning.data.making.positions import WANDER_BUILD
from tuning.data.making.selfplay import run_selfplay
from tuning.data.teaching.label import label_new_positions
from tuning.data.teaching.teacher import Teacher
from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import load_openings
from tuning.match.game.referee import Rules
from tuning.match.scores.report import progress_plots
from tuning.match.scores.standings import Standings
from tuning.match.scores.wording import caveats, headline, mishaps
from tuning.match.tournament import Tournament, run_tournament
from tuning.runs.folder import RunFolder, read_json, write_json
from tuning.runs.start import starting_weights, weights_to_resume
from tuning.runs.workers import WorkerConfig
from tuning.texel.recipe import Recipe
from tuning.texel.run import WEIGHTS_FILE, run_texel
from tuning.texel.summary import REPORT_FILE
from uci_engine import options
from uci_engine.thinking.build import ENGINE_BUILD

STATE_FILE, START_FILE = "progress.json", "start.toml"
DATA_SHARE, SHORTEST_MINUTES = 0.7, 5
NODES = 5000
MATCH_LIMITS = Limits(nodes=NODES)
# Positions for each game of the match, which then takes about a quarter of the time that they took.
SELFPLAY_POSITIONS, TAUGHT_POSITIONS = 400, 12_000
FEWEST_PAIRS = 10
REGULARISATION = 300  # For self-play: firmer than for a large data set.


def _verdict(standings: Standings) -> str:
    found = standings.first.estimate
    assert found is not None
    result = f"{standings.first}, {found}{mishaps(standings)}."
    if found.low > 0:
        return f"The new weights won: {result}"
    if found.high < 0:
        return f"The new weights lost, so keep the old ones: {result}"
    return f"The new weights are not proven better: {result} More minutes would help."


def run_improve(
    minutes: float, start: str, teacher: Teacher | None, seed: int, out: Path, where: WorkerConfig
) -> list[str]:
    start = weights_to_resume(start, out)
    weights = starting_weights(start, out)
    settings = {
        "minutes": minutes,
        "start": weights_fingerprint(weights),
        "seed": seed,
        "teacher": teacher and teacher.settings(),
    }
    if teacher:
        with where.open() as workers:  # A mistake is named before the folder is claimed.
            teacher.examined(workers)
    if minutes < SHORTEST_MINUTES:
        inform("The fit and the match add a minute or two, however short the time.")
    with RunFolder(out, "improve", settings, [STATE_FILE, START_FILE, WEIGHTS_FILE, REPORT_FILE]):
        for build in (ENGINE_BUILD, WANDER_BUILD) if teacher else (ENGINE_BUILD,):
            compile_with_progress(build)
        write_atomically(out / START_FILE, format_weights(weights))
        state: dict[str, Any] = (
            read_json(out / STATE_FILE) if (out / STATE_FILE).exists() else {"seconds": 0, "positions": 0}
        )
        began = time.monotonic() - state["seconds"]

        def has_time() -> bool:
            state["seconds"] = time.monotonic() - began
            write_json(out / STATE_FILE, state)
            return bool(state["seconds"] < 60 * minutes * DATA_SHARE)

        if not state["positions"]:
            if teacher:
                state["positions"] = label_new_positions(out / "data", weights, teacher, seed, where, has_time)
            else:
                state["positions"] = run_selfplay(out / "data", weights, None, NODES, seed, where, has_time)
            write_json(out / STATE_FILE, state)

        recipe = Recipe(seed=seed) if teacher else Recipe(regularisation=REGULARISATION, seed=seed)
        fit = run_texel([out / "data"], weights, recipe, out / "fit")
        write_atomically(out / WEIGHTS_FILE, format_weights(fit.after))

        engines = [
            EngineSpec(
                PLYWOOD,
                (),
                name,
                None,
                {options.EVAL_FILE.name: str(path.absolute()), options.HASH.name: str(TUNING_HASH)},
                MATCH_LIMITS,
            )
            for name, path in (("new", out / WEIGHTS_FILE), ("start", out / START_FILE))
        ]
        openings = load_openings(None, seed)
        pairs = min(
            max(state["positions"] // (TAUGHT_POSITIONS if teacher else SELFPLAY_POSITIONS) // 2, FEWEST_PAIRS),
            len(openings),
        )
        match = Tournament(engines, 2 * pairs, openings, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN))
        standings = run_tournament(match, out / "match", where, allow_changed=True)
        write_page(
            out / REPORT_FILE,
            "tuning",
            "improve.html",
            start=start,
            teacher=teacher and teacher.label,
            verdict=_verdict(standings),
            positions=state["positions"],
            fit=fit,
            limits=MATCH_LIMITS,
            result=headline(standings),
            weights=(out / WEIGHTS_FILE).absolute(),
            plots=progress_plots(standings),
        )
    return [
        _verdict(standings),
        *caveats(standings),
        f"Weights: {out / WEIGHTS_FILE}",
        f"Report: {out / REPORT_FILE}",
    ]
