"""SPSA: nudge all values at once in a random direction, play plus against minus, and follow the winner."""

import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plywood_base.journal import Journal
from plywood_base.pages import write_page
from plywood_base.terminal import ProgressBar, warn
from tuning.by_games.experiment import OPTIONS_FILE, WEIGHTS_FILE, Experiment
from tuning.by_games.forfeits import FORFEIT_FILES, Forfeits
from tuning.match.builds import BUILDS_FILE, Builds
from tuning.match.engines.pool import check_engine
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.record import GameRecord
from tuning.match.game.referee import Pairing, Rules, play_game
from tuning.runs.folder import RunFolder, stored_settings
from tuning.runs.workers import WorkerConfig, Workers

JOURNAL_FILE, REPORT_FILE = "pairs.jsonl", "report.html"
# Spall's exponents for the decay of step and perturbation, and the share of the run that steadies the start.
STEP_DECAY, PERTURBATION_DECAY, STABILITY = 0.602, 0.101, 0.1
SMALLEST_WHOLE_NUDGE = 0.5  # With less, both sides would often be rounded to the same value.
RAISED_FROM = "raised from"
PLOT_COLUMNS, MOST_PLOTTED = 3, 500


class Spsa:
    """Each knob's `step` is its last perturbation. One point won then moves it by `rate` of that."""

    def __init__(self, experiment: Experiment, iterations: int, rate: float) -> None:
        self._experiment, self.iterations, self._rate = experiment, iterations, rate
        self.values = experiment.starts()
        self.done: set[int] = set()
        self.trajectory = [(0, dict(self.values))]

    def _perturbation(self, iteration: int, planned: int) -> dict[str, float]:
        rng = random.Random(f"{self._experiment.seed}/{iteration}")
        size = (planned / (iteration + 1)) ** PERTURBATION_DECAY
        return {
            knob.name: rng.choice((-1, 1)) * max(size * knob.step, SMALLEST_WHOLE_NUDGE * knob.is_whole)
            for knob in self._experiment.knobs
        }

    def probe(self, iteration: int, sign: int) -> dict[str, float]:
        delta = self._perturbation(iteration, self.iterations)
        return {
            knob.name: knob.clamp(self.values[knob.name] + sign * delta[knob.name]) for knob in self._experiment.knobs
        }

    def replay(self, records: list[dict[str, Any]]) -> None:
        """Each pair counts as it did under the length that the run then had."""
        planned, plans = self.iterations, []
        for record in reversed(records):
            planned = record.get(RAISED_FROM, planned)
            plans.append(planned)
        for record, planned in zip(records, reversed(plans), strict=True):
            if RAISED_FROM not in record:
                self.update(record["iteration"], record["lead"], planned)

    def update(self, iteration: int, lead: float, planned: int | None = None) -> None:
        """`lead` is the wins less the losses of the plus side in the pair."""
        planned = planned or self.iterations
        delta, settle = self._perturbation(iteration, planned), STABILITY * planned
        gain = ((settle + planned) / (settle + iteration + 1)) ** STEP_DECAY
        for knob in self._experiment.knobs:
            change = (knob.rate or self._rate) * gain * lead * knob.step**2 / delta[knob.name]
            self.values[knob.name] = knob.clamp(self.values[knob.name] + change)
        self.done.add(iteration)
        if len(self.done) % math.ceil(self.iterations / MOST_PLOTTED) == 0:
            self.trajectory.append((len(self.done), dict(self.values)))

    def pairs(self) -> Iterator[tuple[Pairing, Pairing]]:
        """Lazy, so that each pair is made from the values as they then stand."""
        experiment, rules = self._experiment, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN)
        for iteration in range(self.iterations):
            if iteration not in self.done:
                plus, minus = (
                    experiment.engine(name, self.probe(iteration, sign)) for name, sign in (("plus", 1), ("minus", -1))
                )
                opening = experiment.openings[iteration % len(experiment.openings)]
                yield (Pairing(iteration, plus, minus, opening, rules), Pairing(iteration, minus, plus, opening, rules))


