"""Each node's total of the pair terms.

It is updated as soon as a move is played, needed or not: that fills the wait for the hash table.
"""

from eval.pairs.totals import follow_move, line_up, pair_table_at
from plywood_base.jit.decorators import inline
from uci_engine.search.state import Node, Worker


@inline
def start_pairs(worker: Worker, node: Node) -> None:
    node.lineup.total = 0
    if worker.tally.pair_table:
        line_up(pair_table_at(worker.tally.pair_table), node.pos, node.lineup)


@inline
def update_pairs(worker: Worker, node: Node, move: int, child: Node) -> None:
    child.lineup = node.lineup
    if worker.tally.pair_table and not worker.network.address:
        follow_move(pair_table_at(worker.tally.pair_table), node.lineup, node.pos, move, child.pos, child.lineup)


@inline
def pair_total(worker: Worker, node: Node) -> int:
    if worker.network.address:  # It leaves us only the positions with a bare king.
        start_pairs(worker, node)
    return node.lineup.total
