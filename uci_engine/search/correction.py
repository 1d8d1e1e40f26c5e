"""How wrong the static score has been in similar positions (correction history)."""

from chess_core.constants import BLACK, WHITE
from chess_core.moves import NO_MOVE
from chess_core.position import is_noisy
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import address_of, prefetch
from uci_engine.search.history import HISTORY_BITS, HISTORY_LIMIT, nudged
from uci_engine.search.scores import clamp
from uci_engine.search.state import (
    BY_BLACK_PIECES,
    BY_MOVES,
    BY_PAWNS,
    BY_WHITE_PIECES,
    CORRECTION_SLOTS,
    CORRECTIONS,
    STEPS,
    Node,
    Worker,
    ancestor,
)
from uci_engine.search.table import LOWER, UPPER

RATE_BITS = 4  # Brings correction_rate, in 256ths of a 1024 scale, to the scale of HISTORY_LIMIT.
LARGEST_BONUS = HISTORY_LIMIT // 4


@inline
def slot_of(kind: int, key: int, side: int) -> int:
    return CORRECTIONS[kind, key & (CORRECTION_SLOTS - 1), side]


@inline
def correction_slots(worker: Worker, node: Node) -> tuple[int, int, int, int]:
    pos = node.pos
    last_moves = ancestor(worker, node, 2).step * STEPS + ancestor(worker, node, 1).step
    return (
        slot_of(BY_PAWNS, pos.pawn_key, pos.side),
        slot_of(BY_WHITE_PIECES, pos.piece_keys[WHITE], pos.side),
        slot_of(BY_BLACK_PIECES, pos.piece_keys[BLACK], pos.side),
        slot_of(BY_MOVES, last_moves, pos.side),
    )


@inline
def prefetch_corrections(worker: Worker, node: Node) -> None:
    for slot in correction_slots(worker, node):
        prefetch(address_of(worker.history.correction, slot))


@inline
def correction(worker: Worker, node: Node) -> int:
    table, params, slots = worker.history.correction, worker.params, correction_slots(worker, node)
    total = params.pawn_correction * table[slots[BY_PAWNS]] + params.move_correction * table[slots[BY_MOVES]]
    total += params.piece_correction * (table[slots[BY_WHITE_PIECES]] + table[slots[BY_BLACK_PIECES]])
    return (total + HISTORY_LIMIT // 2) >> HISTORY_BITS


@kernel
def learn_correction(worker: Worker, node: Node, move: int, score: int, depth: int, bound: int) -> None:
    """Learn from a finished search, unless a capture explains the gap or the bound leaves it open."""
    pos, table = node.pos, worker.history.correction
    if pos.checkers or (move != NO_MOVE and is_noisy(pos, move)):
        return
    if bound == (LOWER if score <= node.evaluation else UPPER):
        return
    bonus = clamp((score - node.evaluation) * depth * worker.params.correction_rate >> RATE_BITS, LARGEST_BONUS)
    for slot in correction_slots(worker, node):
        table[slot] = nudged(table[slot], bonus)
