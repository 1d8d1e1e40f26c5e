"""How deep to search a move: reductions and extensions."""

import math

from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.bets.tables import LOGIT
from uci_engine.search.history import PER_CENT
from uci_engine.search.scores import NO_SCORE, is_decisive
from uci_engine.search.state import REDUCED_DEPTHS, Node, Worker, ancestor
from uci_engine.search.table import LOWER

PLY = 1024  # Reductions are summed in fractions of a ply.
SINGULAR_MARGIN_UNIT = 16


@kernel
def fill_reductions(worker: Worker) -> None:
    for depth in range(1, REDUCED_DEPTHS):
        worker.reduction_per_logit[depth] = int(worker.params.reduction_by_odds * math.log(depth))


@inline
def with_hindsight(worker: Worker, node: Node, depth: int) -> int:
    """Revise the parent's reduction, now that the evaluation shows what its move did."""
    parent = ancestor(worker, node, 1)
    if parent.reduction == 0 or parent.evaluation == NO_SCORE or node.evaluation == NO_SCORE:
        return depth
    loss = parent.evaluation + node.evaluation
    if parent.reduction >= worker.params.hindsight_reduction and loss < 0:
        return depth + 1
    return depth - 1 if depth > 1 and loss > worker.params.hindsight_margin else depth


@inline
def is_unexplored(worker: Worker, node: Node, depth: int, expect_cut: bool) -> bool:
    """Internal iterative reduction: with no hash move, a cheaper search will find one for next time."""
    if not worker.selective or node.hash_move != NO_MOVE or node.ply == 0:
        return False
    return depth >= worker.params.unexplored_depth and (node.is_pv or expect_cut)


@inline
def may_be_singular(worker: Worker, node: Node, depth: int) -> bool:
    """Whether the hash move is trusted enough to test if it is the only good one."""
    if not worker.selective or node.hash_move == NO_MOVE or node.excluded != NO_MOVE:
        return False
    if depth < worker.params.singular_depth or not 0 < node.ply < 2 * worker.root_depth:
        return False
    deep_enough = node.hash_depth >= depth - worker.params.singular_entry_lag
    return deep_enough and node.hash_bound & LOWER != 0 and not is_decisive(node.hash_score)


@inline
def singular_bar(worker: Worker, node: Node, depth: int) -> int:
    return node.hash_score - depth * worker.params.singular_margin // SINGULAR_MARGIN_UNIT


@inline
def singular_extension(worker: Worker, node: Node, lead: int, beta: int, expect_cut: bool) -> int:
    """Plies for the hash move, when all other moves fall `lead` short of the singular bar."""
    if lead <= 0:
        return -2 if node.hash_score >= beta or expect_cut else 0
    if node.is_pv or lead <= worker.params.double_extension_margin:
        return 1
    return 3 if lead > worker.params.triple_extension_margin and not is_noisy(node.pos, node.hash_move) else 2


@inline
def late_move_reduction(worker: Worker, node: Node, number: int, own_odds: int, shared_odds: int, depth: int) -> int:
    """Plies to take off the `number`th move: the more, the longer the odds against it."""
    if not worker.selective or depth < 2 or number <= 1 + (node.ply == 0):
        return 0
    params = worker.params
    odds = own_odds + shared_odds * params.reduction_node_share // PER_CENT
    reduction = params.reduction_of_all - worker.reduction_per_logit[min(depth, REDUCED_DEPTHS - 1)] * odds // LOGIT
    reduction += params.reduction_at_cut_node * node.stakes.expects_cut
    reduction -= params.reduction_saved_on_pv * node.was_pv
    return min(max(reduction // PLY, 0), depth - 2)


@inline
def second_look(worker: Worker, score: int, best: int, depth: int) -> int:
    """The depth at which to confirm a reduced move that beat alpha: more if it won by a lot."""
    deeper = score > best + worker.params.deeper_margin + 2 * depth
    return depth + int(deeper) - int(score < best + worker.params.shallower_margin)
