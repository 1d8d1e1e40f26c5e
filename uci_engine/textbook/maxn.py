"""Max-n: for any number of players. A value is a tuple, and each player maximises its own part."""

import math

from uci_engine.textbook.game import Action, Game, State
from uci_engine.textbook.node import TreeNode


def maxn(game: Game[State, Action], node: TreeNode[State, Action], depth: float = math.inf) -> tuple[float, ...]:
    if node.is_leaf(depth):
        node.tree.leaves += 1
        node.value = tuple(node.leaf_value(player) for player in range(game.players))
        return node.value
    values = {child: maxn(game, child, depth - 1) for child in node.expand()}
    node.best = max(values, key=lambda child: values[child][game.to_move(node.state)])
    node.value = values[node.best]
    return node.value