def play_pair(pair: tuple[Pairing, Pairing]) -> list[tuple[Pairing, GameRecord]]:
    return [(pairing, play_game(pairing)) for pairing in pair]


def _write_report(path: Path, experiment: Experiment, spsa: Spsa, forfeits: Forfeits) -> None:
    from plywood_base.plots import GREY, inline_svg, new_figure  # Late: it is slow, and workers import this module.

    knobs = experiment.knobs
    rows = math.ceil(len(knobs) / PLOT_COLUMNS)
    figure, plots = new_figure(rows, min(len(knobs), PLOT_COLUMNS), height=2.6 * rows)
    for knob, plot in zip(knobs, plots, strict=False):
        plot.axhline(knob.start, color=GREY, linestyle=":")
        plot.plot([pairs for pairs, _ in spsa.trajectory], [values[knob.name] for _, values in spsa.trajectory])
        plot.set(title=knob.name, xlabel="game pairs")
    for plot in plots[len(knobs) :]:
        plot.set_visible(False)
    values = {"experiment": experiment, "spsa": spsa, "forfeits": forfeits}
    write_page(path, "tuning.by_games", "spsa.html", plots=inline_svg(figure), **values)


def _play(spsa: Spsa, experiment: Experiment, journal: Journal, forfeits: Forfeits, workers: Workers) -> None:
    with ProgressBar("Game pairs", spsa.iterations, len(spsa.done)) as bar:
        for games in workers.run(play_pair, spsa.pairs()):
            (_, as_white), (_, as_black) = games
            lead = 2 * (as_white.white_points - as_black.white_points)
            journal.append({"iteration": as_white.number, "lead": lead})
            spsa.update(as_white.number, lead)
            for pairing, game in games:
                if game.replays:
                    warn(f"a game of pair {game.number + 1} was played again, as the referee stood still")
                if game.forfeited_by:
                    loser = pairing.white if game.forfeited_by == pairing.white.name else pairing.black
                    warn(forfeits.add(game, experiment.values_of(loser)))
            forfeits.check(2 * len(spsa.done))
            shown = list(spsa.values.items())[:PLOT_COLUMNS]
            bar.update(len(spsa.done), ", ".join(f"{name} {value:.4g}" for name, value in shown))


def run_spsa(
    experiment: Experiment, iterations: int, rate: float, out: Path, where: WorkerConfig, allow_changed: bool = False
) -> list[str]:
    spsa, journal = Spsa(experiment, iterations, rate), Journal(out / JOURNAL_FILE)
    settings = {**experiment.settings(), "iterations": iterations, "rate": rate}
    outputs = [JOURNAL_FILE, WEIGHTS_FILE, OPTIONS_FILE, REPORT_FILE, BUILDS_FILE, *FORFEIT_FILES]
    with RunFolder(out, "spsa", settings, outputs, "iterations") as folder, where.open() as workers:
        records = list(journal.replay())
        if sum(RAISED_FROM not in record for record in records) < iterations:
            Builds(out, [experiment.base], workers).check(bool(records), allow_changed)
        if (planned := stored_settings(out)["iterations"]) < iterations:
            journal.append({RAISED_FROM: planned})
            folder.extend()
        spsa.replay([*records, {RAISED_FROM: planned}])
        forfeits = Forfeits(out)
        forfeits.check(2 * len(spsa.done))
        list(workers.run(check_engine, [(experiment.engine("plus", spsa.values), experiment.openings[0].chess960)]))
        try:
            _play(spsa, experiment, journal, forfeits, workers)
        finally:  # An interrupted run leaves its values so far.
            forfeits.check(2 * len(spsa.done), is_over=len(spsa.done) == iterations)
            lines = experiment.save(out, spsa.values, forfeits.clause(2 * len(spsa.done)))
            _write_report(out / REPORT_FILE, experiment, spsa, forfeits)
    return [*lines, *forfeits.lines(), f"Report: {out / REPORT_FILE}"]
