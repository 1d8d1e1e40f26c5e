"""Adagrad on the move model's cross-entropy."""

import math

from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Table
from uci_engine.people.records import Choice, Situation
from uci_engine.people.softmax import PARTS, Candidates, describe, factors_of, weigh
from uci_engine.people.tables import TABLE_COUNT


@entry
def learn(
    candidates: Candidates,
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
        seen = situations[row]
        describe(candidates, seen, choices)
        weigh(candidates, seen, weights, chances)
        for index in range(seen.count):
            error = chances[seen.first + index] - (index == seen.played)
            for table in range(TABLE_COUNT):
                gradient[candidates.cells[index, table]] += error
        factors = factors_of(seen)
        for index in range(seen.count):
            for table in range(TABLE_COUNT):
                cell = candidates.cells[index, table]
                if gradient[cell] != 0:
                    squares[cell] += gradient[cell] ** 2
                    step = gradient[cell] / math.sqrt(squares[cell])
                    for part in range(PARTS):
                        weights[PARTS * cell + part] -= rates[part] * factors[part] * step
                    gradient[cell] = 0
