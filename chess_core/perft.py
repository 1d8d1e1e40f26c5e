"""Counting the leaves of the move tree, the standard test of a move generator."""

from typing import Annotated

from chess_core.makemove import make_move
from chess_core.movegen import legal_moves
from chess_core.moves import MoveList
from chess_core.position import Position
from plywood_base.jit.decorators import kernel
from plywood_base.jit.intrinsics import atomic_load
from plywood_base.jit.records import Record, Table

MAX_PERFT_DEPTH = 20


class PerftStack(Record):
    """Indexed by the depth that is left."""

    stop: Annotated[Table[int], 1]
    positions: Annotated[Table[Position], MAX_PERFT_DEPTH + 1]
    lists: Annotated[Table[MoveList], MAX_PERFT_DEPTH + 1]


@kernel
def perft(stack: PerftStack, depth: int) -> int:
    if depth == 0:
        return 1
    moves = stack.lists[depth]
    count = legal_moves(stack.positions[depth], moves)
    if depth == 1 or atomic_load(stack.stop):
        return count
    leaves = 0
    for index in range(count):
        stack.positions[depth - 1] = stack.positions[depth]
        make_move(stack.positions[depth - 1], moves.moves[index])
        leaves += perft(stack, depth - 1)
    return leaves
