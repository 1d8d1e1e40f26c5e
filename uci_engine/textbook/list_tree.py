"""A game typed as nested lists.

`[a, b]` is a choice, by the players in turn. A number is a final value for MAX, and `(1, 2, 3)` one
for each player. `{0.9: a, 0.1: b}` is a chance node, and `{a, b}` one with equal odds; neither uses a turn.
"""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from plywood_base.errors import InputError, quoted
from uci_engine.textbook.game import CHANCE, MAX, Game

MAX_TEXT_LENGTH = 100_000
MAX_NESTING = 50
LARGEST_VALUE = 1e15
PROBABILITY_SLACK = 1e-6


@dataclass(eq=False)
class Branch:
    turn: int
    children: list["Branch"] = field(default_factory=list)
    odds: list[float] | None = None
    values: tuple[float, ...] = ()


class ListTree(Game[Branch, int]):
    def __init__(self, text: str) -> None:
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(f"the tree is over {MAX_TEXT_LENGTH} characters long")
        try:
            expression = ast.parse(text.strip().replace("−", "-"), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"cannot read the tree {quoted(text)}: {getattr(error, 'msg', 'too deep')}") from None
        self.has_chance = False
        self._leaves: list[tuple[float, ...]] = []
        self.initial = self._read(expression, turn=0, nesting=0)
        if len({len(values) for values in self._leaves}) > 1:
            raise InputError("the leaves must be all numbers, or all tuples of one length")
        self.has_tuples = len(self._leaves[0]) > 1
        self.players = max(len(self._leaves[0]), 2)
        self._largest = max(abs(value) for values in self._leaves for value in values) or 1

    def _read(self, node: ast.expr, turn: int, nesting: int) -> Branch:
        if nesting > MAX_NESTING:
            raise InputError(f"the tree is over {MAX_NESTING} levels deep")
        if not isinstance(node, ast.List | ast.Set | ast.Dict):
            values = tuple(map(_number, node.elts if isinstance(node, ast.Tuple) and node.elts else [node]))
            self._leaves.append(values)
            return Branch(turn, values=values)
        parts = node.values if isinstance(node, ast.Dict) else node.elts
        if not parts:
            raise InputError("the tree has a node with no children")
        if isinstance(node, ast.List):
            return Branch(turn, [self._read(part, turn + 1, nesting + 1) for part in parts])
        odds = [_number(key) for key in node.keys] if isinstance(node, ast.Dict) else [1 / len(parts)] * len(parts)
        if min(odds) < 0 or not math.isclose(sum(odds), 1, abs_tol=PROBABILITY_SLACK):
            raise InputError(f"the probabilities in {quoted(ast.unparse(node))} must be positive and add up to 1")
        self.has_chance = True
        return Branch(turn, [self._read(part, turn, nesting + 1) for part in parts], odds)

    def to_move(self, state: Branch) -> int:
        return CHANCE if state.odds else state.turn % self.players

    def actions(self, state: Branch) -> Sequence[int]:
        return range(len(state.children))

    def result(self, state: Branch, action: int) -> Branch:
        return state.children[action]

    def is_terminal(self, state: Branch) -> bool:
        return not state.children

    def utility(self, state: Branch, player: int) -> float:
        return state.values[player] if self.has_tuples else state.values[0] * (1 if player == MAX else -1)

    def outcomes(self, state: Branch) -> Sequence[tuple[int, float]]:
        return list(enumerate(state.odds)) if state.odds else Game.outcomes(self, state)

    def win_chance(self, value: float) -> float:
        return (value / self._largest + 1) / 2

    def action_name(self, state: Branch, action: int) -> str:
        return f"p={state.odds[action]:.3g}" if state.odds else f"#{action + 1}"


def _number(node: ast.expr | None) -> float:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool) and value <= LARGEST_VALUE:
            return value
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=ast.Constant() as operand):
            return _number(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(op=ast.Div(), left=ast.Constant() | ast.UnaryOp() as left, right=ast.Constant() as right) if (
            right.value
        ):
            return _number(left) / _number(right)
    raise InputError(f"expected a number in the tree, found {quoted(ast.unparse(node)) if node else 'none'}")
