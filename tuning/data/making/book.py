"""Generating balanced openings, such as the book that ships with the match runner."""

import itertools
import random
from pathlib import Path

from eval.weights.file import Weights
from plywood_base.errors import InputError
from plywood_base.files import check_output, is_special, write_atomically
from plywood_base.terminal import ProgressBar
from tuning.data.making.player import QuickGame
from tuning.runs.workers import WorkerConfig

PLIES = 8
CANDIDATES, CANDIDATE_NODES, LARGEST_CONCESSION = 6, 6000, 45
CHECK_NODES, LARGEST_IMBALANCE = 40_000, 60
TRIES_PER_TASK = 25


def _try_opening(game: QuickGame, rng: random.Random) -> str | None:
    """Random choices among the good moves, kept if a longer search calls the result level."""
    game.restart()
    for _ in range(PLIES):
        lines = game.think(CANDIDATE_NODES, CANDIDATES)
        game.push(rng.choice([line for line in lines if line.score >= lines[0].score - LARGEST_CONCESSION]).moves[0])
        if game.result():
            return None
    return game.board.fen() if abs(game.think(CHECK_NODES)[0].score) <= LARGEST_IMBALANCE else None


def find_openings(task: tuple[str, Weights, int]) -> tuple[str, list[str]]:
    """Stops early once it has enough for the whole book."""
    seed, weights, count = task
    game, rng = QuickGame(weights), random.Random(seed)
    fens: list[str] = []
    for _ in range(TRIES_PER_TASK):
        if fen := _try_opening(game, rng):
            fens.append(fen)
        if len(set(map(_without_counters, fens))) == count:
            break
    return seed, fens


def _without_counters(fen: str) -> str:
    return fen.rsplit(maxsplit=2)[0]


def run_book(out: Path, count: int, weights: Weights, seed: int, where: WorkerConfig) -> None:
    if out.exists() and not is_special(out):
        raise InputError(f"{out} exists already")
    check_output(out)
    found: dict[str, str] = {}
    finished: dict[str, list[str]] = {}
    wanted = (f"{seed}/{number}" for number in itertools.count())
    next_name = next(wanted)
    tasks = ((f"{seed}/{number}", weights, count) for number in range(count))
    with where.open() as workers, ProgressBar("Openings", count) as bar:
        for name, fens in workers.run(find_openings, tasks):
            finished[name] = fens
            while next_name in finished:  # In order, so that a seed gives one book.
                found |= {_without_counters(fen): fen for fen in finished.pop(next_name)}
                next_name = next(wanted)
            bar.update(min(len(found), count))
            if len(found) >= count:
                break
    write_atomically(out, "".join(f"{fen}\n" for fen in list(found.values())[:count]))
