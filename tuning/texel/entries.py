"""The tuner's compiled code: features from the engine's own term code, the loss, and its gradient.

Features are worked out afresh for each visit to a position, which costs little and takes no memory.
"""

import math

from chess_core.position import Position
from eval.features import Features, add_gradient, list_features, weigh
from eval.terms import PHASE_COUNT
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.records import Float32, Int32, Table
from plywood_base.logistic import sigmoid
from tuning.data.sample_record import Sample, unpack

MOMENTUM, VARIANCE_DECAY, EPSILON = 0.9, 0.999, 1e-12
expected_result = inline(sigmoid)


@kernel
def add_occurrences(features: Features, sums: Table[Float32]) -> None:
    for index in range(features.listed.length):
        features.listed.items[index].for_white = abs(features.listed.items[index].for_white)
    for phase in range(PHASE_COUNT):
        features.scale_slopes[phase] = features.factors[phase]
    add_gradient(features, 1.0, sums)


# What `visit` adds to its vector.
NOTHING, GRADIENT, OCCURRENCES = range(3)


@entry
def visit(
    features: Features,
    pos: Position,
    samples: Table[Sample],
    weights: Table[Float32],
    steepness: Table[float],
    scores: Table[float],
    wanted: int,
    sums: Table[Float32],
) -> float:
    """Write White's scores, and return the sum of squared errors against the samples' results.

    `steepness` is the sigmoid's, per centipawn, for each source.
    """
    loss = 0.0
    for row in range(len(samples)):
        sample = samples[row]
        unpack(sample, pos)
        list_features(features, pos)
        scores[row] = weigh(features, weights)
        predicted = expected_result(steepness[sample.source] * scores[row])
        error = predicted - sample.result
        loss += error * error
        if wanted == GRADIENT:
            add_gradient(features, 2 * error * predicted * (1 - predicted) * steepness[sample.source], sums)
        elif wanted == OCCURRENCES:
            add_occurrences(features, sums)
    return loss


@entry
def add_downward(parents: Table[Int32], signs: Table[Int32], coarse: Table[Float32], fine: Table[Float32]) -> None:
    """Add a coarse term's weights to the cells of its fine one."""
    for cell in range(len(parents)):
        for phase in range(PHASE_COUNT):
            fine[PHASE_COUNT * cell + phase] += signs[cell] * coarse[PHASE_COUNT * parents[cell] + phase]


@entry
def add_upward(parents: Table[Int32], signs: Table[Int32], fine: Table[Float32], coarse: Table[Float32]) -> None:
    """Add a fine term's gradient to its coarse one's."""
    for cell in range(len(parents)):
        for phase in range(PHASE_COUNT):
            coarse[PHASE_COUNT * parents[cell] + phase] += signs[cell] * fine[PHASE_COUNT * cell + phase]


@entry
def adam_step(
    gradient: Table[Float32],
    positions: int,
    step: int,
    pace: float,
    anchor: Table[Float32],
    pulls: Table[Float32],
    rates: Table[Float32],
    momentum: Table[Float32],
    variance: Table[Float32],
    weights: Table[Float32],
) -> None:
    """`gradient` is summed over so many positions, and `pace` is the share of the rates that still applies."""
    pace *= math.sqrt(1 - VARIANCE_DECAY**step) / (1 - MOMENTUM**step)
    share = 1 / positions
    for at in range(len(gradient)):
        if gradient[at] == 0 and variance[at] == 0 and weights[at] == anchor[at]:
            continue  # No position has had this cell yet, which is so for most of the large terms.
        slope = gradient[at] * share + pulls[at] * (weights[at] - anchor[at])
        momentum[at] += (1 - MOMENTUM) * (slope - momentum[at])
        variance[at] += (1 - VARIANCE_DECAY) * (slope * slope - variance[at])
        weights[at] -= pace * rates[at] * momentum[at] / (math.sqrt(variance[at]) + EPSILON)
