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
    values = {child: expectimax(game, child, depth - 1, random_opponent) for child in node.expand()}
    player = game.to_move(node.state)
    if player == CHANCE or (player == MIN and random_opponent):
        outcomes = zip(game.probabilities(node.state), values.values(), strict=True)
        return node.settle(sum(probability * value for probability, value in outcomes), None)
    choose = max if player == MAX else min
    best = choose(values, key=lambda child: values[child])
    return node.settle(values[best], best)
