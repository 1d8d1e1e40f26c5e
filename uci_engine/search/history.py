"""Move histories: which moves have caused cut-offs, and after which other moves."""

from chess_core.bitboards import contains
from chess_core.constants import KINDS, SQUARES
from chess_core.moves import origin_of, target_of
from chess_core.position import Position, captured_kind, is_noisy
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import address_of, prefetch
from plywood_base.jit.records import CACHE_LINE, Int16, dtype_of
from uci_engine.search.scores import NO_SCORE, clamp
from uci_engine.search.state import MOVES_REMEMBERED, NO_STEP, Node, Worker, ancestor

HISTORY_BITS = 14
HISTORY_LIMIT = 1 << HISTORY_BITS
CONTINUATION_PLIES = (1, 2, 4)
STEPS_PER_LINE = CACHE_LINE // dtype_of(Int16).itemsize
PER_CENT = 100


@inline
def nudged(value: int, bonus: int) -> int:
    """Add a bonus, less and less as the value nears its limit, so that old lessons fade."""
    return value + bonus - (value * abs(bonus) >> HISTORY_BITS)


@inline
def step_of(pos: Position, move: int) -> int:
    return (pos.side * KINDS + pos.kind_on[origin_of(move)]) * SQUARES + target_of(move)


@inline
def quiet_slot(node: Node, move: int) -> tuple[int, int, int, int, int]:
    leaves, enters = contains(node.threatened, origin_of(move)), contains(node.threatened, target_of(move))
    return int(node.pos.side), origin_of(move), int(leaves), int(enters), target_of(move)


@inline
def capture_slot(node: Node, move: int) -> tuple[int, int, int]:
    defended = contains(node.threatened, target_of(move))
    return step_of(node.pos, move), captured_kind(node.pos, move), int(defended)


@inline
def quiet_history(worker: Worker, node: Node, move: int) -> int:
    step, total = step_of(node.pos, move), worker.history.quiet[quiet_slot(node, move)]
    for plies in CONTINUATION_PLIES:
        total += worker.history.continuation[ancestor(worker, node, plies).step, step]
    return total


@inline
def prefetch_continuations(worker: Worker, node: Node) -> None:
    """All that the node's quiet moves may read."""
    first = node.pos.side * KINDS * SQUARES
    for plies in CONTINUATION_PLIES:
        row = worker.history.continuation[ancestor(worker, node, plies).step]
        for step in range(0, KINDS * SQUARES, STEPS_PER_LINE):
            prefetch(address_of(row, first + step))  # type: ignore[arg-type]  # One index gives a row.


@inline
def capture_history(worker: Worker, node: Node, move: int) -> int:
    return worker.history.capture[capture_slot(node, move)]


@inline
def bonus_for(worker: Worker, depth: int) -> int:
    params = worker.params
    return min(params.history_bonus * depth - params.history_bonus_offset, params.history_bonus_limit)


@inline
def malus_for(worker: Worker, depth: int) -> int:
    params = worker.params
    return -min(params.history_malus * depth - params.history_bonus_offset, params.history_malus_limit)


@kernel
def credit_continuations(worker: Worker, node: Node, step: int, bonus: int) -> None:
    table = worker.history.continuation
    for plies in CONTINUATION_PLIES:
        earlier = ancestor(worker, node, plies).step
        if earlier != NO_STEP:
            table[earlier, step] = nudged(table[earlier, step], bonus)


@inline
def credit_route(worker: Worker, node: Node, move: int, bonus: int) -> None:
    slot = quiet_slot(node, move)
    worker.history.quiet[slot] = nudged(worker.history.quiet[slot], bonus)


@kernel
def credit_move(worker: Worker, node: Node, move: int, bonus: int) -> None:
    if is_noisy(node.pos, move):
        slot = capture_slot(node, move)
        worker.history.capture[slot] = nudged(worker.history.capture[slot], bonus)
    else:
        credit_route(worker, node, move, bonus)
        credit_continuations(worker, node, step_of(node.pos, move), bonus)


@inline
def remember_tried(node: Node, move: int) -> None:
    if node.tried_count < MOVES_REMEMBERED:
        node.tried[node.tried_count] = move
        node.tried_count += 1


@kernel
def learn_from_cutoff(worker: Worker, node: Node, move: int, depth: int) -> None:
    """Reward the move that refuted the line, and blame those tried before it."""
    node.cutoffs += 1
    quiet = not is_noisy(node.pos, move)
    if quiet:
        node.killer = move
    credit_move(worker, node, move, bonus_for(worker, depth))
    for index in range(node.tried_count):
        if quiet or is_noisy(node.pos, node.tried[index]):
            credit_move(worker, node, node.tried[index], malus_for(worker, depth))


@inline
def learn_from_fail_low(worker: Worker, node: Node, depth: int) -> None:
    """Nothing worked here, so the opponent's last move was good."""
    parent = ancestor(worker, node, 1)
    if parent.is_quiet:
        credit_move(worker, parent, parent.move, bonus_for(worker, depth) * worker.params.fail_low_bonus // PER_CENT)


@inline
def learn_from_evaluation(worker: Worker, node: Node) -> None:
    """A quiet move that raised the evaluation is worth trying sooner."""
    parent, params = ancestor(worker, node, 1), worker.params
    if parent.is_quiet and parent.evaluation != NO_SCORE and node.evaluation != NO_SCORE:
        gain = -node.evaluation - parent.evaluation
        credit_route(worker, parent, parent.move, clamp(gain * params.evaluation_bonus, params.evaluation_bonus_limit))
