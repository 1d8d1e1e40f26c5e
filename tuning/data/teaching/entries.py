"""Samples as positions that the evaluation can score."""

from chess_core.position import Position
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Table
from tuning.data.sample_record import Sample, unpack


@entry
def unpack_samples(samples: Table[Sample], positions: Table[Position]) -> None:
    for index in range(len(samples)):
        unpack(samples[index], positions[index])
