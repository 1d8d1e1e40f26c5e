"""`plywood-lab concepts`: what each concept is worth to some weights, in positions from people's games."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.facts.stage import is_ending
from coach.concepts import table
from coach.concepts.finding import Floats
from coach.concepts.fit import ConceptExamples, fit_concepts
from coach.concepts.store import fingerprint_of, format_concepts, users_file
from coach.concepts.valuing import examples_of, values_in_force
from eval.build import FEATURES_BUILD
from eval.evaluator import Evaluator
from eval.weights.file import Weights
from eval.weights.sources import BUILT_IN, load_weights
from plywood_base.errors import InputError
from plywood_base.files import check_output, write_atomically
from plywood_base.listings import Listing
from plywood_base.terminal import ProgressBar, compile_with_progress
from tuning.data.quiet import is_quiet_board
from tuning.people.games import HELD_OUT_ONE_IN, RatedGame, read_games

FIRST_PLY = 10
KEPT_SHARE, KEPT_IN_ENDINGS = 0.2, 0.3
FEWEST_HELD_OUT = 500  # Positions, if the games have so many.
BASELINE = (table.EXTRA, table.TEMPO)


def _sampled(games: list[RatedGame], rng: random.Random) -> Iterator[chess.Board]:
    for game in rng.sample(games, len(games)):
        for board, move in game.plies():
            luck = rng.random()
            is_kept = luck < KEPT_SHARE or (luck < KEPT_IN_ENDINGS and is_ending(board))
            if is_kept and board.ply() >= FIRST_PLY and is_quiet_board(board, move):
                yield board.copy(stack=False)


def quiet_positions(games: list[RatedGame], count: int, rng: random.Random, title: str) -> list[chess.Board]:
    boards = []
    with ProgressBar(title, count) as bar:
        for board in islice(_sampled(games, rng), count):
            boards.append(board)
            bar.update(len(boards))
    if not boards:
        raise InputError("the games have too few quiet positions")
    return boards


def _only_material(examples: ConceptExamples) -> ConceptExamples:
    grades = np.concatenate([np.arange(table.GRADE_COUNT)[concept.span] for concept in BASELINE])
    return examples._replace(counts=examples.counts[:, grades])


def _figures(
    training: ConceptExamples, judged: ConceptExamples, is_endgame: NDArray[np.bool_], values: Floats
) -> Listing:
    rest = judged.scores - judged.explained(values)
    material_values = fit_concepts(_only_material(training))
    after_material = judged.scores - _only_material(judged).explained(material_values)
    rows = []
    for name, chosen in (("middlegames", judged.is_close & ~is_endgame), ("endings", judged.is_close & is_endgame)):
        if chosen.sum() > 1 and after_material[chosen].var():
            share = 1 - np.mean(rest[chosen] ** 2) / after_material[chosen].var()
            rows.append([name, f"{chosen.sum():,}", f"{share:.1%}", f"{np.median(np.abs(rest[chosen])):.0f}"])
    header = ["", "positions", "explained, of the variance that material leaves", "median rest"]
    return Listing("On held-out games, with material within four points", header, rows)


def _refuse_built_in(fingerprint: str) -> None:
    for name in BUILT_IN:
        if fingerprint_of(load_weights(name)) == fingerprint:
            raise InputError(
                f"these are the built-in weights '{name}', whose concept values stay as they are: "
                "give --out FILE for a trial, or --weights with weights of your own"
            )


def _put_in_force(values: Floats, evaluator: Evaluator, judged: ConceptExamples) -> str:
    """Only if they do better than those that are, so that a small trial costs nothing."""
    error, error_in_force = judged.error(values), judged.error(values_in_force(evaluator))
    if error >= error_in_force:
        return (
            f"The values in force stay, since they miss the held-out scores by {error_in_force:.0f} centipawns "
            f"and the new ones by {error:.0f}. Fit to more positions, or give --out FILE to keep these."
        )
    fingerprint = fingerprint_of(evaluator.weights)
    path = users_file(fingerprint)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, format_concepts(values, fingerprint))
    return f"Concepts: {path}"


def run_concepts(
    paths: list[Path], weights: Weights, count: int, seed: int, out: Path | None, positions_out: Path | None
) -> list[str]:
    fingerprint, rng = fingerprint_of(weights), random.Random(seed)
    if not out:
        _refuse_built_in(fingerprint)
    for target in filter(None, (out, positions_out)):
        check_output(target, *paths, *weights.files)
    games = read_games(paths, rated=False)
    compile_with_progress(FEATURES_BUILD)
    boards = quiet_positions([game for game in games if not game.is_held_out], count, rng, "Positions")
    held_out_count = max(2 * count // HELD_OUT_ONE_IN, FEWEST_HELD_OUT)
    held_out = quiet_positions([game for game in games if game.is_held_out], held_out_count, rng, "Held-out positions")
    evaluator = Evaluator(weights)
    training, judged = examples_of(evaluator, boards), examples_of(evaluator, held_out)
    values = fit_concepts(training)
    if positions_out:
        write_atomically(positions_out, "".join(f"{board.epd()}\n" for board in boards))
    if out:
        write_atomically(out, format_concepts(values, fingerprint))
    outcome = f"Concepts: {out}" if out else _put_in_force(values, evaluator, judged)
    listing = _figures(training, judged, np.array([is_ending(board) for board in held_out]), values)
    return [f"Fitted to {len(boards):,} positions.", *listing.lines(), outcome]
