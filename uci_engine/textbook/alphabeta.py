"""Alpha-beta: minimax that skips what cannot change the result.

Alpha is what MAX can already get on the path to a node, and beta what MIN can. Once they cross, one
of the players will not let the game come here. Values are fail-soft: outside the window, a bound.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic

from uci_engine.textbook.game import MAX, Action, Game, State
from uci_engine.textbook.node import Tree, TreeNode

TABLE_SIZE = 50_000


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
        for limit in range(1, int(depth) + 1) if self.deepening else [depth]:
            root = tree.root()
            self.known_bounds.clear()
            self.search(root, limit)
            yield root
            if not tree.was_cut_off:
                return

    def search(
        self, node: TreeNode[State, Action], depth: float, alpha: float = -math.inf, beta: float = math.inf
    ) -> float:
        game, state = self.game, node.state
        if node.is_leaf(math.inf if self.quiescence else depth):
            return node.settle_as_leaf()
        lower, upper = self.known_bounds.get((node.key, depth), (-math.inf, math.inf))
        if lower >= beta or upper <= alpha or lower == upper:
            node.recalled = True
            return node.settle(upper if upper <= alpha else lower, None)

        maximising, window = game.to_move(state) == MAX, (alpha, beta)
        if depth <= 0 and not game.must_act(state):
            # Past the limit a player may stand pat on the evaluation, or try a noisy action.
            value, actions = node.settle_as_leaf(), self.ordered(node, game.noisy_actions(state))
        else:
            value, actions = -math.inf if maximising else math.inf, self.ordered(node, game.actions(state))

        best = None
        for index, action in enumerate(actions):
            alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
            if alpha >= beta:
                node.pruned = actions[index:]
                break
            child = node.child(action)
            score = self.search(child, depth - 1, alpha, beta)
            if score > value if maximising else score < value:
                value, best = score, child

        node.window = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
        if self.deepening and best and depth > 0 and len(self.best_actions) < TABLE_SIZE:
            self.best_actions[node.key] = best.action
        if self.table and depth > 0 and len(self.known_bounds) < TABLE_SIZE:
            bounds = (value if value > window[0] else -math.inf, value if value < window[1] else math.inf)
            self.known_bounds[node.key, depth] = bounds
        return node.settle(value, best)

    def ordered(self, node: TreeNode[State, Action], actions: Sequence[Action]) -> list[Action]:
        ordered = list(actions)
        if self.ordering:
            ordered.sort(key=lambda action: -self.game.promise(node.state, action))
        if node.key in self.best_actions:
            ordered.sort(key=lambda action: action != self.best_actions[node.key])
        return ordered
