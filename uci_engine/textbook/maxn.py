"""Max-n: for any number of players. A value is a tuple, and each player maximises its own part."""

import math

from uci_engine.textbook.game import Action, Game, State
from uci_engine.textbook.node import TreeNode


def maxn(game: Game[State, Action], node: TreeNode[State, Action], depth: float = math.inf) -> tuple[float, ...]:
    if node.is_leaf(depth):
        node.tree.leaves += 1
        values = tuple(node.worth(player) for player in range(game.players))
    else:
        player = game.to_move(node.state)
        children = (node.child(action) for action in game.actions(node.state))
        results = ((maxn(game, child, depth - 1), child) for child in children)
        values, node.best = max(results, key=lambda pair: pair[0][player])
    node.value = values
    return values
