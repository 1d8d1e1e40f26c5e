"""The log that trials fill."""

from typing import Annotated

from plywood_base.jit.records import Int8, Int16, Int32, Record, Table

MOST_CELLS = 17


class Sample(Record):
    cells: Annotated[Table[Int16], MOST_CELLS]
    nodes: Int32  # What it cost to find out.
    surprise: Int32  # Centipawns by which the search went against the bet. Zero or less if the bet held.
    bet: Int8
    depth: Int8
    is_pruned: bool  # By a normal search.
    is_first: bool  # A node's first move, which is never pruned.


class TrialLog(Record):
    address: int  # Of the samples, or 0 in a normal search.
    capacity: int
    length: int
    # So many nodes in 1,024 are put on trial for each bet.
    node_share: int
    move_share: int
    deepest: int
    dice: int
    is_busy: bool  # A trial's own search is a normal one.
    unclaimed: int  # The trial that the next node is to hold.
    is_open: bool  # A sample waits for its outcome.
    nodes_before: int
