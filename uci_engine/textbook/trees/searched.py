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

TREE_ALGORITHMS = ("minimax", "alphabeta", "expectimax", "maxn", "mcts")
CHESS_DEPTH = 2
LONGEST_GAME = 100  # Far above any line in the small games, and well within Python's recursion limit.
MOST_TREE_NODES, MOST_CHESS_NODES = 1_000_000, 250_000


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
    name = text.strip().lower()
    if name in ("tictactoe", "tic-tac-toe", "race"):
        return Race() if name == "race" else TicTacToe()
    if name.startswith(("[", "{")):
        return ListTree(text.strip())
    if name == "chess" or "/" in name:
        return chess_game(chess.Board() if name == "chess" else parse_fen(text.strip()))
    raise InputError(f"unknown game {quoted(text)}: give chess, a FEN, tictactoe, race, or a list like [[3,12],[2,4]]")


def _choose_algorithm(game: AnyGame, request: TreeRequest) -> str:
    suitable = list(TREE_ALGORITHMS)
    if isinstance(game, ListTree) and game.has_tuples:
        suitable = ["mcts"] if game.has_chance else ["maxn", "mcts"]
    elif isinstance(game, ListTree) and game.has_chance:
        suitable = ["expectimax", "mcts"]
    default = "alphabeta" if "alphabeta" in suitable else suitable[0]
    name = (request.algorithm or default).lower().replace("-", "")
    if name not in TREE_ALGORITHMS:
        raise InputError(f"unknown algorithm {quoted(name)}: choose from {', '.join(TREE_ALGORITHMS)}")
    if name not in suitable:
        raise InputError(f"{name} cannot search chance nodes or utility tuples; use {' or '.join(suitable)}")
    if name != "alphabeta" and (request.ordering or request.deepening or request.table or request.quiescence):
        raise InputError("--ordering, --deepening, --table and --quiescence belong to alphabeta")
    return name


def least_nodes(board: chess.Board, depth: int, pruning: bool) -> float:
    """A low guess at a chess search's size, from the number of moves that each side has now."""
    ours = board.legal_moves.count()
    reply_counts = []
    for move in board.legal_moves:
        after = board.copy(stack=False)
        after.push(move)
        if not after.is_check():
            reply_counts.append(after.legal_moves.count() or ours)
    branching = math.sqrt(ours * min(reply_counts, default=0))
    plies = min(depth, LONGEST_GAME)
    return math.pow(branching, plies / 2 if pruning else plies)


def search_tree(game: AnyGame, request: TreeRequest) -> SearchedTree:
    algorithm = _choose_algorithm(game, request)
    is_chess = isinstance(game, Chess)
    chess_depth = ROLLOUT_PLIES if algorithm == "mcts" else CHESS_DEPTH
    default_depth = chess_depth if is_chess else LONGEST_GAME
    depth = min(default_depth if request.depth is None else request.depth, LONGEST_GAME)
    limit = MOST_CHESS_NODES if is_chess else MOST_TREE_NODES
    advice = "--ordering, or no --quiescence" if algorithm == "alphabeta" else "--algorithm alphabeta --ordering"
    too_large = InputError(f"the search would visit over {limit:,} nodes; try a smaller --depth, or {advice}")
    if algorithm == "mcts" and request.rollouts > limit:
        raise InputError(f"the search would visit over {limit:,} nodes; try fewer --rollouts")
    if is_chess and algorithm != "mcts" and least_nodes(game.initial, depth, algorithm == "alphabeta") > limit:
        raise too_large

    tree = Tree(game, record=True, must_stop=lambda visited: visited > limit)
    random_opponent = algorithm == "expectimax" and not (isinstance(game, ListTree) and game.has_chance)
    try:
        root = _search(tree, algorithm, depth, request, random_opponent)
    except OutOfBudgetError:
        raise too_large from None
    return SearchedTree(game, algorithm, tree, root, random_opponent)


def _search(tree: Tree[Any, Any], algorithm: str, depth: int, request: TreeRequest, random_opponent: bool) -> AnyNode:
    game = tree.game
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
            monte_carlo.roll_out(root)
    return root
