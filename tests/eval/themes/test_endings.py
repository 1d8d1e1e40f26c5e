import random

import chess
import chess.syzygy
import pytest

from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from uci_engine import Limit

from helpers import board_with, shared


@pytest.fixture(scope="module")
def evaluation():
    return Evaluator(load_weights("default"))


def test_king_and_pawn_against_king_is_exact(evaluation):
    rng = random.Random(1)
    with chess.syzygy.open_tablebase(shared("data/syzygy")) as tables:
        for number in range(4000):
            board = board_with(rng, "KPk" if number % 2 else "Kpk")
            score, truth = evaluation(board), tables.probe_wdl(board)
            assert score * truth > 1000 if truth else score == 0, board.fen()


def pawn_wins(evaluation, board):
    """White's. A new queen or rook wins unless it is taken or stalemates."""
    if board.pawns:
        return evaluation(board) != 0
    return bool(board.queens | board.rooks) and not (board.is_stalemate() or any(board.generate_legal_captures()))


def test_king_and_pawn_against_king_follows_from_its_moves(evaluation):
    rng, seen = random.Random(2), set()
    for _ in range(500):
        board, wins = board_with(rng, "KPk"), []
        for move in board.legal_moves:
            board.push(move)
            wins.append(pawn_wins(evaluation, board))
            board.pop()
        expected = any(wins) if board.turn == chess.WHITE else bool(wins) and all(wins)
        assert pawn_wins(evaluation, board) == expected, board.fen()
        seen.add((board.turn, expected))
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("fen", "drawn"),
    [
        ("8/4k3/8/4K3/4P3/8/8/8 w", True),  # The opposition.
        ("8/4k3/8/4K3/4P3/8/8/8 b", False),
        ("7k/8/5K2/7P/8/3B4/8/8 w", True),
        ("7k/8/5K2/7P/8/4B3/8/8 b", False),
        ("8/1k6/p7/P7/P2K4/4B3/8/8 w", True),
        ("1k6/8/P7/P1K5/8/8/8/8 w", True),
        ("k7/P7/2K5/1N6/8/8/8/8 w", True),
        ("K7/8/8/1Q6/8/8/5pk1/8 w", True),
        ("K7/8/8/1Q6/8/8/6kp/8 w", True),
        ("K7/8/8/1Q6/8/8/4pk2/8 w", False),
        ("8/8/8/1Q6/8/4K3/6kp/8 w", False),
    ],
)
def test_known_draws(evaluation, fen, drawn):
    for board in (chess.Board(fen), chess.Board(fen).mirror()):
        assert evaluation(board) == 0 if drawn else abs(evaluation(board)) > 150


def test_the_search_keeps_clear_of_known_draws(engine):
    board = chess.Board("1k6/8/8/p7/1P6/8/3B4/3K4 w")
    assert board.san(engine.play(board, Limit(nodes=100_000)).move) != "bxa5"
    queen = engine.play(chess.Board("7K/8/8/6Q1/8/8/1kp5/8 w"), Limit(nodes=100_000))
    assert abs(queen.score.relative.score()) < 50


@pytest.mark.parametrize("fen", ["8/8/8/8/8/2k5/6P1/6K1 w", "8/8/4k3/8/4K3/8/4P3/8 w"])
def test_a_won_pawn_ending_is_won_at_little_depth(engine, fen):
    board = chess.Board(fen)
    while not board.is_game_over(claim_draw=True):
        board.push(engine.play(board, Limit(nodes=5000)).move)
    assert board.result() == "1-0"
