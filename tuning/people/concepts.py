"""`plywood-lab concepts`: what each concept is worth to some weights, in positions from people's games."""

import random
from itertools import islice
from pathlib import Path

import chess
import numpy as np

from chess_core.facts.stage import is_ending
from coach.concepts import table
from coach.concepts.finding import Floats
from coach.concepts.fit import Observations, fit_concepts
from coach.concepts.store import fingerprint_of, format_concepts, users_file
from coach.concepts.valuing import observations
from eval.build import FEATURES_BUILD
from eval.evaluator import Evaluator
from eval.weights.file import Weights
from plywood_base.errors import InputError
from plywood_base.files import check_output, write_atomically
from plywood_base.listings import Listing
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.data.quiet import is_quiet_board
from tuning.people.games import HELD_OUT_ONE_IN, RatedGame, read_games

FIRST_PLY = 10
KEPT_SHARE, KEPT_IN_ENDINGS = 0.2, 0.3
BASELINE = (table.EXTRA, table.TEMPO)


def quiet_positions(games: list[RatedGame], count: int, rng: random.Random, title: str) -> list[chess.Board]:
    plies = (ply for game in rng.sample(games, len(games)) for ply in game.plies())
    wanted = (
        board.copy(stack=False)
        for board, move in plies
        if (luck := rng.random()) < KEPT_IN_ENDINGS and board.ply() >= FIRST_PLY
        if (luck < KEPT_SHARE or is_ending(board)) and is_quiet_board(board, move)
    )
    boards = []
    with ProgressBar(title, count) as bar:
        for board in islice(wanted, count):
            boards.append(board)
            bar.update(len(boards))
    if not boards:
        raise InputError("the games have too few quiet positions")
    return boards


def _only_material(seen: Observations) -> Observations:
    grades = [concept.first + grade for concept in BASELINE for grade in range(concept.grades)]
    return seen._replace(counts=seen.counts[:, grades])


def _figures(training: Observations, judged: Observations, endings: np.ndarray, values: Floats) -> Listing:
    rest = judged.scores - judged.explained(values)
    after_material = judged.scores - _only_material(judged).explained(fit_concepts(_only_material(training)))
    rows = []
    for name, chosen in (("middlegames", judged.is_close & ~endings), ("endings", judged.is_close & endings)):
        if chosen.sum() > 1 and after_material[chosen].var():
            share = 1 - np.mean(rest[chosen] ** 2) / after_material[chosen].var()
            rows.append([name, f"{chosen.sum():,}", f"{share:.1%}", f"{np.median(np.abs(rest[chosen])):.0f}"])
    header = ["", "positions", "explained, of the variance that material leaves", "median rest"]
    return Listing("On held-out games, with material within four points", header, rows)


def run_concepts(
    paths: list[Path], weights: Weights, count: int, seed: int, out: Path | None, positions_out: Path | None
) -> list[str]:
    fingerprint, rng = fingerprint_of(weights), random.Random(seed)
    if not out:
        out = users_file(fingerprint)
        out.parent.mkdir(parents=True, exist_ok=True)
    for target in filter(None, (out, positions_out)):
        check_output(target, *paths, *weights.files)
    games = read_games(paths, rated=False)
    compile_with_progress(FEATURES_BUILD)
    boards = quiet_positions([game for game in games if not game.is_held_out], count, rng, "Positions")
    held_out = [game for game in games if game.is_held_out]
    others = quiet_positions(held_out, 2 * count // HELD_OUT_ONE_IN, rng, "Held-out positions")
    evaluator = Evaluator(weights)
    training, judged = observations(evaluator, boards), observations(evaluator, others)
    values = fit_concepts(training)
    write_atomically(out, format_concepts(values, fingerprint))
    if positions_out:
        write_atomically(positions_out, "".join(f"{board.epd()}\n" for board in boards))
    listing = _figures(training, judged, np.array(list(map(is_ending, others))), values)
    return [f"Fitted to {len(boards):,} positions.", *listing.lines(), f"Concepts: {out}"]
