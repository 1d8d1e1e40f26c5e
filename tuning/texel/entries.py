"""The tuner's compiled code: features from the engine's own term code, the loss, and its gradient.

Features are worked out afresh for each visit to a position, which costs little and takes no memory.
Vectors hold a middlegame and an endgame value for each weight in turn.
"""

import math
from typing import Annotated

from chess_core.constants import SQUARES
from chess_core.position import Position
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import MAX_TRACE_LENGTH, Trace
from eval.evaluate import collect_features
from eval.pairs.totals import PAIRS, Lineup, list_men
from eval.terms import PHASES, THEME_WEIGHT_COUNT
from eval.themes.scale import LEAST_SCALE, MOST_SCALE, TAPER, UNCORRECTED
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.records import Float32, Int32, Record, Table
from plywood_base.logistic import sigmoid
from tuning.data.sample_record import Sample, unpack

MOST_FEATURES = MAX_TRACE_LENGTH + SQUARES * SQUARES // 2
MOMENTUM, VARIANCE_DECAY, EPSILON = 0.9, 0.999, 1e-12

expected_result = inline(sigmoid)


class Workspace(Record):
    pos: Position
    maps: AttackMaps
    sink: Trace
    lineup: Lineup
    # The features of one position.
    contested: bool
    length: int
    indices: Annotated[Table[Int32], MOST_FEATURES]
    counts: Annotated[Table[Float32], MOST_FEATURES]
    # For each phase: the factor for its weights, and what one more point of a scale term would add to the score.
    factors: Annotated[Table[float], len(PHASES)]
    scale_slopes: Annotated[Table[float], len(PHASES)]


@inline
def list_terms(work: Workspace) -> int:
    trace, length = work.sink, 0
    for touch in range(trace.length):
        index = trace.touched[touch]
        work.indices[length], work.counts[length] = index, trace.counts[index]
        length += trace.counts[index] != 0
        trace.counts[index] = 0
    return length


@inline
def list_pairs(work: Workspace, codes: Table[Int32], length: int) -> int:
    """One feature for each pair: its cell in the finest pair term, which follows the other weights."""
    lineup = work.lineup
    list_men(work.pos, lineup)
    for first in range(lineup.length):
        row = PAIRS[lineup.layout, lineup.men[first], 0]
        for second in range(first + 1, lineup.length):
            code = codes[row + lineup.men[second]]
            work.indices[length], work.counts[length] = THEME_WEIGHT_COUNT + (code >> 1), 1 - 2 * (code & 1)
            length += 1
    return length


@kernel
def list_features(work: Workspace, sample: Sample, codes: Table[Int32]) -> None:
    """`codes` is empty if the pair terms play no part."""
    unpack(sample, work.pos)
    work.sink.length = 0
    work.contested = collect_features(work.sink, work.pos, work.maps)
    work.length = list_terms(work)
    if work.contested and len(codes):
        work.length = list_pairs(work, codes, work.length)


@inline
def scaled(work: Workspace, weights: Table[Float32], phase: int, total: float, by_rule: int) -> float:
    cells, scale = work.maps.balance.scale_cells, float(UNCORRECTED)
    for at in range(len(cells) * work.contested):
        scale += weights[2 * cells[at] + phase]
    per_cent = by_rule / (TAPER * UNCORRECTED)
    work.factors[phase] = per_cent * min(max(scale, LEAST_SCALE), MOST_SCALE)
    # Past a bound the slope is kept, or a cell that strayed there could never come back.
    work.scale_slopes[phase] = per_cent * total
    return work.factors[phase] * total


@kernel
def dot(work: Workspace, weights: Table[Float32]) -> float:
    middlegame = endgame = 0.0
    for at in range(work.length):
        middlegame += weights[2 * work.indices[at]] * work.counts[at]
        endgame += weights[2 * work.indices[at] + 1] * work.counts[at]
    balance = work.maps.balance
    return scaled(work, weights, 0, middlegame, balance.middlegame) + scaled(work, weights, 1, endgame, balance.endgame)


@kernel
def spread(work: Workspace, slope: float, gradient: Table[Float32]) -> None:
    middlegame, endgame = slope * work.factors[0], slope * work.factors[1]
    for at in range(work.length):
        index, count = 2 * work.indices[at], work.counts[at]
        gradient[index] += middlegame * count
        gradient[index + 1] += endgame * count
    cells = work.maps.balance.scale_cells
    for at in range(len(cells) * work.contested):
        for phase in range(len(work.factors)):
            gradient[2 * cells[at] + phase] += slope * work.scale_slopes[phase]


# What `visit` adds to its vector.
NOTHING, GRADIENT, OCCURRENCES = range(3)


@entry
def visit(
    work: Workspace,
    samples: Table[Sample],
    codes: Table[Int32],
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
        list_features(work, sample, codes)
        scores[row] = dot(work, weights)
        predicted = expected_result(steepness[sample.source] * scores[row])
        error = predicted - sample.result
        loss += error * error
        if wanted == GRADIENT:
            spread(work, 2 * error * predicted * (1 - predicted) * steepness[sample.source], sums)
        elif wanted == OCCURRENCES:
            for at in range(work.length):
                work.counts[at] = abs(work.counts[at])
            for phase in range(len(work.factors)):
                work.scale_slopes[phase] = work.factors[phase]
            spread(work, 1.0, sums)
    return loss


@inline
def parent_of(code: int) -> tuple[int, int]:
    """Where a coarse cell's weights are, and their sign: 0 if it has none."""
    return max((code & ~1) - 2, 0), (1 - 2 * (code & 1)) * (code > 1)


@entry
def add_downward(codes: Table[Int32], coarse: Table[Float32], fine: Table[Float32]) -> None:
    """Add a coarse pair term's weights to the finest's cells."""
    for cell in range(len(codes)):
        parent, sign = parent_of(codes[cell])
        fine[2 * cell] += sign * coarse[parent]
        fine[2 * cell + 1] += sign * coarse[parent + 1]


@entry
def add_upward(codes: Table[Int32], fine: Table[Float32], coarse: Table[Float32]) -> None:
    """Add the finest pair term's gradient to a coarse one's."""
    for cell in range(len(codes)):
        parent, sign = parent_of(codes[cell])
        coarse[parent] += sign * fine[2 * cell]
        coarse[parent + 1] += sign * fine[2 * cell + 1]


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
