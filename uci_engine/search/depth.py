"""How deep to search a move: reductions and extensions."""

import math

from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.scores import NO_SCORE, is_decisive, quotient
from uci_engine.search.state import REDUCTION_AXIS, Node, Worker, ancestor, child_of
from uci_engine.search.table import LOWER

PLY = 1024  # Reductions are summed in fractions of a ply.
SINGULAR_MARGIN_UNIT = 16


@kernel
def fill_reductions(worker: Worker) -> None:
    for depth in range(1, REDUCTION_AXIS):
        for number in range(1, REDUCTION_AXIS):
            growth = worker.params.reduction_growth * math.log(depth) * math.log(number)
            worker.reductions[depth, number] = worker.params.reduction_base + int(growth)


@inline
def base_reduction(worker: Worker, depth: int, number: int) -> int:
    return worker.reductions[min(depth, REDUCTION_AXIS - 1), min(number, REDUCTION_AXIS - 1)]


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


@kernel
def late_move_reduction(worker: Worker, node: Node, number: int, history: int, depth: int, expect_cut: bool) -> int:
    """Plies to take off the move just played, the `number`th of its node."""
    if not worker.selective or depth < 2 or number <= 1 + (node.ply == 0):
        return 0
    params, child = worker.params, child_of(worker, node)
    noisy_hash_move = node.hash_move != NO_MOVE and is_noisy(node.pos, node.hash_move)
    reduction = base_reduction(worker, depth, number) - params.reduction_offset
    reduction += params.reduction_off_pv * (not node.is_pv) - params.reduction_was_pv * node.was_pv
    reduction += params.reduction_cut_node * expect_cut
    reduction += params.reduction_not_improving * (not node.improving)
    reduction += params.reduction_noisy_hash_move * noisy_hash_move
    reduction += params.reduction_many_cutoffs * (child.cutoffs > params.reduction_cutoff_count)
    reduction -= params.reduction_noisy * (not node.is_quiet)
    reduction -= params.reduction_check * (child.pos.checkers != 0)
    reduction -= params.reduction_per_correction * abs(node.correction)
    reduction -= quotient(history * PLY, params.history_per_ply)
    return min(max(reduction // PLY, 0), depth - 2)


@inline
def second_look(worker: Worker, score: int, best: int, depth: int) -> int:
    """The depth at which to confirm a reduced move that beat alpha: more if it won by a lot."""
    deeper = score > best + worker.params.deeper_margin + 2 * depth
    return depth + int(deeper) - int(score < best + worker.params.shallower_margin)
