"""The nodes of a search tree. The algorithms walk these, which counts and can record what they do."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, Self

from uci_engine.textbook.game import MAX, Action, Game, State

NodeValue = float | tuple[float, ...]
StopRule = Callable[[int], bool]  # From the number of nodes visited so far.

REPEATED_VALUE = 0  # Going round in circles is a draw.


class OutOfBudgetError(Exception):
    """The search was told to stop."""


class Tree(Generic[State, Action]):
    """One run of a search. With `record` it keeps its nodes, to be drawn."""

    def __init__(self, game: Game[State, Action], record: bool = False, must_stop: StopRule = lambda _: False) -> None:
        self.game, self.record, self.must_stop = game, record, must_stop
        self.visited = self.leaves = 0
        self.hit_depth_limit = False  # Whether the last search had to evaluate, so that a deeper one could differ.

    def root(self) -> "TreeNode[State, Action]":
        self.hit_depth_limit = False
        return TreeNode(self, self.game.initial, None, None)


class TreeNode(Generic[State, Action]):
    def __init__(self, tree: Tree[State, Action], state: State, parent: Self | None, action: Action | None) -> None:
        tree.visited += 1
        self.tree, self.state, self.parent, self.action = tree, state, parent, action
        self.ply: int = parent.ply + 1 if parent else 0
        self.key = tree.game.key(state)
        self.repeats: bool = parent is not None and parent.has_on_path(self.key)
        self.children: list[TreeNode[State, Action]] = []
        self.value: NodeValue | None = None
        self.best: TreeNode[State, Action] | None = None
        # Alpha-beta notes its window, what it skipped, and whether the table had the answer.
        self.window: tuple[float, float] | None = None
        self.pruned: list[Action] = []
        self.recalled = False
        # Monte Carlo search counts rollouts, and their rewards for each player.
        self.visits = 0
        self.rewards: Sequence[float] = (0.0,) * tree.game.players

    def has_on_path(self, key: Hashable) -> bool:
        return key == self.key or (self.parent is not None and self.parent.has_on_path(key))

    def child(self, action: Action) -> "TreeNode[State, Action]":
        if self.tree.must_stop(self.tree.visited):
            raise OutOfBudgetError
        child = TreeNode(self.tree, self.tree.game.result(self.state, action), self, action)
        if self.tree.record:
            self.children.append(child)
        return child

    def expand(self) -> Iterator["TreeNode[State, Action]"]:
        return map(self.child, self.tree.game.actions(self.state))

    def is_leaf(self, depth: float = math.inf) -> bool:
        """Whether the search ends here: a repeated or final state, or no depth left."""
        return self.repeats or depth <= 0 or self.tree.game.is_terminal(self.state)

    def leaf_value(self, player: int = MAX) -> float:
        game = self.tree.game
        if self.repeats:
            return REPEATED_VALUE
        if game.is_terminal(self.state):
            return game.utility(self.state, player)
        self.tree.hit_depth_limit = True
        return game.evaluate(self.state, player)

    def settle_as_leaf(self) -> float:
        self.tree.leaves += 1
        return self.settle(self.leaf_value(), None)

    def settle(self, value: float, best: "TreeNode[State, Action] | None") -> float:
        """Note the backed-up value and the child that it came from."""
        self.value, self.best = value, best
        return value

    def best_line(self) -> list["TreeNode[State, Action]"]:
        return [self.best, *self.best.best_line()] if self.best else []
