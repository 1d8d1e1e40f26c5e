"""A move's chance: a softmax over sums of weights, each of which varies with the rating and the number of men."""

import math
from typing import Annotated

from chess_core.constants import MAX_MOVES
from chess_core.makemove import complete
from chess_core.position import occupied
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.intrinsics import popcount
from plywood_base.jit.records import Float32, Int32, Record, Table
from uci_engine.people import tables
from uci_engine.people.board_features import note_board, survey
from uci_engine.people.records import Choice, Situation
from uci_engine.people.score_features import find_best, note_rivals, note_scores
from uci_engine.people.view import MoveView

MIDDLE_RATING, RATING_UNIT = 1600, 400
MIDDLE_MEN, MEN_UNIT = 22, 7
PARTS = 3  # Of a cell's weight: a base, and a slope for each of the two.
STANDING_STEPS = (-400, -120, 120, 400)


class Candidates(Record):
    """The cells of each move of one position, and scratch space."""

    scratch: MoveView
    cells: Annotated[Table[Int32], MAX_MOVES, tables.TABLE_COUNT]
    best: Choice  # The highest score of each kind.


@inline
def factors_of(seen: Situation) -> tuple[float, float, float]:
    """For each part of a weight."""
    return 1.0, (seen.rating - MIDDLE_RATING) / RATING_UNIT, (popcount(occupied(seen.pos)) - MIDDLE_MEN) / MEN_UNIT


@kernel
def describe(candidates: Candidates, seen: Situation, choices: Table[Choice]) -> None:
    view = candidates.scratch
    complete(seen.pos)
    survey(view, seen.pos)
    find_best(candidates.best, seen, choices)
    view.standing = 0
    for least in STANDING_STEPS:
        view.standing += candidates.best.shallow > least
    for index in range(seen.count):
        choice, view.length = choices[seen.first + index], 0
        note_board(view, seen, choice.move)
        note_scores(view, seen, choices, choice, candidates.best)
        note_rivals(view, seen, choices, choice, candidates.best)
        for table in range(tables.TABLE_COUNT):
            candidates.cells[index, table] = view.cells[table]


@kernel
def weigh(candidates: Candidates, seen: Situation, weights: Table[Float32], chances: Table[float]) -> None:
    """Of the moves that `describe` has just seen, from `chances[seen.first]` on."""
    factors, first, highest = factors_of(seen), seen.first, -math.inf
    for index in range(seen.count):
        total = 0.0
        for table in range(tables.TABLE_COUNT):
            slot = PARTS * candidates.cells[index, table]
            for part in range(PARTS):
                total += factors[part] * weights[slot + part]
        chances[first + index], highest = total, max(highest, total)
    whole = 0.0
    for index in range(first, first + seen.count):
        chances[index] = math.exp(chances[index] - highest)
        whole += chances[index]
    for index in range(first, first + seen.count):
        chances[index] /= whole


@entry
def find_chances(
    candidates: Candidates,
    situations: Table[Situation],
    choices: Table[Choice],
    weights: Table[Float32],
    out: Table[float],
) -> None:
    for index in range(len(situations)):
        describe(candidates, situations[index], choices)
        weigh(candidates, situations[index], weights, out)
