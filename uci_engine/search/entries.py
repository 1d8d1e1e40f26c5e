"""Every way from Python into the engine's compiled code. A worker is passed by its address."""

from chess_core.makemove import complete, make_move
from chess_core.movegen import legal_moves
from chess_core.moves import NO_MOVE
from chess_core.perft import PerftStack, perft
from chess_core.position import is_noisy
from plywood_base.jit.decorators import entry
from plywood_base.jit.intrinsics import record_at
from plywood_base.jit.records import Int16, Table
from uci_engine.search.alphabeta import search_from_root
from uci_engine.search.depth import fill_reductions
from uci_engine.search.line import extend_from_table
from uci_engine.search.mates import MateMemory, mate_length
from uci_engine.search.scores import MAX_PLY, NO_SCORE
from uci_engine.search.state import NO_STEP, ROOT, Worker, node_at
from uci_engine.search.table import permille_full

worker_at, mate_memory_at = record_at(Worker), record_at(MateMemory)


@entry
def reset_stack(address: int) -> None:
    """Ready a worker for a new game, or for new weights or parameters."""
    worker = worker_at(address)
    fill_reductions(worker)
    for ply in range(-ROOT, MAX_PLY + 2):
        node = node_at(worker, ply)
        node.ply, node.step, node.evaluation = ply, NO_STEP, NO_SCORE
        node.killer, node.cutoffs = NO_MOVE, 0


@entry
def set_root(address: int, moves: Table[Int16]) -> None:
    """Play `moves` from the position that the bridge put in the root node, and list the legal replies."""
    worker = worker_at(address)
    pos = node_at(worker, 0).pos
    complete(pos)
    for index in range(len(moves)):
        worker.keys[index] = pos.key
        make_move(pos, moves[index])
    worker.root_index = len(moves)
    legal_moves(pos, worker.root_moves)


@entry
def search_root(address: int, alpha: int, beta: int, depth: int) -> int:
    return search_from_root(worker_at(address), alpha, beta, depth)


@entry
def search_mate(address: int, memory: int, moves: int, budget: int) -> int:
    worker = worker_at(address)
    return mate_length(worker, mate_memory_at(memory), node_at(worker, 0), moves, budget, True)


@entry
def complete_line(address: int, plies: int) -> None:
    extend_from_table(worker_at(address), plies)


@entry
def has_capture(address: int, moves: Table[Int16]) -> bool:
    """Whether a line from the root captures or promotes."""
    worker = worker_at(address)
    scratch = node_at(worker, 1)
    scratch.pos = node_at(worker, 0).pos
    for index in range(len(moves)):
        if is_noisy(scratch.pos, moves[index]):
            return True
        make_move(scratch.pos, moves[index])
    return False


@entry
def hash_full(address: int) -> int:
    return permille_full(worker_at(address))


@entry
def count_leaves(stack: PerftStack, move: int, depth: int) -> int:
    """Perft below `move`, from the position that the bridge put at index `depth`."""
    complete(stack.positions[depth])
    make_move(stack.positions[depth], move)
    return perft(stack, depth)
