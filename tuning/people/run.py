"""`plywood-lab people`: from rated games to a move model."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from eval.weights.file import weights_fingerprint
from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.fingerprints import file_fingerprint
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from plywood_base.listings import Listing
from plywood_base.terminal import ProgressBar, compile_with_progress, inform
from tuning.people import learning
from tuning.people.book import make_book
from tuning.people.examples import GAMES_PER_TASK, Examples, ExampleTask, chosen_games, make_examples, weights_behind
from tuning.people.games import HELD_OUT_ONE_IN, RatedGame, playable, read_games
from tuning.runs.folder import RunFolder
from tuning.runs.workers import WorkerConfig
from uci_engine.people.model import SHIPPED_FILE, MoveModel
from uci_engine.people.softmax import PARTS, MoveCells
from uci_engine.people.tables import CELL_COUNT
from uci_engine.thinking.build import ENGINE_BUILD, PEOPLE_BUILD

LEARNING_BUILD = Build("move learner", learning.__name__, PEOPLE_BUILD)
MODEL_FILE, EXAMPLES_PATTERN = SHIPPED_FILE.name, "examples-*.npz"
PASSES = (1, 0.4, 0.15)  # Each one's share of the rates.
RATES, FIRST_SQUARES = (0.05, 0.009, 0.017), 4.0  # A rate for each part of a weight.
EVENNESS = 0.75  # Rare ratings get more of the training examples, as the model has to serve them too.
FIRST_JUDGED_MOVE = 6  # Before it, the book has most positions.
BANDS = (0, 1200, 1400, 1600, 1800, 2000, 4000)


def _tasks(kind: str, games: list[RatedGame], seed: int) -> list[ExampleTask]:
    return [
        ExampleTask(EXAMPLES_PATTERN.replace("*", f"{kind}-{number:04d}"), games[first : first + GAMES_PER_TASK], seed)
        for number, first in enumerate(range(0, len(games), GAMES_PER_TASK))
    ]


def _examples(tasks: list[ExampleTask], out: Path, where: WorkerConfig, title: str) -> Examples:
    weights = weights_fingerprint(load_weights("default"))
    stored = {task.name: weights_behind(out / task.name) for task in tasks if (out / task.name).exists()}
    if set(stored.values()) - {weights}:
        inform(f"{title}: the default weights have changed, so their moves are scored again.")
    waiting = [task for task in tasks if stored.get(task.name) != weights]
    with where.open() as workers, ProgressBar(title, len(tasks), len(tasks) - len(waiting)) as bar:
        for done, (name, content) in enumerate(workers.run(make_examples, waiting), len(tasks) - len(waiting) + 1):
            write_atomically(out / name, content)
            bar.update(done)
    examples = Examples.joined(Examples.read(out / task.name) for task in tasks)
    if not len(examples.situations):
        raise InputError("the games are too few or too short")
    return examples


def fit_weights(examples: Examples, seed: int) -> np.ndarray:
    weights, gradient = np.zeros(PARTS * CELL_COUNT, np.float32), np.zeros(CELL_COUNT, np.float32)
    squares, chances = np.full_like(gradient, FIRST_SQUARES), np.zeros(len(examples.choices))
    rng, listed = np.random.default_rng(seed), allocate(MoveCells)
    with ProgressBar("Passes", len(PASSES)) as bar:
        for done, share in enumerate(PASSES, 1):
            situations = examples.situations[rng.permutation(len(examples.situations))]
            rates = np.float32(share) * np.array(RATES, np.float32)
            learning.learn(listed, situations, examples.choices, chances, rates, gradient, squares, weights)
            bar.update(done)
    return np.asarray(weights)


def _rows(model: MoveModel, examples: Examples) -> Iterator[list[str]]:
    situations, chances = examples.situations, model.chances(*examples)
    played = chances[situations["first"] + situations["played"]]
    is_first = played == np.maximum.reduceat(chances, situations["first"])
    ratings, is_judged = situations["rating"], situations["move_number"] >= FIRST_JUDGED_MOVE
    groups = {f"{low} to {high - 1}": (low <= ratings) & (ratings < high) for low, high in pairwise(BANDS)}
    for name, rows in (groups | {"all": ratings > 0}).items():
        if (chosen := rows & is_judged).any():
            yield [name, f"{chosen.sum():,}", f"{is_first[chosen].mean():.1%}", f"{played[chosen].mean():.1%}"]


def run_people(paths: list[Path], positions: int, seed: int, out: Path, where: WorkerConfig) -> list[str]:
    settings = {"games": list(map(file_fingerprint, paths)), "positions": positions, "seed": seed}
    games = read_games(paths, rated=True)
    kept, held_out = ([game for game in games if game.is_held_out == wanted] for wanted in (False, True))
    with RunFolder(out, "people", settings, [MODEL_FILE, EXAMPLES_PATTERN]):
        compile_with_progress(ENGINE_BUILD)
        chosen = chosen_games(kept, positions, EVENNESS, seed)
        chosen = playable(chosen + chosen_games(held_out, positions // HELD_OUT_ONE_IN, 0, seed))
        taught = [game for game in chosen if not game.is_held_out]
        judged = [game for game in chosen if game.is_held_out]
        training = _examples(_tasks("training", taught, seed), out, where, "Training games")
        validation = _examples(_tasks("held-out", judged, seed), out, where, "Held-out games")
        compile_with_progress(PEOPLE_BUILD)
        compile_with_progress(LEARNING_BUILD)
        model = MoveModel(fit_weights(training, seed), make_book(kept))
        write_atomically(out / MODEL_FILE, model.as_bytes())
    header = ["rating", "positions", "its first choice is played", "mean chance of the move played"]
    listing = Listing(f"On held-out games, from move {FIRST_JUDGED_MOVE} on", header, list(_rows(model, validation)))
    return [f"Fitted to {len(training.situations):,} positions.", *listing.lines(), f"Model: {out / MODEL_FILE}"]
