"""Monte Carlo tree search: grow the tree toward the moves whose random games have gone best."""

import math
import random
from typing import Generic

from uci_engine.textbook.game import CHANCE, MAX, Action, Game, State
from uci_engine.textbook.node import TreeNode

EXPLORATION = math.sqrt(2)


class MonteCarlo(Generic[State, Action]):
    """The tree must record its nodes. A random game is evaluated after `rollout_depth` actions."""

    def __init__(self, game: Game[State, Action], seed: int, rollout_depth: int) -> None:
        self.game, self.rollout_depth = game, rollout_depth
        self.random = random.Random(seed)

    def roll_out(self, node: TreeNode[State, Action]) -> list[float]:
        """One round: select a path, expand it by a node, simulate, and back the rewards up."""
        if node.is_leaf() or (node.visits == 0 and node.parent):
            rewards = self.simulate(node)
        else:
            rewards = self.roll_out(self.select(node))
            if self.game.to_move(node.state) != CHANCE:
                node.best = max(node.children, key=lambda child: child.visits)
        node.visits += 1
        node.rewards = [total + reward for total, reward in zip(node.rewards, rewards, strict=True)]
        node.value = node.rewards[MAX] / node.visits
        return rewards

    def select(self, node: TreeNode[State, Action]) -> TreeNode[State, Action]:
        player = self.game.to_move(node.state)
        tried = {child.action: child for child in node.children}
        if player == CHANCE:
            action = self.random_action(node.state)
            return tried.get(action) or node.child(action)
        untried = [action for action in self.game.actions(node.state) if action not in tried]
        if untried:
            return node.child(self.random.choice(untried))

        def ucb1(child: TreeNode[State, Action]) -> float:
            uncertainty = math.sqrt(math.log(node.visits) / child.visits)
            return child.rewards[player] / child.visits + EXPLORATION * uncertainty

        return max(node.children, key=ucb1)

    def simulate(self, node: TreeNode[State, Action]) -> list[float]:
        game, state = self.game, node.state
        if node.repeats:
            return [game.win_chance(node.leaf_value())] * game.players
        for _ in range(self.rollout_depth):
            if game.is_terminal(state):
                break
            state = game.result(state, self.random_action(state))
        judge = game.utility if game.is_terminal(state) else game.evaluate
        return [game.win_chance(judge(state, player)) for player in range(game.players)]

    def random_action(self, state: State) -> Action:
        return self.random.choices(self.game.actions(state), self.game.probabilities(state))[0]
