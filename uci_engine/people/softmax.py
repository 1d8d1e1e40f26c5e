"""A move's chance: a softmax over sums of weights, each of which varies with the rating and the number of men."""

import math
from typing import Annotated

from chess_core.constants import MAX_MOVES
from chess_core.makemove import complete
from chess_core.position import occupied
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.intrinsics import popcount
from plywood_base.jit.records import Float32, Int32, Record, Table
from uci_engine.people.board_features import add_approach, add_contacts, add_patterns, add_squares
from uci_engine.people.records import Choice, Situation
from uci_engine.people.score_features import add_rivals, add_shortfalls
from uci_engine.people.sequence_features import add_answer, add_sequence
from uci_engine.people.survey import survey, try_move
from uci_engine.people.tables import TABLE_COUNT
from uci_engine.people.tactic_features import add_attacks, add_captor, add_freedom, add_material, add_pressure
from uci_engine.people.view import MoveView

MIDDLE_RATING, RATING_UNIT = 1600, 400
MIDDLE_MEN, MEN_UNIT = 22, 7
PARTS = 3  # Of a cell's weight: a base, a slope for the rating, and one for the number of men.


class MoveCells(Record):
    """The cells of each move of one position, and scratch space."""

    scratch: MoveView
    cells: Annotated[Table[Int32], MAX_MOVES, TABLE_COUNT]


@inline
def factors_of(situation: Situation) -> tuple[float, float, float]:
    """For each part of a weight."""
    men = popcount(occupied(situation.pos))
    return 1.0, (situation.rating - MIDDLE_RATING) / RATING_UNIT, (men - MIDDLE_MEN) / MEN_UNIT


@kernel
def list_cells(listed: MoveCells, situation: Situation, choices: Table[Choice]) -> None:
    view, pos = listed.scratch, situation.pos
    complete(pos)
    survey(view.overview, situation, choices)
    for index in range(situation.count):
        choice = choices[situation.first + index]
        try_move(view, situation, choice.move)
        add_material(view, pos)
        add_contacts(view, pos)
        add_squares(view, pos)
        add_patterns(view, pos)
        add_approach(view, pos)
        add_attacks(view, pos)
        add_sequence(view, situation)
        add_answer(view, situation)
        add_pressure(view, pos)
        add_captor(view, pos)
        add_freedom(view, pos)
        add_shortfalls(view, choice)
        add_rivals(view, situation, choices, choice)
        for table in range(TABLE_COUNT):
            listed.cells[index, table] = view.cells[table]


@kernel
def weigh(listed: MoveCells, situation: Situation, weights: Table[Float32], chances: Table[float]) -> None:
    """Of the moves that `list_cells` has just listed, from `chances[situation.first]` on."""
    factors, first, highest = factors_of(situation), situation.first, -math.inf
    for index in range(situation.count):
        total = 0.0
        for table in range(TABLE_COUNT):
            slot = PARTS * listed.cells[index, table]
            for part in range(PARTS):
                total += factors[part] * weights[slot + part]
        chances[first + index] = total
        highest = max(highest, total)
    whole = 0.0
    for index in range(first, first + situation.count):
        chances[index] = math.exp(chances[index] - highest)
        whole += chances[index]
    for index in range(first, first + situation.count):
        chances[index] /= whole


@entry
def find_chances(
    listed: MoveCells,
    situations: Table[Situation],
    choices: Table[Choice],
    weights: Table[Float32],
    out: Table[float],
) -> None:
    for index in range(len(situations)):
        list_cells(listed, situations[index], choices)
        weigh(listed, situations[index], weights, out)
