"""`plywood tree`: one named search of one named game."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import chess

from chess_core.boards import parse_fen
from eval.build import EVALUATION_BUILD
from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from plywood_base.errors import InputError, quoted
from plywood_base.terminal import compile_with_progress
from uci_engine.textbook.alphabeta import AlphaBeta
from uci_engine.textbook.expectimax import expectimax
from uci_engine.textbook.game import Game
from uci_engine.textbook.games import Chess, Race, TicTacToe
from uci_engine.textbook.list_tree import ListTree
from uci_engine.textbook.maxn import maxn
from uci_engine.textbook.mcts import MonteCarlo
from uci_engine.textbook.minimax import minimax
from uci_engine.textbook.node import OutOfBudgetError, Tree, TreeNode
from uci_engine.textbook.player import ROLLOUT_PLIES

AnyGame = Game[Any, Any]
AnyNode = TreeNode[Any, Any]

ALGORITHMS = ("minimax", "alphabeta", "expectimax", "maxn", "mcts")
CHESS_DEPTH = 2
LONGEST_GAME = 100  # Far above any line in the small games, and well within Python's recursion limit.
MOST_NODES, MOST_CHESS_NODES = 1_000_000, 250_000


@dataclass(frozen=True)
class TreeRequest:
    algorithm: str | None = None
    depth: int | None = None
    ordering: bool = False
    deepening: bool = False
    table: bool = False
    quiescence: bool = False
    rollouts: int = 1000
    seed: int = 0


@dataclass(frozen=True)
class SearchedTree:
    game: AnyGame
    algorithm: str
    tree: Tree[Any, Any]
    root: AnyNode
    random_opponent: bool


def chess_game(board: chess.Board) -> Chess:
    compile_with_progress(EVALUATION_BUILD)
    return Chess(board, Evaluator(load_weights("default")))


def find_game(text: str) -> AnyGame:
    name = text.strip()
    if name.lower() in ("tictactoe", "tic-tac-toe", "race"):
        return Race() if name.lower() == "race" else TicTacToe()
    if name.startswith(("[", "{")):
        return ListTree(name)
    if name.lower() == "chess" or "/" in name:
        return chess_game(parse_fen(name) if "/" in name else chess.Board())
    raise InputError(
        f"unknown game {quoted(text)}: give chess, a FEN, tictactoe, race, or a list such as [[3,12],[2,4]]"
    )


def _choose_algorithm(game: AnyGame, request: TreeRequest) -> str:
    suitable = list(ALGORITHMS)
    if isinstance(game, ListTree) and game.has_tuples:
        suitable = ["mcts"] if game.has_chance else ["maxn", "mcts"]
    elif isinstance(game, ListTree) and game.has_chance:
        suitable = ["expectimax", "mcts"]
    name = (request.algorithm or ("alphabeta" if "alphabeta" in suitable else suitable[0])).lower().replace("-", "")
    if name not in ALGORITHMS:
        raise InputError(f"unknown algorithm {quoted(name)}: choose from {', '.join(ALGORITHMS)}")
    if name not in suitable:
        raise InputError(f"{name} cannot search chance nodes or utility tuples; use {' or '.join(suitable)}")
    if name != "alphabeta" and (request.ordering or request.deepening or request.table or request.quiescence):
        raise InputError("--ordering, --deepening, --table and --quiescence belong to alphabeta")
    return name


def least_nodes(board: chess.Board, depth: int, pruning: bool) -> float:
    """A low guess at a chess search's size, from the number of moves that each side has now."""
    ours = board.legal_moves.count()
    theirs = min((after.legal_moves.count() or ours for after in _after_each_move(board)), default=0)
    width = math.sqrt(ours * theirs)
    return float(width ** (min(depth, LONGEST_GAME) / (2 if pruning else 1)))


def _after_each_move(board: chess.Board) -> list[chess.Board]:
    boards = []
    for move in board.legal_moves:
        boards.append(board.copy(stack=False))
        boards[-1].push(move)
    return [after for after in boards if not after.is_check()]


def search_tree(game: AnyGame, request: TreeRequest) -> SearchedTree:
    algorithm, is_chess = _choose_algorithm(game, request), isinstance(game, Chess)
    default_depth = (ROLLOUT_PLIES if algorithm == "mcts" else CHESS_DEPTH) if is_chess else LONGEST_GAME
    depth = min(default_depth if request.depth is None else request.depth, LONGEST_GAME)
    limit = MOST_CHESS_NODES if is_chess else MOST_NODES
    advice = "--ordering, or no --quiescence" if algorithm == "alphabeta" else "--algorithm alphabeta --ordering"
    too_large = InputError(f"the search would visit over {limit:,} nodes; try a smaller --depth, or {advice}")
    if algorithm == "mcts" and request.rollouts > limit:
        raise InputError(f"the search would visit over {limit:,} nodes; try fewer --rollouts")
    if is_chess and algorithm != "mcts" and least_nodes(game.initial, depth, algorithm == "alphabeta") > limit:
        raise too_large

    tree = Tree(game, record=True, must_stop=lambda visited: visited > limit)
    random_opponent = algorithm == "expectimax" and not (isinstance(game, ListTree) and game.has_chance)
    try:
        root = _search(game, tree, algorithm, depth, request, random_opponent)
    except OutOfBudgetError:
        raise too_large from None
    return SearchedTree(game, algorithm, tree, root, random_opponent)


def _search(
    game: AnyGame, tree: Tree[Any, Any], algorithm: str, depth: int, request: TreeRequest, random_opponent: bool
) -> AnyNode:
    if algorithm == "alphabeta":
        search = AlphaBeta(game, request.ordering, request.deepening, request.table, request.quiescence)
        return deque(search.iterate(tree, depth), maxlen=1).pop()
    root = tree.root()
    if algorithm == "minimax":
        minimax(game, root, depth)
    elif algorithm == "expectimax":
        expectimax(game, root, depth, random_opponent)
    elif algorithm == "maxn":
        maxn(game, root, depth)
    else:
        monte_carlo = MonteCarlo(game, request.seed, depth)
        for _ in range(request.rollouts):
            monte_carlo.iterate(root)
    return root
