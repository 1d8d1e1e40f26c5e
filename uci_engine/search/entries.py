"""Every way from Python into the engine's compiled code."""

from chess_core.makemove import complete, make_move
from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE
from chess_core.perft import PerftStack, perft
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Int16, Table
from uci_engine.search.alphabeta import search
from uci_engine.search.depth import fill_reductions
from uci_engine.search.scores import MAX_PLY, NO_SCORE
from uci_engine.search.state import NO_STEP, ROOT, Worker, node_at
from uci_engine.search.table import permille_full


@entry
def reset_stack(worker: Worker) -> None:
    """Ready a worker for a new game, or for new weights or parameters."""
    fill_reductions(worker)
    for ply in range(-ROOT, MAX_PLY + 2):
        node = node_at(worker, ply)
        node.ply, node.step, node.evaluation = ply, NO_STEP, NO_SCORE
        node.killer, node.cutoffs, node.pair_key = NO_MOVE, 0, 0


@entry
def set_root(worker: Worker, moves: Table[Int16]) -> None:
    """Play `moves` from the position that the bridge put in the root node, and list the legal replies."""
    pos = node_at(worker, 0).pos
    complete(pos)
    for index in range(len(moves)):
        worker.keys[index] = pos.key
        make_move(pos, moves[index])
    worker.root_index = len(moves)
    legal_moves(pos, worker.root_moves)


@entry
def search_root(worker: Worker, alpha: int, beta: int, depth: int) -> int:
    worker.root_depth = depth
    return search(worker, node_at(worker, 0), alpha, beta, depth, False)


@entry
def hash_full(worker: Worker) -> int:
    return permille_full(worker)


@entry
def count_leaves(stack: PerftStack, move: int, depth: int) -> int:
    """Perft below `move`, from the position that the bridge put at index `depth`."""
    complete(stack.positions[depth])
    make_move(stack.positions[depth], move)
    return perft(stack, depth)
