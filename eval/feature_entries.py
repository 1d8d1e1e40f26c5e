"""The way from Python to the features of positions."""

from typing import Annotated

from chess_core.makemove import complete
from chess_core.position import Position
from eval.features import Feature, Features, list_features, weigh
from eval.terms import NO_CELL, PHASE_COUNT, SCALE_SLOTS
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Int32, Record, Table


class Scaling(Record):
    """What `Features` says of a position beside its list."""

    length: int  # Of the list.
    factors: Annotated[Table[float], PHASE_COUNT]
    scale_slopes: Annotated[Table[float], PHASE_COUNT]
    scale_cells: Annotated[Table[Int32], SCALE_SLOTS]  # Or NO_CELL.


@entry
def list_batch(
    features: Features, positions: Table[Position], weights: Table[Float32], out: Table[Feature], rows: Table[Scaling]
) -> int:
    """List the positions' features one after another. Returns how many positions found room in `out`."""
    length = 0
    for number in range(len(positions)):
        row, listed = rows[number], features.listed
        complete(positions[number])
        list_features(features, positions[number])
        if length + listed.length > len(out):
            return number
        weigh(features, weights)
        for index in range(listed.length):
            out[length + index] = listed.items[index]
        row.length = listed.length
        length += listed.length
        for phase in range(PHASE_COUNT):
            row.factors[phase], row.scale_slopes[phase] = features.factors[phase], features.scale_slopes[phase]
        for index in range(len(row.scale_cells)):
            row.scale_cells[index] = listed.scale_cells[index] if index < listed.scale_length else NO_CELL
    return len(positions)
