"""The textbook searches as chess players: under a clock, and while the engine is still compiling."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import cast

import chess

from plywood_base.logistic import logit
from uci_engine.knowledge.wdl import predict_wdl
from uci_engine.results import Line, Result, to_pov_score
from uci_engine.search.scores import MATE, SLOWEST_WIN
from uci_engine.textbook.alphabeta import AlphaBeta
from uci_engine.textbook.expectimax import expectimax
from uci_engine.textbook.games import ROLLOUT_CENTIPAWNS_PER_LOGIT, Chess, Evaluate
from uci_engine.textbook.mcts import MonteCarlo
from uci_engine.textbook.minimax import minimax
from uci_engine.textbook.node import OutOfBudgetError, Tree, TreeNode
from uci_engine.thinking.job import Job
from uci_engine.thinking.running import Control
from uci_engine.thinking.searcher import MAX_DEPTH

ChessTree = Tree[chess.Board, chess.Move]
ChessNode = TreeNode[chess.Board, chess.Move]

ROLLOUT_PLIES = 2
ROLLOUTS_PER_DEPTH = 200  # Monte Carlo search has no depth, so `go depth` counts in these.
MOST_KEPT_NODES = 50_000  # Bounds the memory of the Monte Carlo tree.
LEAST_CHANCE = 1e-6


def _roll_out(game: Chess, tree: ChessTree, depth: int) -> Iterator[tuple[ChessNode, float]]:
    root, search = tree.root(), MonteCarlo(game, seed=0, rollout_depth=ROLLOUT_PLIES)
    while root.visits < min(depth * ROLLOUTS_PER_DEPTH, MOST_KEPT_NODES) and not tree.must_stop(tree.visited):
        with suppress(OutOfBudgetError):
            for _ in range(ROLLOUTS_PER_DEPTH):
                search.roll_out(root)
        if root.best is None or not isinstance(root.best.value, float):
            return
        chance = min(max(root.best.value, LEAST_CHANCE), 1 - LEAST_CHANCE)
        yield root, ROLLOUT_CENTIPAWNS_PER_LOGIT * logit(chance)


def _deepen(algorithm: str, game: Chess, tree: ChessTree, depth: int) -> Iterator[tuple[ChessNode, float]]:
    """Each finished iteration's root, with its value in centipawns."""
    if algorithm == "mcts":
        yield from _roll_out(game, tree, depth)
    elif algorithm == "alphabeta":
        alphabeta = AlphaBeta(game, ordering=True, deepening=True, table=True, quiescence=True)
        yield from ((root, cast(float, root.value)) for root in alphabeta.iterate(tree, depth))
    else:
        search = minimax if algorithm == "minimax" else partial(expectimax, random_opponent=True)
        for depth_limit in range(1, depth + 1):
            root = tree.root()
            yield root, search(game, root, depth_limit)


def think(algorithm: str, job: Job, evaluation: Evaluate, control: Control, seconds: float = math.inf) -> Result:
    board, limit = job.board, job.limit
    game = Chess(board, evaluation, job.moves)
    node_limit = math.inf if limit.nodes is None else limit.nodes

    def must_stop(visited: int) -> bool:
        return control.stopped or visited >= node_limit or control.elapsed() > seconds

    tree = Tree(game, record=algorithm == "mcts", must_stop=must_stop)
    depths = (MAX_DEPTH, limit.depth, None if limit.mate is None else 2 * limit.mate - 1)
    max_depth = max(min(depth for depth in depths if depth is not None), 1)

    def line(pv: list[chess.Move], value: float, depth: int) -> Line:
        # An average over a random opponent's moves is no forced mate, however high it is.
        forced = algorithm != "expectimax" or value == MATE - 1
        score = round(value if forced else max(min(value, SLOWEST_WIN - 1), 1 - SLOWEST_WIN))
        pov_score, wdl = to_pov_score(score, board.turn), predict_wdl(score, board)
        return Line(pv, pov_score, depth, max(depth, len(pv)), tree.visited, control.elapsed(), wdl=wdl)

    first = min(game.actions(game.initial), key=lambda move: evaluation(game.result(board, move)))
    best = line([first], evaluation(board), 0)
    with suppress(OutOfBudgetError):
        for depth, (root, value) in enumerate(_deepen(algorithm, game, tree, max_depth), 1):
            best = line([node.action for node in root.best_line() if node.action], value, depth)
            control.report(best)
            if control.has_thought_enough() or best.score.is_mate():
                break
    if best.depth == 0:
        control.report(best)
    return Result(best.pv[0], [best])
