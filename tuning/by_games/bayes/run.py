"""`plywood-lab bayes`: configure `tune local`, follow its log, and stop it."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.jit.build import child_environment
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.by_games.bayes import cutechess, launcher
from tuning.by_games.bayes.environment import tool_python
from tuning.by_games.experiment import OPTIONS_FILE, WEIGHTS_FILE, Experiment
from tuning.by_games.forfeits import FORFEIT_FILES, Forfeits
from tuning.match.builds import Builds
from tuning.match.engines.cute_chess import FILE_NAME
from tuning.match.game.openings import LARGEST_CHECKED_BOOK
from tuning.runs.folder import RunFolder, write_json
from tuning.runs.workers import WorkerConfig, kill_family
from uci_engine.thinking.build import ENGINE_BUILD

CONFIG_FILE, DATA_FILE, OPTIMUM_FILE, PLOTS_FOLDER = "config.json", "data.npz", "optimum.json", "plots"
MOST_INITIAL_POINTS = 16
PLOT_EVERY = 10


def _config(experiment: Experiment, iterations: int, rounds: int) -> dict[str, Any]:
    """The first engine is tuned, and the second stays at the starting values. Our referee knows how to start them."""
    return {
        "engines": [{"command": "engine", "fixed_parameters": {}}] * 2,
        "parameter_ranges": {knob.name: knob.dimension for knob in experiment.knobs},
        "engine1_depth": 1,  # The tool wants limits and openings, and only passes them on.
        "engine2_depth": 1,
        "opening_file": cutechess.OPENINGS_FILE,
        "rounds": rounds,
        "n_initial_points": min(max(iterations // 2, 2), MOST_INITIAL_POINTS),
        # The plots are slow. This interval divides the iterations, so that the last one has them.
        "plot_every": max(step for step in range(1, PLOT_EVERY + 1) if iterations % step == 0),
        "plot_path": PLOTS_FOLDER,
        "random_seed": experiment.seed,
    }


def _run_tool(out: Path, iterations: int, seed: int) -> dict[str, float]:
    """Returns the last optimum that the tool reported, if any."""
    referee = json.dumps([sys.executable, "-P", "-m", cutechess.__name__])
    command = [str(tool_python()), "-I", "-u", launcher.__file__, str(seed), referee, "local", "-c", CONFIG_FILE]
    optimum: dict[str, float] = {}
    previous, iteration = "", 0
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    tool = subprocess.Popen(
        command, cwd=out, env=child_environment() | {"MPLBACKEND": "Agg"}, text=True, errors="replace", **pipes
    )
    assert tool.stdout is not None
    with tool, ProgressBar("Iterations", iterations) as bar:
        try:
            for line in tool.stdout:
                if started := re.search(r"Starting iteration (\d+)", line):
                    iteration = int(started[1])
                elif "Current optimum" in previous:
                    optimum = {
                        name: float(value) for name, value in re.findall(r"'([^']+)': [\w.]*?\(?(-?\d+)[,)}]", line)
                    }
                previous = line
                bar.update(
                    min(iteration, iterations), ", ".join(f"{name} {value:g}" for name, value in optimum.items())
                )
                if iteration >= iterations and "Testing {" in line:  # The results and plots come before this.
                    return optimum
        finally:
            kill_family(tool.pid)
    failure = out / cutechess.FAILURE_FILE
    raise InputError(
        f"chess-tuning-tools stopped: {failure.read_text('utf-8') if failure.exists() else previous.strip()}"
    )


def _without_model(experiment: Experiment, out: Path) -> tuple[dict[str, float], str]:
    """The best point tried, or the starting values if none beat them, and a line that says so."""
    with np.load(out / DATA_FILE) as data:
        points, leads = data["arr_0"], -data["arr_1"]  # The tool minimises.
    if len(leads) > 1 and np.ptp(leads) < launcher.TIE:
        reason = "Every point scored the same, so there is no model"
    else:
        reason = "Too few iterations for a model"
    if leads.max() < launcher.TIE:
        return experiment.starts(), f"{reason}. No point beat the starting values, which are kept."
    best = {knob.name: float(value) for knob, value in zip(experiment.knobs, points[leads.argmax()], strict=True)}
    return best, f"{reason}. This is the best point tried."


def run_bayes(
    experiment: Experiment,
    iterations: int,
    rounds: int,
    out: Path,
    concurrency: int | None,
    allow_changed: bool = False,
) -> list[str]:
    if experiment.openings[0].chess960:
        raise InputError("chess-tuning-tools cannot play Chess960 openings")
    outputs = [CONFIG_FILE, DATA_FILE, WEIGHTS_FILE, OPTIONS_FILE, cutechess.PLAN_FILE, FILE_NAME, *FORFEIT_FILES]
    with RunFolder(out, "bayes", {**experiment.settings(), "rounds": rounds}, outputs):
        with WorkerConfig(1).open() as workers:
            Builds(out, [experiment.base], workers).check((out / DATA_FILE).exists(), allow_changed)
        if experiment.weights:
            compile_with_progress(ENGINE_BUILD)
        write_atomically(out / CONFIG_FILE, json.dumps(_config(experiment, iterations, rounds), indent=2))
        plan = {"seed": experiment.seed, "rounds": rounds, "concurrency": concurrency, "folder": str(Path.cwd())}
        engine = asdict(experiment.engine("", experiment.starts()))
        write_json(out / cutechess.PLAN_FILE, plan | {"engine": engine})
        epds = "".join(f"{opening.board().epd()}\n" for opening in islice(experiment.openings, LARGEST_CHECKED_BOOK))
        write_atomically(out / cutechess.OPENINGS_FILE, epds)
        (out / cutechess.FAILURE_FILE).unlink(missing_ok=True)
        modelled = _run_tool(out, iterations, experiment.seed)
        forfeits, games = Forfeits(out), cutechess.games_in(out / cutechess.PGN_FILE)
        forfeits.check(games, is_over=True)
        optimum, note = (modelled, f"Plots: {out / PLOTS_FOLDER}") if modelled else _without_model(experiment, out)
        write_json(out / OPTIMUM_FILE, {"optimum": optimum, "from_model": bool(modelled)})
        return [*experiment.save(out, optimum, forfeits.clause(games)), *forfeits.lines(), note]
