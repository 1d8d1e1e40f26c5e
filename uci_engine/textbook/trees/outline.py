"""A searched tree reduced to what is to be shown, and that as indented text."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from uci_engine.search.scores import MATE, SLOWEST_MATE
from uci_engine.textbook.game import CHANCE, MAX, MIN
from uci_engine.textbook.games import Chess
from uci_engine.textbook.node import Value
from uci_engine.textbook.trees.searched import AnyGame, AnyNode, SearchedTree

LEAF, FOLD = "leaf", "fold"


@dataclass
class Item:
    """One drawn node. `kind` is MAX, MIN, chance, a player's name, LEAF or FOLD."""

    kind: str
    action: str
    value: str
    note: str = ""
    is_best: bool = False
    is_pruned: bool = False
    children: list["Item"] = field(default_factory=list)

    def walk(self) -> Iterator["Item"]:
        yield self
        for child in self.children:
            yield from child.walk()


def _is_mate(game: AnyGame, value: Value | None) -> bool:
    return isinstance(game, Chess) and isinstance(value, int | float) and abs(value) >= SLOWEST_MATE and value % 1 == 0


def format_value(game: AnyGame, value: Value | None) -> str:
    if value is None:
        return ""
    if isinstance(value, tuple):
        return f"({', '.join(format_value(game, part) for part in value)})"
    if math.isinf(value):
        return "+∞" if value > 0 else "-∞"
    if _is_mate(game, value):
        return f"{'' if value > 0 else '-'}M{(MATE - abs(int(value)) + 1) // 2}"
    return str(int(value)) if value == int(value) else f"{value:z.3f}".rstrip("0").rstrip(".")


def _kind(searched: SearchedTree, state: object) -> str:
    player = searched.game.to_move(state)
    if player == CHANCE or (player == MIN and searched.random_opponent):
        return "chance"
    if searched.algorithm == "maxn" or searched.game.players > 2:
        return f"P{player + 1}"
    return "MAX" if player == MAX else "MIN"


def _item_of(searched: SearchedTree, node: AnyNode, is_best: bool) -> Item:
    game = searched.game
    action = game.action_name(node.parent.state, node.action) if node.parent else ""
    kind = _kind(searched, node.state) if node.children or node.pruned else LEAF
    value, note = "?" if node.repeats else format_value(game, node.value), ""
    if node.window and kind != LEAF:
        note = f"α={format_value(game, node.window[0])} β={format_value(game, node.window[1])}"
        if node.pruned:
            value = ("≥" if kind == "MAX" else "≤") + value
    elif node.recalled or node.visits:
        note = "from table" if node.recalled else f"n={node.visits}"
    return Item(kind, action, value, note, is_best)


def _pruned_item(searched: SearchedTree, node: AnyNode, action: object) -> Item:
    game = searched.game
    state = game.result(node.state, action)
    kind = LEAF if game.is_terminal(state) else _kind(searched, state)
    value = format_value(game, game.utility(state, MAX)) if kind == LEAF else ""
    return Item(kind, game.action_name(node.state, action), value, is_pruned=True)


def _size(node: AnyNode) -> int:
    return 1 + len(node.pruned) + sum(map(_size, node.children))


def _fold(searched: SearchedTree, widest: int, most: int) -> Item:
    """Breadth first until `most` nodes are shown, with at most `widest` children each. The best line always shows."""
    root = _item_of(searched, searched.root, True)
    queue, room = deque([(searched.root, root)]), most - 1 - 2 * len(searched.root.best_line())
    while queue:
        node, item = queue.popleft()
        best = node.best if item.is_best else None
        count = min(len(node.children) + len(node.pruned), widest)
        count = count if count <= room + bool(best) else int(bool(best))
        room -= count - bool(best)
        visited = max(count - 1, 1) if node.pruned and count < len(node.children) + len(node.pruned) else count
        shown = sorted(node.children, key=lambda child: (child is not node.best, -child.visits))[: min(visited, count)]
        for child in node.children:
            if child in shown:
                item.children.append(_item_of(searched, child, child is best))
                queue.append((child, item.children[-1]))
        pruned = node.pruned[: count - len(shown)]
        item.children += [_pruned_item(searched, node, action) for action in pruned]
        if hidden := len(node.children) + len(node.pruned) - len(item.children):
            item.children.append(Item(FOLD, "", f"+{hidden}", is_pruned=len(shown) == len(node.children)))
    return root


def outline(searched: SearchedTree, most: int) -> tuple[Item, str]:
    """The tree in at most about `most` nodes, and a sentence that says so if it had to be folded."""
    size = _size(searched.root)
    if size <= most:
        return _fold(searched, size, 3 * size + 1), ""
    root = _fold(searched, max(math.isqrt(most) // 2, 2), most)
    shown = sum(item.kind != FOLD for item in root.walk())
    return root, f"Folded to {shown} of {size:,} nodes; +N stands for N more branches."


def summary_lines(searched: SearchedTree, with_line: bool = True) -> list[str]:
    game, root = searched.game, searched.root
    line = [game.action_name(node.parent.state, node.action) for node in root.best_line() if node.parent]
    unit = (
        " (share of rollouts won)" if searched.algorithm == "mcts" else " centipawns" if isinstance(game, Chess) else ""
    )
    value = format_value(game, root.value)
    leaves = f" ({searched.tree.leaves:,} leaves)" if searched.tree.leaves else ""
    return [
        f"Algorithm: {searched.algorithm}",
        f"Value: {value}{'' if _is_mate(game, root.value) else unit}",
        f"Best move: {line[0] if line else 'none'}",
        *([f"Best line: {' '.join(line) or 'none'}"] if with_line else []),
        f"Nodes visited: {searched.tree.visited:,}{leaves}",
    ]


def text_lines(item: Item, indent: str = "", branch: str = "") -> Iterator[str]:
    words = [item.action, "" if item.kind in (LEAF, FOLD) else item.kind, item.value, item.note]
    words += ["(pruned)" if item.is_pruned else "", "*" if item.is_best and branch else ""]
    yield indent + branch + " ".join(filter(None, words))
    indent += {"├─ ": "│  ", "└─ ": "   "}.get(branch, "")
    for child in item.children:
        yield from text_lines(child, indent, "└─ " if child is item.children[-1] else "├─ ")
