"""The network in memory, and what each thread keeps beside it."""

from typing import Annotated

from chess_core.constants import KINDS, SIDES, SQUARES
from plywood_base.jit.intrinsics import record_at
from plywood_base.jit.records import Block, Int8, Int16, Int32, Record, Table

PLANES = 11  # Each side's five kinds of man, and one for both kings.
INPUTS = Block(0, (SQUARES // 2, PLANES, SQUARES))  # By the own king's square, on files e to h.
WIDTH, FIRST_OUTPUTS, SECOND_OUTPUTS = 1024, 16, 32
SECOND_INPUTS = 2 * FIRST_OUTPUTS
STACKS, MEN_PER_STACK = 8, 4
GROUP = 4  # A layer takes its inputs, which are bytes, so many at a time.


class Stack(Record):
    """The layers for one number of men. Weights are in the order: group of inputs, output, input."""

    first_weights: Annotated[Table[Int8], WIDTH * FIRST_OUTPUTS]
    second_weights: Annotated[Table[Int8], SECOND_INPUTS * SECOND_OUTPUTS]
    first_biases: Annotated[Table[Int32], FIRST_OUTPUTS]
    second_biases: Annotated[Table[Int32], SECOND_OUTPUTS]
    third_weights: Annotated[Table[Int8], SECOND_OUTPUTS]
    third_bias: Int32
    padding: Annotated[Table[Int32], 7]  # To a whole number of cache lines.


class Network(Record):
    """Threads share one."""

    weights: Annotated[Table[Int16], INPUTS.size * WIDTH]
    biases: Annotated[Table[Int16], WIDTH]
    square_values: Annotated[Table[Int32], INPUTS.size * STACKS]
    stacks: Annotated[Table[Stack], STACKS]


network_at = record_at(Network)


class Perspective(Record):
    """One side's sums, and the men that they were last made for."""

    sums: Annotated[Table[Int16], WIDTH]
    square_values: Annotated[Table[Int32], STACKS]
    by_kind: Annotated[Table[int], KINDS]
    by_side: Annotated[Table[int], SIDES]
    padding: Annotated[Table[int], 4]


class NetworkState(Record):
    """One thread's. It starts as zeros."""

    perspectives: Annotated[Table[Perspective], SIDES, SQUARES]  # By the side and its king's square.
    first_inputs: Annotated[Table[Int32], WIDTH // GROUP]
    first_outputs: Annotated[Table[Int32], FIRST_OUTPUTS]
    second_inputs: Annotated[Table[Int32], SECOND_INPUTS // GROUP]
    third_inputs: Annotated[Table[Int32], SECOND_OUTPUTS]
    arrived: Annotated[Table[Int32], SQUARES]
    left: Annotated[Table[Int32], SQUARES]
    address: int  # Of the network, or 0 if there is none.
    padding: Annotated[Table[int], 3]
