"""Minimax: MAX takes the largest of its children's values, and MIN the smallest."""

import math

from uci_engine.textbook.game import MAX, Action, Game, State
from uci_engine.textbook.node import TreeNode


def minimax(game: Game[State, Action], node: TreeNode[State, Action], depth: float = math.inf) -> float:
    """The value for MAX. With a depth it is depth-limited minimax, which evaluates where it stops."""
    if node.is_leaf(depth):
        return node.settle_as_leaf()
    choose = max if game.to_move(node.state) == MAX else min
    children = (node.child(action) for action in game.actions(node.state))
    value, best = choose(((minimax(game, child, depth - 1), child) for child in children), key=lambda pair: pair[0])
    return node.settle(value, best)
