"""Sieges: positions where a king is under such attack that material says little.

Pruning trusts the static score, which is blind to a mate two moves off. So in a siege the defender gets
no reverse futility and a deeper null move, and the attacker's checks are all searched, and further.
"""

from chess_core.constants import BLACK, WHITE
from plywood_base.jit.decorators import inline
from uci_engine.search.state import Node, Worker


@inline
def besieged_sides(worker: Worker) -> int:
    """A bit for each side, from the signs of an attack that the last evaluation counted."""
    signs, enough = worker.maps.danger_signs, worker.params.siege_signs
    return int(signs[WHITE] >= enough) << WHITE | int(signs[BLACK] >= enough) << BLACK


@inline
def is_besieged(node: Node) -> bool:
    return node.besieged & 1 << node.pos.side != 0


@inline
def is_besieging(node: Node) -> bool:
    return node.besieged & 1 << (node.pos.side ^ 1) != 0
