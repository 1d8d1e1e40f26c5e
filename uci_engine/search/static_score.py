"""A node's static score, and what the search makes of it."""

from chess_core.position import has_bare_king, occupied
from eval import accumulator
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import multiply_high, popcount
from uci_engine.search.correction import correction
from uci_engine.search.draws import after_stall, is_boxed_in
from uci_engine.search.scores import NO_SCORE, clamp, is_decisive
from uci_engine.search.state import Node, Worker
from uci_engine.search.table import hash_score_settles

# With so few, most positions share their corrections, which would keep a dead draw alive. They may only shrink a score.
FEW_MEN = 6


@inline
def corrected(worker: Worker, node: Node) -> int:
    """Left alone against a bare king, where any change would drown the small steps toward mate."""
    pos, score = node.pos, node.raw_evaluation
    if has_bare_king(pos):
        return score
    node.correction = correction(worker, node)
    if popcount(occupied(pos)) <= FEW_MEN:
        node.correction = clamp(score + node.correction, abs(score)) - score
    score += node.correction
    score -= int(score * pos.halfmove_clock / worker.params.fifty_move_fade)  # Last, or corrections would undo it.
    score = after_stall(worker, node, score)
    if worker.noise:
        score += multiply_high(pos.key * worker.noise_seed, 2 * worker.noise + 1) - worker.noise
    return accumulator.within_limits(score)


@kernel
def assess(worker: Worker, node: Node) -> None:
    """Set the node's evaluation and estimate, after its hash entry has been probed."""
    node.correction, node.is_boxed_in = 0, False
    if node.pos.checkers:
        node.raw_evaluation = node.evaluation = node.estimate = NO_SCORE
        return
    if node.raw_evaluation == NO_SCORE:
        node.raw_evaluation = accumulator.score(worker.eval_state, node.accumulator, node.pos)
    node.evaluation = node.estimate = node.raw_evaluation
    if worker.selective:
        node.is_boxed_in = is_boxed_in(node.pos)
        node.evaluation = node.estimate = corrected(worker, node)
        if hash_score_settles(node, node.evaluation) and not is_decisive(node.hash_score):
            node.estimate = node.hash_score
