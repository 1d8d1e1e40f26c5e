"""`plywood compare`: what each technique saves, from minimax to the compiled engine."""

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import chess

from plywood_base.errors import InputError
from uci_engine.engine import Engine, Limit
from uci_engine.search.scores import MATE
from uci_engine.textbook.alphabeta import AlphaBeta
from uci_engine.textbook.games import Chess
from uci_engine.textbook.minimax import minimax
from uci_engine.textbook.node import OutOfBudgetError, Tree
from uci_engine.textbook.trees.outline import format_value
from uci_engine.textbook.trees.searched import MOST_CHESS_NODES, chess_game, least_nodes

# Each step switches on one more of AlphaBeta's options.
STEPS = ("alpha-beta", "+ move ordering", "+ iterative deepening", "+ transposition table", "+ quiescence")
COMPILED = {"compiled, Selective off": False, "compiled, full engine": True}
COMPILED_NODES = 20_000_000
BAR_WIDTH = 20
HEADING = f"{'technique':25}{'value':>7}  {'move':7}{'nodes':>11}{'branching':>11}{'seconds':>9}  log nodes"


@dataclass(frozen=True)
class Row:
    name: str
    depth: int
    value: str = ""
    move: str = ""
    nodes: int = 0  # Zero if the search was too large.
    seconds: float = 0

    @property
    def branching(self) -> float:
        """The b at which a uniform tree of this depth has as many nodes: 1 + b + ... + b^depth."""
        low, high = 0.0, float(self.nodes)
        while high - low > 1e-6:
            middle = (low + high) / 2
            too_few = sum(middle**level for level in range(self.depth + 1)) < self.nodes
            low, high = (middle, high) if too_few else (low, middle)
        return low

    def __str__(self) -> str:
        if not self.nodes:
            return f"{self.name:25}  too large to finish; try a smaller --depth"
        bar = "#" * round(BAR_WIDTH * math.log(self.nodes) / math.log(MOST_CHESS_NODES))
        cost = f"{self.nodes:11,}{self.branching:11.2f}{self.seconds:9.2f}"
        return f"{self.name:25}{self.value:>7}  {self.move:7}{cost}  {bar}"


def _interpreted(name: str, game: Chess, depth: int, switches: int | None) -> Row:
    if least_nodes(game.initial, depth, pruning=switches is not None) > MOST_CHESS_NODES:
        return Row(name, depth)
    tree, started = Tree(game, must_stop=lambda visited: visited > MOST_CHESS_NODES), time.perf_counter()
    try:
        if switches is None:
            minimax(game, root := tree.root(), depth)
        else:
            search = AlphaBeta(game, switches >= 1, switches >= 2, switches >= 3, switches >= 4)
            root = deque(search.iterate(tree, depth), maxlen=1).pop()
    except OutOfBudgetError:
        return Row(name, depth)
    move = game.initial.san(cast(chess.Move, root.best_line()[0].action))
    return Row(name, depth, format_value(game, root.value), move, tree.visited, time.perf_counter() - started)


def _compiled(name: str, game: Chess, depth: int) -> Row:
    with Engine({"Selective": COMPILED[name]}) as engine:
        line = engine.play(game.initial, Limit(depth=depth, nodes=COMPILED_NODES)).lines[0]
    if line.nodes >= COMPILED_NODES:
        return Row(name, depth)
    mate = line.score.relative.mate()
    value = line.score.relative.score() if mate is None else MATE - (2 * mate - 1) if mate > 0 else -MATE - 2 * mate
    return Row(name, depth, format_value(game, value), game.initial.san(line.pv[0]), line.nodes + 1, line.time)


def compare(board: chess.Board, depth: int) -> Iterator[Row]:
    if not any(board.legal_moves):
        raise InputError("the position has no legal move")
    game = chess_game(board)
    yield _interpreted("minimax", game, depth, None)
    for switches, name in enumerate(STEPS):
        yield _interpreted(name, game, depth, switches)
    for name in COMPILED:
        yield _compiled(name, game, depth)
