"""From the two sides' sums to a score, in the network's own integer arithmetic."""

from chess_core.bitboards import without_lowest
from chess_core.position import Position, occupied
from eval.network.layout import (
    FIRST_OUTPUTS,
    GROUP,
    MEN_PER_STACK,
    SECOND_INPUTS,
    SECOND_OUTPUTS,
    STACKS,
    WIDTH,
    NetworkState,
    Perspective,
    Stack,
    network_at,
)
from eval.network.sums import updated_perspective
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount
from plywood_base.jit.vectors import clip, dot_products, loader, low_bytes, nonzero_lanes, store

UNITS_PER_PAWN = 361  # As Stockfish prints them.
TOP, TOP_BITS, WEIGHT_BITS = 127, 7, 6  # Activations run from 0 to TOP, and a weight of 1 is 2 ** WEIGHT_BITS.
SQUARE_SHIFT = 2 * WEIGHT_BITS + TOP_BITS
LARGEST_ROOT = 1 << 14  # Its square is past TOP, and does not overflow.
BYPASS, BYPASS_FACTOR, BYPASS_DIVISOR = FIRST_OUTPUTS - 1, 9600, 8128  # This output skips the later layers.
OUTPUT_DIVISOR = 16
HALF, CHUNK = WIDTH // 2, 64

load_chunk, load_first, load_second = loader(CHUNK), loader(FIRST_OUTPUTS), loader(SECOND_OUTPUTS)
load_first_weights, load_second_weights = loader(GROUP * FIRST_OUTPUTS), loader(GROUP * SECOND_OUTPUTS)


@inline
def toward_zero(value: int, divisor: int) -> int:
    return value // divisor if value >= 0 else -(-value // divisor)


@inline
def multiply_halves(state: NetworkState, perspective: Perspective, offset: int) -> None:
    for start in range(0, HALF, CHUNK):
        first = clip(load_chunk(perspective.sums, start), 0, TOP)
        second = clip(load_chunk(perspective.sums, HALF + start), 0, TOP)
        store(state.first_inputs, (offset + start) // GROUP, low_bytes(first * second >> TOP_BITS))


@inline
def first_layer(state: NetworkState, stack: Stack) -> None:
    """Most groups of inputs are all zero, and are skipped."""
    outputs = load_first(stack.first_biases, 0)
    for start in range(0, WIDTH // GROUP, CHUNK):
        groups = nonzero_lanes(load_chunk(state.first_inputs, start))
        while groups:
            group = start + lowest_bit(groups)
            weights = load_first_weights(stack.first_weights, group * GROUP * FIRST_OUTPUTS)
            outputs += dot_products(state.first_inputs[group], weights)
            groups = without_lowest(groups)
    store(state.first_outputs, 0, outputs)


@inline
def second_layer(state: NetworkState, stack: Stack) -> None:
    """It takes each of the first's outputs twice: squared, and as it is."""
    inputs = load_first(state.first_outputs, 0)
    roots = clip(inputs, -LARGEST_ROOT, LARGEST_ROOT)
    store(state.second_inputs, 0, low_bytes(clip(roots * roots >> SQUARE_SHIFT, 0, TOP)))
    store(state.second_inputs, FIRST_OUTPUTS // GROUP, low_bytes(clip(inputs >> WEIGHT_BITS, 0, TOP)))
    outputs = load_second(stack.second_biases, 0)
    for group in range(SECOND_INPUTS // GROUP):
        weights = load_second_weights(stack.second_weights, group * GROUP * SECOND_OUTPUTS)
        outputs += dot_products(state.second_inputs[group], weights)
    store(state.third_inputs, 0, clip(outputs >> WEIGHT_BITS, 0, TOP))


@inline
def third_layer(state: NetworkState, stack: Stack) -> int:
    output = stack.third_bias + toward_zero(state.first_outputs[BYPASS] * BYPASS_FACTOR, BYPASS_DIVISOR)
    for index in range(SECOND_OUTPUTS):
        output += state.third_inputs[index] * stack.third_weights[index]
    return output


@kernel
def network_score(state: NetworkState, pos: Position) -> int:
    """For the side to move, in the network's units."""
    network = network_at(state.address)
    ours, theirs = (
        updated_perspective(network, state, pos, pos.side),
        updated_perspective(network, state, pos, pos.side ^ 1),
    )
    multiply_halves(state, ours, 0)
    multiply_halves(state, theirs, HALF)
    number = min((popcount(occupied(pos)) - 1) // MEN_PER_STACK, STACKS - 1)
    stack = network.stacks[number]
    first_layer(state, stack)
    second_layer(state, stack)
    by_squares = toward_zero(ours.square_values[number] - theirs.square_values[number], 2)
    return toward_zero(by_squares + third_layer(state, stack), OUTPUT_DIVISOR)


@inline
def printed_score(state: NetworkState, pos: Position) -> int:
    """For White, in centipawns, as Stockfish's `eval` has it."""
    return round(network_score(state, pos) * (1 - 2 * pos.side) * 100 / UNITS_PER_PAWN)
