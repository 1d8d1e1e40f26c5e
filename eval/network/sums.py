"""Each side's sums over its inputs. They are the cost, so only the men that differ are added and taken away.

The last position that was evaluated with a king on the same square is seldom more than a move or two away.
"""

from chess_core.bitboards import (
    H_FILE,
    LAST_RANK,
    WING_FILES,
    contains,
    file_of,
    rank_of,
    without_lowest,
)
from chess_core.constants import KINDS, KING, SIDES
from chess_core.position import Position, king_square
from eval.board.viewpoint import mirror_for
from eval.network.layout import INPUTS, PLANES, STACKS, WIDTH, Network, NetworkState, Perspective
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit
from plywood_base.jit.records import Int32, Table
from plywood_base.jit.vectors import loader, store

TILE = 128  # So many sums stay in registers while the rows go by.

load_tile, load_values = loader(TILE), loader(STACKS)


@inline
def list_inputs(men: int, kind: int, theirs: int, king: int, flip: int, inputs: Table[Int32], count: int) -> int:
    """Append those of some men of one kind, and return the new count. `king` has been flipped."""
    row = WING_FILES * (LAST_RANK - rank_of(king)) + H_FILE - file_of(king)
    while men:
        square = lowest_bit(men)
        plane = PLANES - 1 if kind == KING else SIDES * kind + contains(theirs, square)
        inputs[count] = INPUTS[row, plane, square ^ flip]
        count += 1
        men = without_lowest(men)
    return count


@inline
def list_changes(state: NetworkState, perspective: Perspective, pos: Position, us: int) -> tuple[int, int]:
    """How many men have arrived since the perspective's last position, and how many have left."""
    king = king_square(pos, us)
    flip = mirror_for(us, king)
    theirs, were_theirs = pos.by_side[us ^ 1], perspective.by_side[us ^ 1]
    arrived = left = 0
    for kind in range(KINDS):
        now, before = pos.by_kind[kind], perspective.by_kind[kind]
        stayed = now & before & ~(theirs ^ were_theirs)
        arrived = list_inputs(now ^ stayed, kind, theirs, king ^ flip, flip, state.arrived, arrived)
        left = list_inputs(before ^ stayed, kind, were_theirs, king ^ flip, flip, state.left, left)
        perspective.by_kind[kind] = now
    for side in range(SIDES):
        perspective.by_side[side] = pos.by_side[side]
    return arrived, left


@inline
def add_rows(network: Network, state: NetworkState, perspective: Perspective, arrived: int, left: int) -> None:
    for start in range(0, WIDTH, TILE):
        sums = load_tile(perspective.sums, start)
        for index in range(arrived):
            sums += load_tile(network.weights, state.arrived[index] * WIDTH + start)
        for index in range(left):
            sums -= load_tile(network.weights, state.left[index] * WIDTH + start)
        store(perspective.sums, start, sums)


@inline
def add_square_values(network: Network, state: NetworkState, perspective: Perspective, arrived: int, left: int) -> None:
    values = load_values(perspective.square_values, 0)
    for index in range(arrived):
        values += load_values(network.square_values, state.arrived[index] * STACKS)
    for index in range(left):
        values -= load_values(network.square_values, state.left[index] * STACKS)
    store(perspective.square_values, 0, values)


@kernel
def updated_perspective(network: Network, state: NetworkState, pos: Position, us: int) -> Perspective:
    """Sums that overflow wrap around, so a later position still gets the right ones."""
    perspective = state.perspectives[us, king_square(pos, us)]
    if not perspective.by_kind[KING]:
        for start in range(0, WIDTH, TILE):
            store(perspective.sums, start, load_tile(network.biases, start))
    arrived, left = list_changes(state, perspective, pos, us)
    add_square_values(network, state, perspective, arrived, left)
    add_rows(network, state, perspective, arrived, left)
    return perspective
