"""The tuner's compiled code: features from the engine's own term code, the loss, and its gradient.

Features are worked out afresh for each visit to a position, which costs little and takes no memory.
"""

from chess_core.position import Position
from eval.features import Features, add_gradient, list_features, weigh
from eval.terms import PHASE_COUNT
from plywood_base.jit.decorators import entry, kernel
from plywood_base.jit.records import Float32, Int32, Table
from tuning.data.sample_record import Sample, unpack
from tuning.texel.loss import error_and_slope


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
        error, slope = error_and_slope(scores[row], steepness[sample.source], sample.result)
        loss += error * error
        if wanted == GRADIENT:
            add_gradient(features, slope, sums)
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
