"""Book-keeping at a node: arriving, playing a move, and passing the best line up."""

from chess_core.draws import is_draw
from chess_core.makemove import make_move, make_null_move
from chess_core.moves import NO_MOVE, route_of
from chess_core.position import is_noisy
from chess_core.zobrist import WHITE_TO_MOVE_KEY
from eval.accumulator import after_move
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.correction import prefetch_corrections
from uci_engine.search.draws import stall_after
from uci_engine.search.history import step_of
from uci_engine.search.scores import MAX_PLY, NO_SCORE
from uci_engine.search.state import NO_STEP, Node, Worker, ancestor, child_of, must_stop
from uci_engine.search.table import prefetch_after, prefetch_cluster, table_key


@inline
def arrive(worker: Worker, node: Node, alpha: int, beta: int) -> None:
    node.is_pv = beta - alpha > 1
    node.pv_length = 0
    worker.keys[worker.root_index + node.ply] = node.pos.key
    worker.seldepth = max(worker.seldepth, node.ply)


@inline
def ends_here(worker: Worker, node: Node) -> bool:
    """Whether to return a draw score at once. After a stop the score is thrown away."""
    if must_stop(worker) or node.ply >= MAX_PLY:
        return True
    return is_draw(node.pos, worker.keys, worker.root_index + node.ply, node.ply, worker.scratch)


@inline
def is_improving(worker: Worker, node: Node) -> bool:
    """Whether the evaluation is higher than at this side's last turn out of check."""
    if node.evaluation == NO_SCORE:
        return False
    earlier = ancestor(worker, node, 2).evaluation
    if earlier == NO_SCORE:
        earlier = ancestor(worker, node, 4).evaluation
    return earlier == NO_SCORE or node.evaluation > earlier


@inline
def prefetch_first_tries(worker: Worker, node: Node, depth: int) -> None:
    """The entries after the hash move and after a pass can come while the node is evaluated."""
    prefetch_after(worker, node, node.hash_move)
    if depth >= worker.params.null_move_depth:
        prefetch_cluster(worker, node.pos.key ^ WHITE_TO_MOVE_KEY)


@kernel
def play(worker: Worker, node: Node, move: int) -> Node:
    child = child_of(worker, node)
    child.pos = node.pos
    make_move(child.pos, move)
    prefetch_cluster(worker, table_key(child.pos))
    node.move, node.step, node.is_quiet = move, step_of(node.pos, move), not is_noisy(node.pos, move)
    node.reduction, child.stall = 0, stall_after(worker, node, move)
    prefetch_corrections(worker, child)
    after_move(worker.eval_state, node.accumulator, node.pos, move, child.accumulator, child.pos)
    worker.nodes += 1
    return child


@kernel
def play_null(worker: Worker, node: Node) -> Node:
    child = child_of(worker, node)
    child.pos, child.accumulator, child.stall = node.pos, node.accumulator, node.stall
    make_null_move(child.pos)
    prefetch_cluster(worker, table_key(child.pos))
    node.move, node.step, node.is_quiet, node.reduction = NO_MOVE, NO_STEP, False, 0
    return child


@kernel
def extend_pv(node: Node, child: Node, move: int) -> None:
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1


@inline
def is_root_move(worker: Worker, move: int) -> bool:
    found = False
    for index in range(worker.root_moves.length):
        found |= worker.root_moves.moves[index] == move
    return found


@inline
def note_root_result(worker: Worker, move: int, score: int, alpha: int, nodes_before: int) -> None:
    worker.root_nodes[route_of(move)] += worker.nodes - nodes_before
    if score > alpha:
        worker.root_score = score
