"""What one search thread owns. Threads share only the hash table."""

from typing import Annotated

from chess_core.constants import FIFTY_MOVE_PLIES, KINDS, MAX_MOVES, NO_PIECE, SIDES, SQUARES
from chess_core.moves import ROUTES, MoveList
from chess_core.position import Position
from eval.accumulator import Accumulator, EvalState
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import atomic_load
from plywood_base.jit.records import Block, Int8, Int16, Int32, LineRecord, Record, Table
from uci_engine.search.parameters import Parameters
from uci_engine.search.scores import MAX_PLY
from uci_engine.syzygy.layout import Prober

# Blank nodes below the root, so that looking a few plies back needs no test.
ROOT = 6
# A step is a man and the square it goes to. The extra one stands for a null move or none.
NO_STEP = SIDES * KINDS * SQUARES
STEPS = NO_STEP + 1
# Correction history is kept by pawns, by each side's pieces, and by the last two moves.
BY_PAWNS, BY_WHITE_PIECES, BY_BLACK_PIECES, BY_MOVES, CORRECTION_KINDS = range(5)
CORRECTION_SLOTS = 1 << 14
CORRECTIONS = Block(0, (CORRECTION_KINDS, CORRECTION_SLOTS, SIDES))
REDUCTION_AXIS = 64
MOVES_REMEMBERED = 32
RANKS_AT_ONCE = 16
# Without it nodes lie about 4,096 bytes apart, and so compete for the same places in the processor's cache.
NODE_SPACING = 768


class Picker(Record):
    """The state of a node's staged move picking."""

    stage: int
    wants_quiets: bool
    first: int  # These two are tried before generation, and skipped after it.
    killer: int
    next: int
    bad_count: int
    bad_next: int
    list: MoveList
    ranks: Annotated[Table[Int32], MAX_MOVES + RANKS_AT_ONCE]  # Each holds its own index too.


class Node(LineRecord):
    pos: Position
    accumulator: Accumulator
    ply: int
    is_pv: bool
    was_pv: bool  # Now, or when the hash entry was stored.
    improving: bool
    is_boxed_in: bool  # Only its pieces can move, so it may give them up for stalemate.
    stall: int  # Plies of the search without progress.
    # The hash entry, copied once since another thread may overwrite it.
    hash_move: int
    hash_score: int
    hash_depth: int
    hash_bound: int
    raw_evaluation: int
    evaluation: int  # After correction. NO_SCORE in check.
    correction: int  # What correction history added.
    estimate: int  # The evaluation, or the hash score where that knows better.
    threatened: int  # Squares that the opponent attacks.
    in_danger: Annotated[Table[int], KINDS]  # Squares where a cheaper man attacks each kind.
    killer: int
    excluded: int  # The move left out in a singular search.
    cutoffs: int
    # The move being searched.
    move: int
    step: int
    is_quiet: bool
    reduction: int
    # Moves that were searched without success, to be blamed if another one succeeds.
    tried_count: int
    tried: Annotated[Table[Int16], MOVES_REMEMBERED]
    pv_length: int
    pv: Annotated[Table[Int16], MAX_PLY + 1]
    picker: Picker
    spacer: Annotated[Table[Int8], NODE_SPACING]


class History(LineRecord):
    """What a thread has learnt during the game."""

    # By whether the move leaves an attacked square, and whether it enters one. A man's moves lie together.
    quiet: Annotated[Table[Int16], SIDES, SQUARES, 2, 2, SQUARES]
    capture: Annotated[Table[Int16], NO_STEP, NO_PIECE + 1, 2]
    continuation: Annotated[Table[Int16], STEPS, NO_STEP]
    correction: Annotated[Table[Int16], CORRECTIONS.size]


class Worker(Record):
    eval_state: EvalState
    params: Parameters
    selective: bool
    patience: int  # Plies without progress, beyond which a score sinks. No line is so long until the search stalls.
    draw_scores: Annotated[Table[int], SIDES]  # For the side to move. Without contempt, both are DRAW.
    # For play below full strength: the largest misjudgement in centipawns, and what varies it.
    noise: int
    noise_seed: int

    stop: Annotated[Table[int], 1]
    stoppable: bool
    node_limit: int
    nodes: int
    seldepth: int
    root_depth: int
    null_move_ply: int  # No null moves before this ply, while one is being verified.

    table_address: int
    table_clusters: int
    generation: int

    root_moves: MoveList  # The only moves to be searched at the root.
    all_root_moves: bool
    root_hint: int  # The move to try first, which no other thread can overwrite.
    root_score: int  # Of the root's PV, valid even if the search is stopped.
    root_move_number: int
    root_nodes: Annotated[Table[int], ROUTES]

    # The keys of the game's last positions, then of the line being searched.
    root_index: int
    keys: Annotated[Table[int], FIFTY_MOVE_PLIES + MAX_PLY + 1]

    reductions: Annotated[Table[Int16], REDUCTION_AXIS, REDUCTION_AXIS]
    scratch: MoveList
    safe_checks: Annotated[Table[int], KINDS]
    stack: Annotated[Table[Node], ROOT + MAX_PLY + 2]
    history: History
    prober: Prober


@inline
def node_at(worker: Worker, ply: int) -> Node:
    return worker.stack[ROOT + ply]


@inline
def child_of(worker: Worker, node: Node) -> Node:
    return node_at(worker, node.ply + 1)


@inline
def ancestor(worker: Worker, node: Node, plies: int) -> Node:
    return node_at(worker, node.ply - plies)


@inline
def draw_score(worker: Worker, node: Node) -> int:
    return worker.draw_scores[node.pos.side]


@inline
def must_stop(worker: Worker) -> bool:
    return worker.nodes >= worker.node_limit or (atomic_load(worker.stop) != 0 and worker.stoppable)
