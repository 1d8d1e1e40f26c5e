"""Trials: now and then the search declines a bet, searches in full, and logs how the bet would have turned out."""

from chess_core.position import is_noisy
from plywood_base.jit.decorators import inline, kernel, one_copy
from plywood_base.jit.intrinsics import multiply_high, record_at
from plywood_base.jit.records import dtype_of
from uci_engine.search.bets.features import (
    Cells,
    node_cells,
    noisy_cells,
    number_cells,
    quiet_cells,
    survey_quiet_moves,
)
from uci_engine.search.bets.samples import MOST_CELLS, Sample
from uci_engine.search.bets.tables import MOVE_BET, NO_CELL, NODE_BET
from uci_engine.search.scores import is_decisive
from uci_engine.search.state import Node, Worker, must_stop

NO_TRIAL, NODE_TRIAL, MOVE_TRIAL = range(3)
ALL_SHARES = 1024
DICE_FACTOR = 6364136223846793005  # Knuth's, for a linear congruential generator.
SAMPLE_BYTES = dtype_of(Sample).itemsize

sample_at = record_at(Sample)


@kernel
@one_copy
def opens(worker: Worker, node: Node, depth: int) -> bool:
    """Whether a trial starts here. If so, search the node, and then `close` it."""
    log = worker.trials
    if log.is_busy or node.ply == 0 or depth > log.deepest:
        return False
    log.dice = log.dice * DICE_FACTOR + 1
    throw = multiply_high(log.dice, ALL_SHARES)
    if throw >= log.node_share + log.move_share:
        return False
    log.is_busy, log.unclaimed = True, NODE_TRIAL if throw < log.node_share else MOVE_TRIAL
    return True


@inline
def claim(worker: Worker) -> int:
    trial, worker.trials.unclaimed = worker.trials.unclaimed, NO_TRIAL
    return trial


@inline
def last_sample(worker: Worker) -> Sample:
    return sample_at(worker.trials.address + worker.trials.length * SAMPLE_BYTES)


@inline
def write_cells(sample: Sample, cells: Cells, first: int) -> int:
    for index, cell in enumerate(cells):
        sample.cells[first + index] = cell
    return first + len(cells)


@inline
def open_sample(worker: Worker, bet: int, depth: int, is_pruned: bool) -> Sample:
    log = worker.trials
    log.is_open, log.nodes_before = True, worker.nodes
    sample = last_sample(worker)
    sample.bet, sample.depth, sample.is_pruned = bet, depth, is_pruned
    sample.is_first = False
    for index in range(MOST_CELLS):
        sample.cells[index] = NO_CELL
    return sample


@kernel
@one_copy
def note_node(worker: Worker, node: Node, alpha: int, depth: int, is_pruned: bool) -> None:
    write_cells(open_sample(worker, NODE_BET, depth, is_pruned), node_cells(worker, node, alpha, depth), 0)


@kernel
@one_copy
def note_move(worker: Worker, node: Node, move: int, number: int, alpha: int, depth: int, is_pruned: bool) -> None:
    """`alpha` is the one that the node's moves were sized up with."""
    if move == node.hash_move or is_decisive(alpha):
        return
    sample = open_sample(worker, MOVE_BET, depth, is_pruned)
    sample.is_first = number == 1
    count = write_cells(sample, node_cells(worker, node, alpha, depth), 0)
    count = write_cells(sample, number_cells(node, move, number), count)
    if is_noisy(node.pos, move):
        write_cells(sample, noisy_cells(worker, node, move), count)
    else:
        write_cells(sample, quiet_cells(worker, node, survey_quiet_moves(worker, node), move), count)


@kernel
@one_copy
def settle(worker: Worker, surprise: int) -> None:
    """Keep the open sample, if there is one. The last place of a full log is written over and over."""
    log = worker.trials
    if log.is_open and not must_stop(worker):
        sample = last_sample(worker)
        sample.surprise, sample.nodes = surprise, worker.nodes - log.nodes_before
        log.length = min(log.length + 1, log.capacity - 1)
    log.is_open = False


@inline
def close(worker: Worker, under_beta: int) -> None:
    settle(worker, under_beta)
    worker.trials.is_busy = False
