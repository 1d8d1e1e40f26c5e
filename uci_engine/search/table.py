"""The transposition table: clusters of entries, one cluster to a cache line.

Threads share it without locks. A torn entry can mislead a search but not crash it, because its
move is checked for legality before it is played.
"""

from typing import Annotated

from chess_core.makemove import likely_key_after
from chess_core.moves import NO_MOVE
from chess_core.position import Position
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, multiply_high, prefetch, record_at
from plywood_base.jit.records import CACHE_LINE, Int8, Int16, Int32, Record, Table
from plywood_base.jit.vectors import lanes_with, loader
from uci_engine.search.scores import MAX_PLY, NO_SCORE, is_loss, is_win
from uci_engine.search.state import Node, Worker

NO_BOUND, UPPER, LOWER, EXACT = range(4)
# The marks of an entry: bound, PV mark, generation.
PV_FLAG, GENERATION_SHIFT, GENERATIONS = 4, 3, 32

ENTRIES, CHECK_LANES = 5, 8
ALL_SLOTS = (1 << ENTRIES) - 1
CHECK_SHIFT = 32
UNUSED = 0  # In place of a check.
NO_DEPTH = -1
PLIES_PER_GENERATION = 4  # What a search of age costs an entry, when one must go.
OVERWRITE_LEEWAY = 4
UNCOUNTED_HALFMOVES, HALFMOVES_ALIKE = 8, 8
HALFMOVE_KEY = 0x3C6EF372FE94F82B  # Any odd number with mixed bits.
SAMPLED_CLUSTERS = 1000 // ENTRIES


class HashEntry(Record):
    move: Int16
    score: Int16
    evaluation: Int16
    depth: Int8
    marks: Int8


class Cluster(Record):
    checks: Annotated[Table[Int32], ENTRIES]  # Side by side, to be compared at once.
    entries: Annotated[Table[HashEntry], ENTRIES]
    padding: Int32


class ClusterStart(Record):
    """The checks, and as much of what follows them as fills a vector register."""

    lanes: Annotated[Table[Int32], CHECK_LANES]


cluster_at, cluster_start_at = record_at(Cluster), record_at(ClusterStart)
load_checks = loader(CHECK_LANES)


@inline
def table_key(pos: Position) -> int:
    """With the fifty-move count, roughly. Or a score from early in a shuffle would stand for ever, and never fade."""
    return pos.key ^ max(pos.halfmove_clock - UNCOUNTED_HALFMOVES, 0) // HALFMOVES_ALIKE * HALFMOVE_KEY


@inline
def cluster_address(worker: Worker, key: int) -> int:
    return worker.table_address + multiply_high(key, worker.table_clusters) * CACHE_LINE


@inline
def prefetch_cluster(worker: Worker, key: int) -> None:
    prefetch(cluster_address(worker, key))


@inline
def prefetch_after(worker: Worker, node: Node, move: int) -> None:
    """Memory takes longer to answer than the move takes to play, so the sooner the better."""
    prefetch_cluster(worker, likely_key_after(node.pos, move))


@inline
def check_of(key: int) -> int:
    """The key's lower half, since the upper half picks the cluster."""
    return key << CHECK_SHIFT >> CHECK_SHIFT


@inline
def slots_with(address: int, check: int) -> int:
    """A bit for each of a cluster's."""
    return lanes_with(load_checks(cluster_start_at(address).lanes, 0), check) & ALL_SLOTS


@inline
def age_of(worker: Worker, entry: HashEntry) -> int:
    return (worker.generation - (entry.marks >> GENERATION_SHIFT)) & (GENERATIONS - 1)


@inline
def shift_mate(score: int, plies: int) -> int:
    """Mates and tablebase wins count from the root in the search, but from the node in the table."""
    if score == NO_SCORE:
        return score
    return score + plies if is_win(score) else score - plies if is_loss(score) else score


@inline
def probe(worker: Worker, node: Node) -> None:
    """Copy the position's entry into the node."""
    key = table_key(node.pos)
    address = cluster_address(worker, key)
    found = slots_with(address, check_of(key))
    if found:
        entry = cluster_at(address).entries[lowest_bit(found)]
        node.hash_move, node.hash_score = entry.move, shift_mate(entry.score, -node.ply)
        node.hash_depth, node.raw_evaluation = entry.depth, entry.evaluation
        node.hash_bound = NO_BOUND if node.hash_score == NO_SCORE else entry.marks & EXACT
        node.was_pv = node.is_pv or entry.marks & PV_FLAG != 0
    else:
        node.hash_move, node.hash_depth, node.hash_bound = NO_MOVE, NO_DEPTH, NO_BOUND
        node.hash_score = node.raw_evaluation = NO_SCORE
        node.was_pv = node.is_pv


@inline
def slot_to_replace(worker: Worker, address: int, check: int) -> int:
    """The position's own or an unused one, else that of the shallowest and oldest entry."""
    free = slots_with(address, check) | slots_with(address, UNUSED)
    if free:
        return lowest_bit(free)
    victim, lowest = 0, MAX_PLY
    for slot in range(ENTRIES):
        entry = cluster_at(address).entries[slot]
        worth = entry.depth - PLIES_PER_GENERATION * age_of(worker, entry)
        if worth < lowest:
            victim, lowest = slot, worth
    return victim


@kernel
def store(worker: Worker, node: Node, move: int, score: int, depth: int, bound: int) -> None:
    key = table_key(node.pos)
    address, check = cluster_address(worker, key), check_of(key)
    cluster, slot = cluster_at(address), slot_to_replace(worker, address, check)
    entry, same = cluster.entries[slot], cluster.checks[slot] == check
    if move != NO_MOVE or not same:
        entry.move = move
    much_shallower = depth + OVERWRITE_LEEWAY + 2 * node.was_pv <= entry.depth
    if same and bound != EXACT and much_shallower and age_of(worker, entry) == 0:
        return
    cluster.checks[slot] = check
    entry.score, entry.evaluation = shift_mate(score, node.ply), node.raw_evaluation
    entry.depth = min(depth, MAX_PLY - 1)
    entry.marks = bound | PV_FLAG * node.was_pv | worker.generation << GENERATION_SHIFT


@inline
def hash_score_settles(node: Node, bar: int) -> bool:
    """Whether the entry proves on which side of `bar` the true score lies."""
    return node.hash_bound & (LOWER if node.hash_score >= bar else UPPER) != 0


@kernel
def permille_full(worker: Worker) -> int:
    used = 0
    for sample in range(SAMPLED_CLUSTERS):
        cluster = cluster_at(worker.table_address + sample * CACHE_LINE)
        for index in range(ENTRIES):
            used += cluster.checks[index] != UNUSED and age_of(worker, cluster.entries[index]) == 0
    return used
