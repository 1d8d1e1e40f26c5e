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

LONGEST_TEXT = 100_000
DEEPEST_NESTING = 50
LARGEST_UTILITY = 1e15
PROBABILITY_SLACK = 1e-6


@dataclass(eq=False)
class Branch:
    turn: int
    children: list["Branch"] = field(default_factory=list)
    probabilities: list[float] | None = None
    values: tuple[float, ...] = ()


class ListTree(Game[Branch, int]):
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_TEXT:
            raise InputError(f"the tree is over {LONGEST_TEXT} characters long")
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

    def _read(self, expression: ast.expr, turn: int, nesting: int) -> Branch:
        if nesting > DEEPEST_NESTING:
            raise InputError(f"the tree is over {DEEPEST_NESTING} levels deep")
        if not isinstance(expression, ast.List | ast.Set | ast.Dict):
            numbers = expression.elts if isinstance(expression, ast.Tuple) and expression.elts else [expression]
            self._leaves.append(tuple(map(_number, numbers)))
            return Branch(turn, values=self._leaves[-1])
        parts = expression.values if isinstance(expression, ast.Dict) else expression.elts
        if not parts:
            raise InputError("the tree has a node with no children")
        if isinstance(expression, ast.List):
            return Branch(turn, [self._read(part, turn + 1, nesting + 1) for part in parts])
        equal = [1 / len(parts)] * len(parts)
        probabilities = list(map(_number, expression.keys)) if isinstance(expression, ast.Dict) else equal
        if min(probabilities) < 0 or not math.isclose(sum(probabilities), 1, abs_tol=PROBABILITY_SLACK):
            raise InputError(f"the probabilities in {quoted(ast.unparse(expression))} must be positive and add up to 1")
        self.has_chance = True
        return Branch(turn, [self._read(part, turn, nesting + 1) for part in parts], probabilities)

    def to_move(self, state: Branch) -> int:
        return CHANCE if state.probabilities else state.turn % self.players

    def actions(self, state: Branch) -> Sequence[int]:
        return range(len(state.children))

    def result(self, state: Branch, action: int) -> Branch:
        return state.children[action]

    def is_terminal(self, state: Branch) -> bool:
        return not state.children

    def utility(self, state: Branch, player: int) -> float:
        if self.has_tuples:
            return state.values[player]
        return state.values[0] if player == MAX else -state.values[0]

    def probabilities(self, state: Branch) -> Sequence[float]:
        return state.probabilities or Game.probabilities(self, state)

    def win_chance(self, value: float) -> float:
        return (value / self._largest + 1) / 2

    def action_name(self, state: Branch, action: int) -> str:
        return f"p={state.probabilities[action]:.3g}" if state.probabilities else f"#{action + 1}"


def _number(expression: ast.expr | None) -> float:
    match expression:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool) and value <= LARGEST_UTILITY:
            return value
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=ast.Constant() as operand):
            return -_number(operand) if isinstance(sign, ast.USub) else _number(operand)
        case ast.BinOp(ast.Constant() | ast.UnaryOp() as left, ast.Div(), ast.Constant() as right) if right.value:
            return _number(left) / _number(right)
    found = quoted(ast.unparse(expression)) if expression else "none"
    raise InputError(f"expected a number in the tree, found {found}")
