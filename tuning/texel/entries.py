"""The tuner's compiled code: features from the engine's own term code, and the loss with its gradient."""

import math

from chess_core.bitboards import FLIP_RANK, bit
from chess_core.constants import KINDS, NO_SQUARE, SIDES, SQUARES
from chess_core.makemove import complete
from chess_core.position import Position
from eval.attack_maps import AttackMaps
from eval.endings import TAPER, taper
from eval.evaluate import collect_features
from eval.sinks import MAX_TRACE_LENGTH, Trace
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.records import Float32, Int8, Int16, Int32, Record, Table, constant

# For each character: side * KINDS + kind, or -1.
MEN_BY_LETTER = constant(["PNBRQKpnbrqk".find(chr(code)) for code in range(128)])


class Workspace(Record):
    pos: Position
    maps: AttackMaps
    sink: Trace


class Feature(Record):
    index: Int16
    count: Int16


class Sample(Record):
    """A position. Its features are `first` up to `last`, and the factors taper its weights."""

    first: Int32
    last: Int32
    middlegame: Float32
    endgame: Float32
    steepness: Float32  # Of the sigmoid, per centipawn.
    target: Float32


@inline
def set_up(pos: Position, letters: Table[Int8], start: int, side: int, castling: int) -> None:
    for kind in range(KINDS):
        pos.by_kind[kind] = 0
    for colour in range(SIDES):
        pos.by_side[colour] = 0
    for square in range(SQUARES):
        man = MEN_BY_LETTER[letters[start + (square ^ FLIP_RANK)]]
        if man >= 0:
            pos.by_side[man // KINDS] |= bit(square)
            pos.by_kind[man % KINDS] |= bit(square)
    pos.side, pos.castling, pos.en_passant = side, castling, NO_SQUARE
    complete(pos)


@entry
def extract_features(
    work: Workspace,
    letters: Table[Int8],
    sides: Table[Int8],
    castling: Table[int],
    samples: Table[Sample],
    features: Table[Feature],
) -> int:
    """Returns the number of features written, or -1 if they may not fit."""
    trace, used = work.sink, 0
    for row in range(len(samples)):
        if used + MAX_TRACE_LENGTH > len(features):
            return -1
        set_up(work.pos, letters, row * SQUARES, sides[row], castling[row])
        trace.length = 0
        collect_features(trace, work.pos, work.maps)
        sample = samples[row]
        sample.first = used
        for touch in range(trace.length):
            index = trace.touched[touch]
            if trace.counts[index]:
                features[used].index, features[used].count = index, trace.counts[index]
                trace.counts[index] = 0
                used += 1
        middlegame, endgame = taper(work.pos)
        sample.last, sample.middlegame, sample.endgame = used, middlegame / TAPER, endgame / TAPER
    return used


@kernel
def dot(sample: Sample, features: Table[Feature], weights: Table[float]) -> float:
    middlegame = endgame = 0.0
    for at in range(sample.first, sample.last):
        feature = features[at]
        middlegame += weights[2 * feature.index] * feature.count
        endgame += weights[2 * feature.index + 1] * feature.count
    return middlegame * sample.middlegame + endgame * sample.endgame


@entry
def score_samples(samples: Table[Sample], features: Table[Feature], weights: Table[float], out: Table[float]) -> None:
    """Centipawns for White."""
    for row in range(len(samples)):
        out[row] = dot(samples[row], features, weights)


@entry
def add_gradient(
    samples: Table[Sample], features: Table[Feature], weights: Table[float], gradient: Table[float]
) -> float:
    """Returns the sum of squared errors, and adds its gradient."""
    loss = 0.0
    for row in range(len(samples)):
        sample = samples[row]
        predicted = 1 / (1 + math.exp(-sample.steepness * dot(sample, features, weights)))
        error = predicted - sample.target
        loss += error * error
        slope = 2 * error * predicted * (1 - predicted) * sample.steepness
        middlegame, endgame = slope * sample.middlegame, slope * sample.endgame
        for at in range(sample.first, sample.last):
            feature = features[at]
            gradient[2 * feature.index] += middlegame * feature.count
            gradient[2 * feature.index + 1] += endgame * feature.count
    return loss
