"""Scoring samples by the network, in compiled code."""

import math

from chess_core.position import Position
from eval.network.layers import printed_score
from eval.network.layout import NetworkState
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Table
from tuning.data.sample_record import Sample, unpack


@entry
def score_samples(state: NetworkState, pos: Position, samples: Table[Sample], scores: Table[float]) -> None:
    """Like Stockfish, it has no score for a side in check."""
    for index in range(len(samples)):
        unpack(samples[index], pos)
        scores[index] = math.nan if pos.checkers else printed_score(state, pos)
