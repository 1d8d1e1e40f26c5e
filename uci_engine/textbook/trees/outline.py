"""A searched tree reduced to what is to be shown, and that as indented text."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from uci_engine.search.scores import MATE, SLOWEST_MATE
from uci_engine.textbook.game import CHANCE, MAX, MIN
from uci_engine.textbook.games import Chess
from uci_engine.textbook.node import NodeValue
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


def _is_mate(game: AnyGame, value: NodeValue | None) -> bool:
    return isinstance(game, Chess) and isinstance(value, int | float) and abs(value) >= SLOWEST_MATE and value % 1 == 0


def format_value(game: AnyGame, value: NodeValue | None) -> str:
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
    value = "?" if node.repeats else format_value(game, node.value)
    note = ""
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


def _children_to_show(node: AnyNode, places: int) -> list[AnyNode]:
    """The best child and the most visited ones. Where some must be hidden, a place is left for a pruned action."""
    if node.pruned and 1 < places < len(node.children) + len(node.pruned):
        places -= 1
    ranked = sorted(node.children, key=lambda child: (child is not node.best, -child.visits))
    return [child for child in node.children if child in ranked[:places]]


def _fold(searched: SearchedTree, widest: int, most: int) -> Item:
    """Breadth first until `most` nodes are shown, with at most `widest` children each. The best line always shows."""
    root = _item_of(searched, searched.root, is_best=True)
    queue = deque([(searched.root, root)])
    room = most - 1 - 2 * len(searched.root.best_line())
    while queue:
        node, item = queue.popleft()
        best = node.best if item.is_best else None
        reserved = 1 if best else 0
        branches = len(node.children) + len(node.pruned)
        places = min(branches, widest)
        if places > room + reserved:
            places = reserved
        room -= places - reserved
        shown = _children_to_show(node, places)
        item.children = [_item_of(searched, child, child is best) for child in shown]
        queue.extend(zip(shown, item.children, strict=True))
        item.children += [_pruned_item(searched, node, action) for action in node.pruned[: places - len(shown)]]
        if hidden := branches - len(item.children):
            item.children.append(Item(FOLD, "", f"+{hidden}", is_pruned=len(shown) == len(node.children)))
    return root


def outline(searched: SearchedTree, most: int) -> tuple[Item, str]:
    """The tree in at most about `most` nodes, and a sentence that says so if it had to be folded."""
    size = _size(searched.root)
    if size <= most:
        return _fold(searched, widest=size, most=3 * size + 1), ""
    root = _fold(searched, widest=max(math.isqrt(most) // 2, 2), most=most)
    shown = sum(item.kind != FOLD for item in root.walk())
    return root, f"Folded to {shown} of {size:,} nodes; +N stands for N more branches."


def summary_lines(searched: SearchedTree, with_line: bool = True) -> list[str]:
    game, root = searched.game, searched.root
    line = [game.action_name(node.parent.state, node.action) for node in root.best_line() if node.parent]
    unit = " centipawns" if isinstance(game, Chess) and not _is_mate(game, root.value) else ""
    if searched.algorithm == "mcts":
        unit = " (share of rollouts won)"
    value = format_value(game, root.value)
    leaves = f" ({searched.tree.leaves:,} leaves)" if searched.tree.leaves else ""
    lines = [f"Algorithm: {searched.algorithm}", f"Value: {value}{unit}", f"Best move: {line[0] if line else 'none'}"]
    if with_line:
        lines.append(f"Best line: {' '.join(line) or 'none'}")
    return [*lines, f"Nodes visited: {searched.tree.visited:,}{leaves}"]


def text_lines(item: Item, indent: str = "", connector: str = "") -> Iterator[str]:
    words = [item.action, "" if item.kind in (LEAF, FOLD) else item.kind, item.value, item.note]
    words += ["(pruned)" if item.is_pruned else "", "*" if item.is_best and connector else ""]
    yield indent + connector + " ".join(filter(None, words))
    indent += {"├─ ": "│  ", "└─ ": "   "}.get(connector, "")
    for child in item.children:
        yield from text_lines(child, indent, "└─ " if child is item.children[-1] else "├─ ")
