"""Alpha-beta: minimax that skips what cannot change the result.

Alpha is what MAX can already get on the path to a node, and beta what MIN can. Once they cross, one
of the players will not let the game come here. Values are fail-soft: outside the window, a bound.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Generic

from uci_engine.textbook.game import MAX, Action, Game, State
from uci_engine.textbook.node import Tree, TreeNode

TABLE_SIZE = 50_000


def narrowed(alpha: float, beta: float, value: float, maximising: bool) -> tuple[float, float]:
    """Alpha and beta, once the player to move is sure of `value`."""
    return (max(alpha, value), beta) if maximising else (alpha, min(beta, value))


@dataclass
class AlphaBeta(Generic[State, Action]):
    game: Game[State, Action]
    ordering: bool = False  # Try promising actions first.
    deepening: bool = False  # Search ever deeper, and try each state's last best action first.
    table: bool = False  # Remember the values of states that are reached again.
    quiescence: bool = False  # Follow noisy actions past the depth limit.
    best_actions: dict[Hashable, Action | None] = field(default_factory=dict)
    known_bounds: dict[Hashable, tuple[float, float]] = field(default_factory=dict)

    def iterate(self, tree: Tree[State, Action], depth: float) -> Iterator[TreeNode[State, Action]]:
        """Yield the root of each finished search. Deepening needs a finite depth."""
        depth_limits = range(1, int(depth) + 1) if self.deepening else [depth]
        for depth_limit in depth_limits:
            root = tree.root()
            self.known_bounds.clear()
            self.search(root, depth_limit)
            yield root
            if not tree.hit_depth_limit:
                return

    def search(self, node: TreeNode[State, Action], depth: float, alpha: float = -inf, beta: float = inf) -> float:
        game, state = self.game, node.state
        if node.is_leaf(inf if self.quiescence else depth):
            return node.settle_as_leaf()
        lower, upper = self.known_bounds.get((node.key, depth), (-inf, inf))
        if lower >= beta or upper <= alpha or lower == upper:
            node.recalled = True
            return node.settle(upper if upper <= alpha else lower, None)

        maximising = game.to_move(state) == MAX
        if depth <= 0 and not game.must_act(state):
            # Past the limit a player may stand pat on the evaluation, or try a noisy action.
            value = node.settle_as_leaf()
            actions = self.ordered(node, game.noisy_actions(state))
        else:
            value = -inf if maximising else inf
            actions = self.ordered(node, game.actions(state))

        best = None
        for index, action in enumerate(actions):
            low, high = narrowed(alpha, beta, value, maximising)
            if low >= high:
                node.pruned = actions[index:]
                break
            child = node.child(action)
            child_value = self.search(child, depth - 1, low, high)
            is_better = child_value > value if maximising else child_value < value
            if is_better:
                value, best = child_value, child

        node.window = narrowed(alpha, beta, value, maximising)
        if self.deepening and best and depth > 0 and len(self.best_actions) < TABLE_SIZE:
            self.best_actions[node.key] = best.action
        if self.table and depth > 0 and len(self.known_bounds) < TABLE_SIZE:
            lower = value if value > alpha else -inf
            upper = value if value < beta else inf
            self.known_bounds[node.key, depth] = (lower, upper)
        return node.settle(value, best)

    def ordered(self, node: TreeNode[State, Action], actions: Sequence[Action]) -> list[Action]:
        ordered = list(actions)
        if self.ordering:
            ordered.sort(key=lambda action: -self.game.priority(node.state, action))
        if node.key in self.best_actions:
            ordered.sort(key=lambda action: action != self.best_actions[node.key])
        return ordered
