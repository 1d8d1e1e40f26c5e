"""SPSA: nudge all values at once in a random direction, play plus against minus, and follow the winner."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

from plywood_base.journal import Journal
from plywood_base.pages import write_page
from plywood_base.plots import GREY, inline_svg, new_figure
from plywood_base.terminal import ProgressBar
from tuning.by_games.experiment import OPTIONS_FILE, WEIGHTS_FILE, Experiment
from tuning.match.engines.pool import check_engine
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.referee import Pairing, Rules, play_game
from tuning.runs.folder import RunFolder
from tuning.runs.workers import Site

JOURNAL_FILE, REPORT_FILE = "pairs.jsonl", "report.html"
# Spall's exponents for the decay of step and perturbation, and the share of the run that steadies the start.
STEP_DECAY, PERTURBATION_DECAY, STABILITY = 0.602, 0.101, 0.1
PLOT_COLUMNS, MOST_PLOTTED = 3, 500


class Spsa:
    """Each knob's `step` is its last perturbation. One point won then moves it by `rate` of that."""

    def __init__(self, experiment: Experiment, iterations: int, rate: float) -> None:
        self._experiment, self._iterations, self._rate = experiment, iterations, rate
        self.values = experiment.starts()
        self.done: set[int] = set()
        self.trajectory = [(0, dict(self.values))]

    def _perturbation(self, iteration: int) -> dict[str, float]:
        rng = random.Random(f"{self._experiment.seed}/{iteration}")
        size = (self._iterations / (iteration + 1)) ** PERTURBATION_DECAY
        return {knob.name: rng.choice((-1, 1)) * size * knob.step for knob in self._experiment.knobs}

    def probe(self, iteration: int, sign: int) -> dict[str, float]:
        delta = self._perturbation(iteration)
        return {
            knob.name: knob.clamp(self.values[knob.name] + sign * delta[knob.name]) for knob in self._experiment.knobs
        }

    def update(self, iteration: int, lead: float) -> None:
        """`lead` is the wins less the losses of the plus side in the pair."""
        delta, settle = self._perturbation(iteration), STABILITY * self._iterations
        gain = self._rate * ((settle + self._iterations) / (settle + iteration + 1)) ** STEP_DECAY
        for knob in self._experiment.knobs:
            self.values[knob.name] = knob.clamp(self.values[knob.name] + gain * lead * knob.step**2 / delta[knob.name])
        self.done.add(iteration)
        if len(self.done) % math.ceil(self._iterations / MOST_PLOTTED) == 0:
            self.trajectory.append((len(self.done), dict(self.values)))

    def pairs(self) -> Iterator[tuple[Pairing, Pairing]]:
        """Lazy, so that each pair is made from the values as they then stand."""
        experiment, rules = self._experiment, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN)
        for iteration in range(self._iterations):
            if iteration not in self.done:
                plus, minus = (
                    experiment.engine(name, self.probe(iteration, sign)) for name, sign in (("plus", 1), ("minus", -1))
                )
                opening = experiment.openings[iteration % len(experiment.openings)]
                yield (Pairing(iteration, plus, minus, opening, rules), Pairing(iteration, minus, plus, opening, rules))


def play_pair(pair: tuple[Pairing, Pairing]) -> tuple[int, float]:
    as_white, as_black = map(play_game, pair)
    return as_white.number, 2 * (as_white.white_points - as_black.white_points)


def _write_report(path: Path, experiment: Experiment, spsa: Spsa) -> None:
    knobs = experiment.knobs
    rows = math.ceil(len(knobs) / PLOT_COLUMNS)
    figure, plots = new_figure(rows, min(len(knobs), PLOT_COLUMNS), height=2.6 * rows)
    for knob, plot in zip(knobs, plots, strict=False):
        plot.axhline(knob.start, color=GREY, linestyle=":")
        plot.plot([pairs for pairs, _ in spsa.trajectory], [values[knob.name] for _, values in spsa.trajectory])
        plot.set(title=knob.name, xlabel="game pairs")
    for plot in plots[len(knobs) :]:
        plot.set_visible(False)
    write_page(path, "tuning.by_games", "spsa.html", experiment=experiment, spsa=spsa, plots=inline_svg(figure))


def run_spsa(experiment: Experiment, iterations: int, rate: float, out: Path, site: Site) -> list[str]:
    spsa, journal = Spsa(experiment, iterations, rate), Journal(out / JOURNAL_FILE)
    settings = {**experiment.settings(), "iterations": iterations, "rate": rate}
    with (
        RunFolder(out, "spsa", settings, [JOURNAL_FILE, WEIGHTS_FILE, OPTIONS_FILE, REPORT_FILE]),
        site.open() as workers,
    ):
        for record in journal.replay():
            spsa.update(record["iteration"], record["lead"])
        list(workers.run(check_engine, [(experiment.engine("plus", spsa.values), experiment.openings[0].chess960)]))
        try:
            with ProgressBar("Game pairs", iterations, len(spsa.done)) as bar:
                for iteration, lead in workers.run(play_pair, spsa.pairs()):
                    journal.append({"iteration": iteration, "lead": lead})
                    spsa.update(iteration, lead)
                    shown = list(spsa.values.items())[:PLOT_COLUMNS]
                    bar.update(len(spsa.done), ", ".join(f"{name} {value:.1f}" for name, value in shown))
        finally:
            lines = experiment.save(out, spsa.values)
            _write_report(out / REPORT_FILE, experiment, spsa)
    return [*lines, f"Report: {out / REPORT_FILE}"]
