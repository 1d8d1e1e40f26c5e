"""The static score, corrected by how wrong it has been in similar positions (correction history)."""

from chess_core.constants import BLACK, WHITE
from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from eval.evaluate import MAX_EVALUATION, evaluate, evaluate_by_network, has_bare_king, is_for_network
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import address_of, multiply_high, prefetch
from uci_engine.search.history import HISTORY_BITS, HISTORY_LIMIT, nudged
from uci_engine.search.pair_total import pair_total
from uci_engine.search.scores import NO_SCORE, clamp, is_decisive
from uci_engine.search.state import (
    BY_BLACK_PIECES,
    BY_MOVES,
    BY_PAWNS,
    BY_WHITE_PIECES,
    CORRECTION_SLOTS,
    CORRECTIONS,
    STEPS,
    Node,
    Worker,
    ancestor,
)
from uci_engine.search.table import LOWER, UPPER, hash_score_settles

RATE_BITS = 4  # Brings correction_rate, in 256ths of a 1024 scale, to the scale of HISTORY_LIMIT.
LARGEST_LESSON = HISTORY_LIMIT // 4


@inline
def slot_of(kind: int, key: int, side: int) -> int:
    return CORRECTIONS[kind, key & (CORRECTION_SLOTS - 1), side]


@inline
def correction_slots(worker: Worker, node: Node) -> tuple[int, int, int, int]:
    pos = node.pos
    last_moves = ancestor(worker, node, 2).step * STEPS + ancestor(worker, node, 1).step
    return (
        slot_of(BY_PAWNS, pos.pawn_key, pos.side),
        slot_of(BY_WHITE_PIECES, pos.piece_keys[WHITE], pos.side),
        slot_of(BY_BLACK_PIECES, pos.piece_keys[BLACK], pos.side),
        slot_of(BY_MOVES, last_moves, pos.side),
    )


@inline
def prefetch_corrections(worker: Worker, node: Node) -> None:
    for slot in correction_slots(worker, node):
        prefetch(address_of(worker.history.correction, slot))


@inline
def correction(worker: Worker, node: Node) -> int:
    table, params, slots = worker.history.correction, worker.params, correction_slots(worker, node)
    total = params.pawn_correction * table[slots[BY_PAWNS]] + params.move_correction * table[slots[BY_MOVES]]
    total += params.piece_correction * (table[slots[BY_WHITE_PIECES]] + table[slots[BY_BLACK_PIECES]])
    return (total + HISTORY_LIMIT // 2) >> HISTORY_BITS


@inline
def corrected(worker: Worker, node: Node) -> int:
    """Left alone against a bare king, where any change would drown the small steps toward mate."""
    pos, score = node.pos, node.raw_evaluation
    if has_bare_king(pos):
        return score
    node.correction = correction(worker, node)
    score += node.correction - int(score * pos.halfmove_clock / worker.params.fifty_move_fade)
    if worker.noise:
        score += multiply_high(pos.key * worker.noise_seed, 2 * worker.noise + 1) - worker.noise
    return clamp(score, MAX_EVALUATION)


@inline
def static_score(worker: Worker, node: Node) -> int:
    if is_for_network(worker.network, node.pos):
        return evaluate_by_network(worker.network, node.pos)
    return evaluate(worker.tally, node.pos, worker.maps, pair_total(worker, node))


@kernel
def assess(worker: Worker, node: Node) -> None:
    """Set the node's evaluation and estimate, after its hash entry has been probed."""
    node.correction = 0
    if node.pos.checkers:
        node.raw_evaluation = node.evaluation = node.estimate = NO_SCORE
        return
    if node.raw_evaluation == NO_SCORE:
        node.raw_evaluation = static_score(worker, node)
    node.evaluation = node.estimate = node.raw_evaluation
    if worker.selective:
        node.evaluation = node.estimate = corrected(worker, node)
        if hash_score_settles(node, node.evaluation) and not is_decisive(node.hash_score):
            node.estimate = node.hash_score


@kernel
def learn_correction(worker: Worker, node: Node, move: int, score: int, depth: int, bound: int) -> None:
    """Learn from a finished search, unless a capture explains the gap or the bound leaves it open."""
    pos, table = node.pos, worker.history.correction
    if pos.checkers or (move != NO_MOVE and is_noisy(pos, move)):
        return
    if bound == (LOWER if score <= node.evaluation else UPPER):
        return
    lesson = clamp((score - node.evaluation) * depth * worker.params.correction_rate >> RATE_BITS, LARGEST_LESSON)
    for slot in correction_slots(worker, node):
        table[slot] = nudged(table[slot], lesson)
