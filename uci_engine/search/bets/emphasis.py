"""From fitted odds to those that the search plays by.

A fit finds how likely a surprise is, but not how much it would matter. So games decide how much some tables count.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from uci_engine.search.bets import tables
from uci_engine.search.bets.file import Bets
from uci_engine.search.bets.tables import MOVE_BET, NODE_BET
from uci_engine.search.history import PER_CENT

EMPHASES = (
    ("node_parent_emphasis", NODE_BET, tables.PARENT),
    ("move_hash_emphasis", MOVE_BET, tables.HASH),
    ("move_number_emphasis", MOVE_BET, tables.NUMBER_BY_TYPE),
    ("move_number_emphasis", MOVE_BET, tables.NUMBER_BY_DEPTH),
    ("move_history_emphasis", MOVE_BET, tables.QUIET_HISTORY),
    ("move_killer_emphasis", MOVE_BET, tables.QUIET_KILLER),
)


def weights_in_play(bets: Bets, params: Mapping[str, int]) -> NDArray[np.int16]:
    weights = bets.weights.astype(float)
    for name, bet, table in EMPHASES:
        mean = bets.means[bet, table.offset]
        weights[bet, table.span] = mean + (weights[bet, table.span] - mean) * params[name] / PER_CENT
    # Reductions heed only a share of the node's part of a move's odds, so that part must be zero for a usual node.
    for table in tables.NODE_TABLES:
        mean = bets.means[MOVE_BET, table.offset]
        weights[MOVE_BET, table.span] -= mean
        weights[MOVE_BET, tables.NUMBER_BY_DEPTH.span] += mean
    return weights.round().astype(np.int16)
