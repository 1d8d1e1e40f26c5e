"""Adagrad on the move model's cross-entropy."""

import math

from plywood_base.jit.decorators import entry, inline
from plywood_base.jit.records import Float32, Table
from uci_engine.people.records import Choice, Situation
from uci_engine.people.softmax import BASE, PARTS, SLOPE, Candidates, describe, steps_above_middle, weigh
from uci_engine.people.tables import TABLE_COUNT


@inline
def step(weights: Table[Float32], squares: Table[Float32], gradient: Table[Float32], slot: int, rate: float) -> None:
    squares[slot] += gradient[slot] ** 2
    weights[slot] -= rate * gradient[slot] / math.sqrt(squares[slot])
    gradient[slot] = 0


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
    """A step for each situation. `squares` are the sums of the squared gradients so far, and must start above zero."""
    for row in range(len(situations)):
        seen = situations[row]
        describe(candidates, seen, choices)
        weigh(candidates, seen, weights, chances)
        for index in range(seen.count):
            error = chances[seen.first + index] - (index == seen.played)
            for table in range(TABLE_COUNT):
                slot = PARTS * candidates.cells[index, table]
                gradient[slot + BASE] += error
                gradient[slot + SLOPE] += error * steps_above_middle(seen.rating)
        for index in range(seen.count):
            for table in range(TABLE_COUNT):
                slot = PARTS * candidates.cells[index, table]
                if gradient[slot + BASE] != 0:
                    step(weights, squares, gradient, slot + BASE, rates[BASE])
                    step(weights, squares, gradient, slot + SLOPE, rates[SLOPE])
