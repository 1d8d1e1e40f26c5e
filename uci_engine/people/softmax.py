"""A move's chance: a softmax over sums of weights, each of which varies in a straight line with the rating."""

import math
from typing import Annotated

import numpy as np

from chess_core.constants import MAX_MOVES
from chess_core.makemove import complete
from chess_core.moves import origin_of
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.records import Float32, Int32, Record, Table, constant
from uci_engine.people import tables
from uci_engine.people.board_features import CAPTURE, FARTHEST, MoveView, note, note_board, survey
from uci_engine.people.records import LARGEST_SCORE, UNSEARCHED, Choice, Situation

MIDDLE_RATING, RATING_UNIT = 1600, 400
BASE, SLOPE, PARTS = range(3)  # Of a cell's weight.
SHORTFALL_STEPS = (1, 8, 16, 26, 38, 52, 70, 95, 130, 180, 250, 350, 500, 750, 1200)
SHORTFALL_CLASSES = constant(np.searchsorted(SHORTFALL_STEPS, np.arange(2 * LARGEST_SCORE + 1), side="right"), "int8")
STANDING_STEPS = (-400, -120, 120, 400)


class Candidates(Record):
    """The cells of each move of one position, and scratch space."""

    scratch: MoveView
    cells: Annotated[Table[Int32], MAX_MOVES, tables.TABLE_COUNT]
    best: Choice  # The highest score of each kind.


@inline
def steps_above_middle(rating: int) -> float:
    return (rating - MIDDLE_RATING) / RATING_UNIT


@inline
def mating(score: int) -> int:
    return 1 + (score == LARGEST_SCORE) - (score == -LARGEST_SCORE)


@inline
def find_best(best: Choice, seen: Situation, choices: Table[Choice]) -> None:
    best.static = best.quiet = best.shallow = best.deep = -LARGEST_SCORE
    for index in range(seen.first, seen.first + seen.count):
        choice = choices[index]
        best.static, best.quiet = max(best.static, choice.static), max(best.quiet, choice.quiet)
        best.shallow, best.deep = max(best.shallow, choice.shallow), max(best.deep, choice.deep)


@kernel
def note_scores(view: MoveView, seen: Situation, choices: Table[Choice], choice: Choice, best: Choice) -> None:
    quiet, shallow = SHORTFALL_CLASSES[best.quiet - choice.quiet], SHORTFALL_CLASSES[best.shallow - choice.shallow]
    deep = tables.SHORTFALLS if choice.deep == UNSEARCHED else SHORTFALL_CLASSES[best.deep - choice.deep]
    static, kind = SHORTFALL_CLASSES[best.static - choice.static], seen.pos.kind_on[origin_of(choice.move)]
    note(view, tables.STATIC[view.manner, static])
    note(view, tables.QUIET[view.manner, quiet])
    note(view, tables.SHALLOW[view.manner, shallow])
    note(view, tables.DEEP[view.manner, deep])
    note(view, tables.BY_STANDING[view.standing, shallow])
    note(view, tables.BY_PHASE[view.phase, deep])
    note(view, tables.SURPRISE[quiet, deep])
    note(view, tables.OVERLOOKED[static, quiet])
    note(view, tables.BY_KIND[kind, view.manner == CAPTURE, deep])
    static_place = shallow_place = deep_place = 0
    for index in range(seen.first, seen.first + seen.count):
        static_place += choices[index].static > choice.static
        shallow_place += choices[index].shallow > choice.shallow
        deep_place += choices[index].deep > choice.deep
    note(view, tables.DEEP_PLACE[view.manner, min(deep_place, tables.STEPS)])
    note(view, tables.PLACE[min(static_place, FARTHEST), min(shallow_place, FARTHEST)])
    note(view, tables.MATING[mating(choice.shallow), mating(choice.deep), view.after.checkers != 0])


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
        for table in range(tables.TABLE_COUNT):
            candidates.cells[index, table] = view.cells[table]


@kernel
def weigh(candidates: Candidates, seen: Situation, weights: Table[Float32], chances: Table[float]) -> None:
    """Of the moves that `describe` has just seen, from `chances[seen.first]` on."""
    steps, first, highest = steps_above_middle(seen.rating), seen.first, -math.inf
    for index in range(seen.count):
        total = 0.0
        for table in range(tables.TABLE_COUNT):
            slot = PARTS * candidates.cells[index, table]
            total += weights[slot + BASE] + steps * weights[slot + SLOPE]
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
