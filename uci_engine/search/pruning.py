"""Forward pruning: the bets that a node or a move cannot matter."""

from chess_core.bitboards import bit
from chess_core.constants import FIFTY_MOVE_PLIES
from chess_core.exchange import immediate_gain, wins_at_least
from chess_core.moves import NO_MOVE, is_promotion, origin_of, target_of
from chess_core.position import gives_direct_check, is_noisy, may_give_check, pieces_of
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.depth import PLY, base_reduction
from uci_engine.search.history import PER_CENT
from uci_engine.search.picker import GOOD_NOISY
from uci_engine.search.scores import INFINITE, NO_SCORE, is_decisive, is_loss, is_win, quotient
from uci_engine.search.state import Node, Worker, ancestor
from uci_engine.search.table import UPPER, hash_score_settles

# Entries know the fifty-move count only roughly, so close to the limit they cannot be trusted.
TRUSTED_HALFMOVES = FIFTY_MOVE_PLIES - 10


@inline
def hash_cuts_off(worker: Worker, node: Node, beta: int, depth: int) -> bool:
    if node.is_pv or not worker.selective or node.pos.halfmove_clock >= TRUSTED_HALFMOVES:
        return False
    return node.hash_depth >= depth and hash_score_settles(node, beta)


@inline
def may_prune_node(worker: Worker, node: Node, beta: int) -> bool:
    if node.is_pv or node.pos.checkers or node.excluded != NO_MOVE:
        return False
    return worker.selective and not is_decisive(beta)


@inline
def is_far_above(worker: Worker, node: Node, beta: int, depth: int) -> bool:
    """Reverse futility: so far ahead that the opponent will not catch up in the plies left."""
    params = worker.params
    if depth > params.reverse_futility_depth:
        return False
    margin = params.reverse_futility_margin * depth - params.reverse_futility_improving * node.improving
    return node.estimate - max(margin, 0) >= beta


@inline
def is_far_below(worker: Worker, node: Node, alpha: int, depth: int) -> bool:
    """Razoring: so far behind that only a capture could help."""
    if depth > worker.params.razoring_depth:
        return False
    return node.estimate + worker.params.razoring_margin * depth < alpha


@inline
def may_pass(worker: Worker, node: Node, beta: int, depth: int) -> bool:
    """Never twice running, nor with pawns alone, where zugzwang is common."""
    if depth < worker.params.null_move_depth or node.estimate < beta or node.ply < worker.null_move_ply:
        return False
    if node.hash_bound == UPPER and node.hash_score < beta:
        return False
    return ancestor(worker, node, 1).move != NO_MOVE and pieces_of(node.pos, node.pos.side) != 0


@inline
def depth_after_pass(worker: Worker, node: Node, beta: int, depth: int) -> int:
    params = worker.params
    surplus = min(quotient(node.estimate - beta, params.null_move_surplus_per_ply), params.null_move_surplus_plies)
    return depth - (params.null_move_reduction + params.null_move_reduction_per_ply * depth) // PLY - surplus


@inline
def may_probcut(worker: Worker, node: Node, bar: int, depth: int) -> bool:
    """Not if a search about as deep has already fallen short of the bar."""
    if depth < worker.params.probcut_depth or is_decisive(bar):
        return False
    return node.hash_depth <= depth - worker.params.probcut_reduction or node.hash_score >= bar


@inline
def may_prune_moves(worker: Worker, node: Node, best: int) -> bool:
    """Only once some move has avoided mate, so that none is claimed falsely. A boxed-in side needs its sacrifices."""
    if not worker.selective or node.ply == 0 or node.is_boxed_in:
        return False
    return not is_loss(best) and pieces_of(node.pos, node.pos.side) != 0


@kernel
def is_hopeless(worker: Worker, node: Node, move: int, number: int, history: int, alpha: int, depth: int) -> bool:
    """Whether to skip the `number`th move. May also give up on all the remaining quiet moves."""
    params, picker = worker.params, node.picker
    # Late move pruning: with good ordering, a quiet move this far down is rarely best.
    patience = params.late_move_base + depth * depth * params.late_move_growth // PER_CENT
    if is_win(alpha):  # Only a shorter mate will do. Neither material nor the static score can tell of one.
        return number >= patience and not may_give_check(node.pos, move)
    if number >= (patience if node.improving else patience >> 1):
        picker.wants_quiets = False
    if is_noisy(node.pos, move):
        allowance = params.noisy_exchange_margin * depth + quotient(history, params.capture_history_per_centipawn)
        return picker.stage > GOOD_NOISY and not wins_at_least(node.pos, move, -allowance)

    if depth <= params.history_prune_depth and history < -params.history_prune_margin * depth:
        return True
    reduced = depth - 1 - base_reduction(worker, depth, number) // PLY
    reduced = max(reduced + int(history / params.history_per_prune_ply), 0)
    # Futility: a quiet move will not make up this much.
    hope = node.evaluation + params.futility_base + params.futility_margin * reduced
    if not node.pos.checkers and reduced <= params.futility_depth and hope <= alpha:
        picker.wants_quiets = False
        return not gives_direct_check(node.pos, move)
    if not node.threatened & (bit(origin_of(move)) | bit(target_of(move))):
        return False  # Nothing can take it, not even through the square that it leaves.
    return not wins_at_least(node.pos, move, -params.quiet_exchange_margin * reduced * reduced)


@inline
def skipped_worth(worker: Worker, node: Node, move: int, searched: int, alpha: int) -> int:
    """In quiescence: NO_SCORE if the capture is to be searched, or else the most that it is hoped to give.

    One that loses material or comes late is hoped to give nothing.
    """
    params, pos = worker.params, node.pos
    recapture = target_of(move) == target_of(ancestor(worker, node, 1).move)
    if not (pos.checkers or recapture or is_promotion(move) or gives_direct_check(pos, move)):
        hope = node.evaluation + params.quiescence_margin
        if searched >= params.quiescence_moves:
            return -INFINITE
        if hope + immediate_gain(pos, move) <= alpha:
            return hope + immediate_gain(pos, move)
        if hope <= alpha:
            return NO_SCORE if wins_at_least(pos, move, 1) else hope
    return NO_SCORE if wins_at_least(pos, move, -params.quiescence_exchange) else -INFINITE
