"""Minimax: MAX takes the largest of its children's values, and MIN the smallest."""

import math

from uci_engine.textbook.game import MAX, Action, Game, State
from uci_engine.textbook.node import TreeNode


def minimax(game: Game[State, Action], node: TreeNode[State, Action], depth: float = math.inf) -> float:
    """The value for MAX. With a depth it is depth-limited minimax, which evaluates where it stops."""
    if node.is_leaf(depth):
        return node.settle_as_leaf()
    values = {child: minimax(game, child, depth - 1) for child in node.expand()}
    choose = max if game.to_move(node.state) == MAX else min
    best = choose(values, key=lambda child: values[child])
    return node.settle(values[best], best)
