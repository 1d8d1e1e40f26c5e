"""Forward pruning: the bets that a node or a move cannot matter."""

from chess_core.constants import FIFTY_MOVE_PLIES
from chess_core.exchange import immediate_gain, wins_at_least
from chess_core.moves import NO_MOVE, is_promotion, target_of
from chess_core.position import gives_direct_check, is_noisy, may_give_check, pieces_of
from plywood_base.jit.decorators import inline
from uci_engine.search.depth import PLY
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
def will_hold(worker: Worker, odds_of_failing: int, depth: int) -> bool:
    """Reverse futility: so unlikely to fall under beta that it need not be searched."""
    return odds_of_failing < -worker.params.node_odds - worker.params.node_odds_per_ply * (depth - 1)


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


@inline
def is_hopeless(worker: Worker, node: Node, move: int, number: int, odds: int, alpha: int, depth: int) -> bool:
    """Whether to skip the `number`th move. A move missed at a cut node costs less, as the parent will look again."""
    params = worker.params
    if is_win(alpha):  # Only a shorter mate will do, and the odds know nothing of that.
        return number >= params.mate_hunt_moves + depth * depth and not may_give_check(node.pos, move)
    least = -params.move_odds - params.move_odds_per_ply * (depth - 1)
    return odds < least + params.move_odds_at_cut_node * node.stakes.expects_cut


@inline
def skip(node: Node, move: int, alpha: int) -> None:
    """Quiet moves come in the order of their odds, so the rest go with a hopeless one."""
    if not is_noisy(node.pos, move) and not is_win(alpha):
        node.picker.wants_quiets = False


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
