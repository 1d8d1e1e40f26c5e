"""Each node's total of the pair terms, brought up to date only when the node is evaluated."""

from eval.pairs.totals import fresh_pair_total, next_pair_total, pair_table_at
from plywood_base.jit.decorators import inline
from uci_engine.search.state import Node, Worker, node_at


@inline
def has_total(node: Node) -> bool:
    return node.pair_key == node.pos.key


@inline
def pair_total(worker: Worker, node: Node) -> int:
    """Move by move from the nearest ancestor that has one. Those between keep theirs for other children."""
    if not worker.tally.pair_table:
        return 0
    table, known = pair_table_at(worker.tally.pair_table), node.ply
    while known > 0 and not has_total(node_at(worker, known)):
        known -= 1
    parent = node_at(worker, known)
    if not has_total(parent):
        parent.pair_total, parent.pair_key = fresh_pair_total(table, parent.pos), parent.pos.key
    for ply in range(known, node.ply):
        parent, child = node_at(worker, ply), node_at(worker, ply + 1)
        child.pair_total = next_pair_total(table, parent.pair_total, parent.pos, parent.move, child.pos)
        child.pair_key = child.pos.key
    return node.pair_total
