"""Adagrad on the move model's cross-entropy."""

import math

from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Table
from uci_engine.people.records import Choice, Situation
from uci_engine.people.softmax import PARTS, MoveCells, factors_of, list_cells, weigh
from uci_engine.people.tables import TABLE_COUNT


@entry
def learn(
    listed: MoveCells,
    situations: Table[Situation],
    choices: Table[Choice],
    chances: Table[float],
    rates: Table[Float32],
    gradient: Table[Float32],
    squares: Table[Float32],
    weights: Table[Float32],
) -> None:
    """A step for each situation. `squares` has each cell's squared gradients so far, and must start above zero."""
    for row in range(len(situations)):
        situation = situations[row]
        list_cells(listed, situation, choices)
        weigh(listed, situation, weights, chances)
        for index in range(situation.count):
            error = chances[situation.first + index] - (index == situation.played)
            for table in range(TABLE_COUNT):
                gradient[listed.cells[index, table]] += error
        factors = factors_of(situation)
        for index in range(situation.count):
            for table in range(TABLE_COUNT):
                cell = listed.cells[index, table]
                if gradient[cell] != 0:
                    squares[cell] += gradient[cell] ** 2
                    step = gradient[cell] / math.sqrt(squares[cell])
                    for part in range(PARTS):
                        weights[PARTS * cell + part] -= rates[part] * factors[part] * step
                    gradient[cell] = 0
