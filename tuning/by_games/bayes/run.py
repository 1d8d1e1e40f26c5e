"""`plywood-lab bayes`: configure `tune local`, follow its log, and stop it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.jit.build import SOURCE_ROOT
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.by_games.bayes import cutechess, launcher
from tuning.by_games.bayes.environment import tool_python
from tuning.by_games.knobs import Experiment
from tuning.match.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.runs.folder import RunFolder, write_json
from tuning.runs.workers import default_concurrency, kill_family
from uci_engine.options import WAIT_FOR_COMPILE
from uci_engine.thinking.build import ENGINE_BUILD

CONFIG_FILE, OPENINGS_FILE, DATA_FILE, PLOTS_FOLDER = "config.json", "openings.epd", "data.npz", "plots"
OPTIMUM_FILE, WEIGHTS_FILE = "optimum.json", "weights.toml"
MOST_INITIAL_POINTS = 16
PLOT_EVERY = 10


def _config(experiment: Experiment, iterations: int, rounds: int, concurrency: int) -> dict[str, Any]:
    """The first engine is tuned. The second stays at the starting values."""
    limits = experiment.limits
    engines = [
        {
            "command": f'"{sys.executable}" -P -m uci_engine --tune',
            "fixed_parameters": {**experiment.engine("", values).options, WAIT_FOR_COMPILE.name: "true"},
        }
        for values in ({}, experiment.starts())
    ]
    given = {"tc": limits.clock, "npm": limits.nodes, "depth": limits.depth}
    return {
        "engines": engines,
        "parameter_ranges": {knob.name: knob.dimension for knob in experiment.knobs},
        **{f"engine{number}_{key}": str(value) for number in (1, 2) for key, value in given.items() if value},
        "rounds": rounds,
        "concurrency": concurrency,
        "opening_file": OPENINGS_FILE,
        "adjudicate_draws": True,
        "draw_movenumber": QUICK_DRAW.after_move,
        "draw_movecount": QUICK_DRAW.moves,
        "draw_score": QUICK_DRAW.score,
        "adjudicate_resign": True,
        "resign_movecount": QUICK_RESIGN.moves,
        "resign_score": QUICK_RESIGN.score,
        "resign_twosided": True,
        "n_initial_points": min(max(iterations // 2, 2), MOST_INITIAL_POINTS),
        # The plots are slow. This interval divides the iterations, so that the last one has them.
        "plot_every": max(step for step in range(1, PLOT_EVERY + 1) if iterations % step == 0),
        "plot_path": PLOTS_FOLDER,
        "random_seed": experiment.seed,
    }


def _environment(out: Path, seed: int) -> dict[str, str]:
    environment = {**os.environ, "MPLBACKEND": "Agg"}
    if shutil.which("cutechess-cli"):
        return environment
    if os.name == "nt":
        raise InputError("on Windows, bayes needs cutechess-cli on the PATH")
    stand_in = (out / "bin" / "cutechess-cli").absolute()
    stand_in.parent.mkdir(exist_ok=True)
    command = ["env", f"PYTHONPATH={SOURCE_ROOT}", sys.executable, "-P", "-m", cutechess.__name__, str(seed)]
    write_atomically(stand_in, f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    stand_in.chmod(0o755)
    return {**environment, "PATH": os.pathsep.join([str(stand_in.parent), os.environ.get("PATH", "")])}


def _run_tool(out: Path, iterations: int, seed: int) -> dict[str, float]:
    """Returns the last optimum that the tool reported, if any."""
    command = [str(tool_python()), "-I", "-u", launcher.__file__, str(seed), "local", "-c", CONFIG_FILE]
    optimum: dict[str, float] = {}
    previous, iteration = "", 0
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    tool = subprocess.Popen(command, cwd=out, env=_environment(out, seed), text=True, errors="replace", **pipes)
    assert tool.stdout is not None
    with tool, ProgressBar("Iterations", iterations) as bar:
        try:
            for line in tool.stdout:
                if started := re.search(r"Starting iteration (\d+)", line):
                    iteration = int(started[1])
                elif "Current optimum" in previous:
                    optimum = {
                        name: float(value) for name, value in re.findall(r"'(\w+)': [\w.]*?\(?(-?\d+)[,)}]", line)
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


def run_bayes(experiment: Experiment, iterations: int, rounds: int, out: Path, concurrency: int | None) -> list[str]:
    if experiment.openings[0].chess960:
        raise InputError("chess-tuning-tools cannot play Chess960 openings")
    with RunFolder(out, "bayes", {**experiment.settings(), "rounds": rounds}, [CONFIG_FILE, DATA_FILE, WEIGHTS_FILE]):
        compile_with_progress(ENGINE_BUILD)
        config = _config(experiment, iterations, rounds, concurrency or default_concurrency())
        write_atomically(out / CONFIG_FILE, json.dumps(config, indent=2))
        write_atomically(out / OPENINGS_FILE, "".join(f"{opening.board().epd()}\n" for opening in experiment.openings))
        (out / cutechess.FAILURE_FILE).unlink(missing_ok=True)
        modelled = _run_tool(out, iterations, experiment.seed)
        optimum, note = (modelled, f"Plots: {out / PLOTS_FOLDER}") if modelled else _without_model(experiment, out)
        write_json(out / OPTIMUM_FILE, {"optimum": optimum, "from_model": bool(modelled)})
        return [*experiment.save(out / WEIGHTS_FILE, optimum), note]
