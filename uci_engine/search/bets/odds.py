"""The odds of the bets, in hundredths of a logit."""

from chess_core.position import is_noisy
from eval.accumulator import Prospects
from plywood_base.jit.decorators import inline
from uci_engine.search.bets.features import Cells, node_cells, noisy_cells, number_cells, quiet_cells
from uci_engine.search.bets.tables import LATER_MOVE, LOGIT, MOST_LOGITS_AGAINST, MOVE_BET, WEIGHTS
from uci_engine.search.state import Node, Worker


@inline
def weigh(worker: Worker, bet: int, cells: Cells) -> int:
    total = 0
    for cell in cells:
        total += worker.bet_weights[WEIGHTS[bet, cell]]
    return total


@inline
def node_odds(worker: Worker, node: Node, bet: int, alpha: int, depth: int) -> int:
    """For the move bet, this is the part that all of the node's moves share."""
    return weigh(worker, bet, node_cells(worker, node, alpha, depth))


@inline
def quiet_rank(worker: Worker, node: Node, prospects: Prospects, move: int) -> int:
    """A quiet move's own part of the odds that it raises alpha."""
    return weigh(worker, MOVE_BET, quiet_cells(worker, node, prospects, move))


@inline
def move_odds(worker: Worker, node: Node, move: int, number: int) -> int:
    """All but the node's part, for the move that the picker has just ranked and handed out."""
    by_number = weigh(worker, MOVE_BET, number_cells(node, move, number))
    if is_noisy(node.pos, move):
        return by_number + weigh(worker, MOVE_BET, noisy_cells(worker, node, move))
    return by_number + node.picker.rank


@inline
def promise_of(odds: int) -> int:
    """An index for the axis PROMISE."""
    return LATER_MOVE + min(max(-odds, 0) // LOGIT, MOST_LOGITS_AGAINST)
