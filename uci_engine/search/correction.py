"""The static score, corrected by how wrong it has been in similar positions (correction history)."""

from chess_core.constants import BLACK, SIDES, WHITE
from chess_core.jit import inline, kernel, multiply_high
from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from eval.evaluate import MAX_EVALUATION, evaluate
from uci_engine.search.history import HISTORY_BITS, HISTORY_LIMIT, nudged
from uci_engine.search.scores import NO_SCORE, clamp, is_mate
from uci_engine.search.state import CORRECTION_SLOTS, NO_STEP, Node, Worker, ancestor
from uci_engine.search.table import LOWER, UPPER, hash_score_settles

RATE_BITS = 4  # Brings correction_rate, in 256ths of a 1024 scale, to the scale of HISTORY_LIMIT.
LARGEST_LESSON = HISTORY_LIMIT // 4


@inline
def slot_of(key: int) -> int:
    return key & (CORRECTION_SLOTS - 1)


@inline
def last_steps(worker: Worker, node: Node) -> tuple[int, int]:
    return ancestor(worker, node, 2).step, ancestor(worker, node, 1).step


@inline
def correction(worker: Worker, node: Node) -> int:
    pos, history, params = node.pos, worker.history, worker.params
    by_pieces = history.piece_correction[WHITE, slot_of(pos.piece_keys[WHITE]), pos.side]
    by_pieces += history.piece_correction[BLACK, slot_of(pos.piece_keys[BLACK]), pos.side]
    total = params.piece_correction * by_pieces
    total += params.pawn_correction * history.pawn_correction[slot_of(pos.pawn_key), pos.side]
    total += params.move_correction * history.move_correction[last_steps(worker, node)]
    return (total + HISTORY_LIMIT // 2) >> HISTORY_BITS


@kernel
def assess(worker: Worker, node: Node) -> None:
    """Set the node's evaluation and estimate, after its hash entry has been probed."""
    if node.pos.checkers:
        node.raw_evaluation = node.evaluation = node.estimate = NO_SCORE
        return
    if node.raw_evaluation == NO_SCORE:
        node.raw_evaluation = evaluate(worker.tally, node.pos, worker.maps)
    node.evaluation = node.estimate = node.raw_evaluation
    if worker.selective:
        faded = node.raw_evaluation * node.pos.halfmove_clock / worker.params.fifty_move_fade
        corrected = node.raw_evaluation - int(faded) + correction(worker, node)
        if worker.noise:
            corrected += multiply_high(node.pos.key * worker.noise_seed, 2 * worker.noise + 1) - worker.noise
        node.evaluation = node.estimate = clamp(corrected, MAX_EVALUATION)
        if hash_score_settles(node, node.evaluation) and not is_mate(node.hash_score):
            node.estimate = node.hash_score


@kernel
def learn_correction(worker: Worker, node: Node, move: int, score: int, depth: int, bound: int) -> None:
    """Learn from a finished search, unless a capture explains the gap or the bound leaves it open."""
    pos, history = node.pos, worker.history
    if pos.checkers or (move != NO_MOVE and is_noisy(pos, move)):
        return
    if bound == (LOWER if score <= node.evaluation else UPPER):
        return
    lesson = clamp((score - node.evaluation) * depth * worker.params.correction_rate >> RATE_BITS, LARGEST_LESSON)
    slot = slot_of(pos.pawn_key)
    history.pawn_correction[slot, pos.side] = nudged(history.pawn_correction[slot, pos.side], lesson)
    for side in range(SIDES):
        slot = slot_of(pos.piece_keys[side])
        history.piece_correction[side, slot, pos.side] = nudged(history.piece_correction[side, slot, pos.side], lesson)
    steps = last_steps(worker, node)
    if steps[0] != NO_STEP and steps[1] != NO_STEP:
        history.move_correction[steps] = nudged(history.move_correction[steps], lesson)
