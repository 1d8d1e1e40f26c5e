"""`plywood-lab bets`: from sampled searches to a bets file."""

from pathlib import Path

import numpy as np

from eval.weights.file import Weights, weights_fingerprint
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.fingerprints import fingerprint
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.bets.fit import fit_bet, mean_of
from tuning.bets.report import report_on
from tuning.bets.sampling import FILE_PATTERN, GAMES_PER_FILE, Samples, SampleTask, read_samples, sample_games
from tuning.match.game.openings import load_openings
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig
from uci_engine.search.bets import tables
from uci_engine.search.bets.file import FILE_NAME, Bets, even_bets, save_bets
from uci_engine.thinking.build import ENGINE_BUILD

HELD_OUT_ONE_IN = 8  # Of the files.
# For comparison: all that a hand-written rule would look at.
MARGINS = (tables.ESTIMATE, tables.NUMBER_BY_DEPTH, tables.NUMBER_BY_TYPE)
LEGEND = (
    "On held-out games. A surprise is a bet that would have been lost. The last three columns give the share of the",
    "surprises that are missed: by the tables in force, and by two other rules that are set to save as many nodes.",
)


def _tasks(weights: Weights, bets: Bets, games: int, seed: int) -> list[SampleTask]:
    book = load_openings(None, seed)
    if games > len(book):
        raise InputError(f"--games can be at most {len(book):,}, the number of openings")
    return [
        SampleTask(
            FILE_PATTERN.replace("*", f"{number:04d}"),
            list(book[first : min(first + GAMES_PER_FILE, games)]),
            weights,
            bets,
            (seed, number),
        )
        for number, first in enumerate(range(0, games, GAMES_PER_FILE))
    ]


def _sample(tasks: list[SampleTask], out: Path, where: WorkerConfig) -> list[Samples]:
    waiting = [task for task in tasks if not (out / task.name).exists()]
    finished = len(tasks) - len(waiting)
    with where.open() as workers, ProgressBar("Batches of games", len(tasks), finished) as bar:
        for done, (name, content) in enumerate(workers.run(sample_games, waiting), finished + 1):
            write_atomically(out / name, content)
            bar.update(done)
    return [read_samples(out / task.name) for task in tasks]


def _fit(batches: list[Samples]) -> tuple[Bets, list[str]]:
    """The bets, and the report on them."""
    held_out = np.concatenate(batches[::HELD_OUT_ONE_IN])
    training = np.concatenate([batch for number, batch in enumerate(batches) if number % HELD_OUT_ONE_IN])
    bets, report = even_bets(), [f"Fitted to {len(training):,} samples.", *LEGEND]
    with ProgressBar("Fits", tables.BETS) as bar:
        for bet, own_tables in tables.TABLES_OF.items():
            samples = training[training["bet"] == bet]
            fitted = fit_bet(samples, own_tables)
            by_margins = fit_bet(samples, [table for table in own_tables if table in MARGINS])
            bets.weights[bet] = np.round(fitted * tables.LOGIT)
            for table in own_tables:
                bets.means[bet, table.span] = round(mean_of(fitted, samples, table) * tables.LOGIT)
            report += report_on(bet, held_out[held_out["bet"] == bet], fitted, by_margins).lines()
            bar.update(bet + 1)
    return bets, report


def run_bets(weights: Weights, bets: Bets, games: int, seed: int, out: Path, where: WorkerConfig) -> list[str]:
    """The sampled searches play by `bets`."""
    settings = {
        "weights": weights_fingerprint(weights),
        "bets": fingerprint([part.tolist() for part in bets]),
        "games": games,
        "seed": seed,
    }
    tasks = _tasks(weights, bets, games, seed)
    with RunFolder(out, "bets", settings, [FILE_NAME, FILE_PATTERN]):
        compile_with_progress(ENGINE_BUILD)
        fitted, report = _fit(_sample(tasks, out, where))
        save_bets(out / FILE_NAME, fitted)
    return [*report, "", f"Bets: {out / FILE_NAME}"]
