"""Making a whole line of one that a fail-high has cut short."""

from chess_core.draws import is_draw
from chess_core.legality import is_legal
from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE
from plywood_base.jit.decorators import inline, kernel
from uci_engine.search.node import play
from uci_engine.search.scores import INFINITE
from uci_engine.search.state import Node, Worker, node_at
from uci_engine.search.table import NO_BOUND, probe


@inline
def likeliest_move(worker: Worker, node: Node) -> int:
    """The hash move. Where all moves failed there is none, and the one that failed by least stands in."""
    probe(worker, node)
    if node.hash_move != NO_MOVE and is_legal(node.pos, node.hash_move):
        return node.hash_move
    best, lowest, moves = NO_MOVE, INFINITE, node.picker.list
    for index in range(legal_moves(node.pos, moves)):
        child = play(worker, node, moves.moves[index])
        probe(worker, child)
        if child.hash_bound != NO_BOUND and child.hash_score < lowest:
            best, lowest = moves.moves[index], child.hash_score
    return best


@kernel
def extend_from_table(worker: Worker, plies: int) -> None:
    """Lengthen the root's PV to so many plies, or as far as the hash table knows."""
    root, nodes = node_at(worker, 0), worker.nodes
    for ply in range(plies):
        node, index = node_at(worker, ply), worker.root_index + ply
        worker.keys[index] = node.pos.key
        if ply == root.pv_length:
            if is_draw(node.pos, worker.keys, index, ply, worker.scratch):
                break
            root.pv[ply] = likeliest_move(worker, node)
            if root.pv[ply] == NO_MOVE:
                break
            root.pv_length += 1
        play(worker, node, root.pv[ply])
    worker.nodes = nodes
