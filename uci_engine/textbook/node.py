"""The nodes of a search tree. The algorithms walk these, which counts and can record what they do."""

import math
from collections.abc import Callable, Iterator
from typing import Generic

from uci_engine.textbook.game import MAX, Action, Game, State

Value = float | tuple[float, ...]

REPEATED_VALUE = 0  # Going round in circles is a draw.


class OutOfBudgetError(Exception):
    """The search was told to stop."""


class Tree(Generic[State, Action]):
    """One run of a search. With `record` it keeps its nodes, to be drawn."""

    def __init__(
        self, game: Game[State, Action], record: bool = False, must_stop: Callable[[int], bool] = lambda visited: False
    ) -> None:
        self.game, self.record, self.must_stop = game, record, must_stop
        self.visited = self.leaves = 0
        self.was_cut_off = False  # Whether the last search had to evaluate, so that a deeper one could differ.

    def root(self) -> "TreeNode[State, Action]":
        self.was_cut_off = False
        return TreeNode(self, self.game.initial, None, None)


class TreeNode(Generic[State, Action]):
    def __init__(
        self, tree: Tree[State, Action], state: State, parent: "TreeNode[State, Action] | None", action: Action | None
    ) -> None:
        tree.visited += 1
        self.tree, self.state, self.parent, self.action = tree, state, parent, action
        self.ply: int = parent.ply + 1 if parent else 0
        self.key = tree.game.key(state)
        self.repeats: bool = any(earlier.key == self.key for earlier in self._ancestors())
        self.children: list[TreeNode[State, Action]] = []
        self.value: Value | None = None
        self.best: TreeNode[State, Action] | None = None
        # Alpha-beta notes its window, what it skipped, and whether the table had the answer.
        self.window: tuple[float, float] | None = None
        self.pruned: list[Action] = []
        self.recalled = False
        # Monte Carlo search counts rollouts, and their rewards for each player.
        self.visits = 0
        self.rewards: list[float] = []

    def _ancestors(self) -> Iterator["TreeNode[State, Action]"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def child(self, action: Action) -> "TreeNode[State, Action]":
        tree = self.tree
        if tree.must_stop(tree.visited):
            raise OutOfBudgetError
        child = TreeNode(tree, tree.game.result(self.state, action), self, action)
        if tree.record:
            self.children.append(child)
        return child

    def is_leaf(self, depth: float = math.inf) -> bool:
        """Whether the search ends here: a repeated or final state, or no depth left."""
        return self.repeats or depth <= 0 or self.tree.game.is_terminal(self.state)

    def worth(self, player: int = MAX) -> float:
        game = self.tree.game
        if self.repeats:
            return REPEATED_VALUE
        if game.is_terminal(self.state):
            return game.utility(self.state, player)
        self.tree.was_cut_off = True
        return game.evaluate(self.state, player)

    def settle_as_leaf(self) -> float:
        self.tree.leaves += 1
        return self.settle(self.worth(), None)

    def settle(self, value: float, best: "TreeNode[State, Action] | None") -> float:
        """Note the backed-up value and the child that it came from."""
        self.value, self.best = value, best
        return value

    def best_line(self) -> list["TreeNode[State, Action]"]:
        return [self.best, *self.best.best_line()] if self.best else []
