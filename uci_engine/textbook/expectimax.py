"""Expectimax: minimax with chance nodes, whose value is the weighted mean of their children's."""

import math

from uci_engine.textbook.game import CHANCE, MAX, MIN, Action, Game, State
from uci_engine.textbook.node import TreeNode


def expectimax(
    game: Game[State, Action], node: TreeNode[State, Action], depth: float = math.inf, random_opponent: bool = False
) -> float:
    """The expected value for MAX. A random opponent turns MIN's nodes into chance nodes too."""
    if node.is_leaf(depth):
        return node.settle_as_leaf()

    def value_of(child: TreeNode[State, Action]) -> float:
        return expectimax(game, child, depth - 1, random_opponent)

    player = game.to_move(node.state)
    if player == CHANCE or (player == MIN and random_opponent):
        outcomes = game.outcomes(node.state)
        return node.settle(sum(chance * value_of(node.child(action)) for action, chance in outcomes), None)
    choose = max if player == MAX else min
    children = (node.child(action) for action in game.actions(node.state))
    value, best = choose(((value_of(child), child) for child in children), key=lambda pair: pair[0])
    return node.settle(value, best)
