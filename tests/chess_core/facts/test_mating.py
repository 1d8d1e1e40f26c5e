import random

import chess
import pytest

from chess_core.facts.mating import could_mate, outcome_on_time


@pytest.mark.parametrize(
    ("fen", "winner"),
    [
        (chess.STARTING_FEN, chess.BLACK),
        ("8/8/3k4/1p2p2p/1P2P2P/3K4/8/8 w", None),  # Neither king can cross.
        ("8/8/3k4/1p2p3/1P2P3/3K4/8/8 w", chess.BLACK),  # There is a way round.
        ("8/7p/3k4/1p2p2p/1P2P2P/3K4/8/8 w", chess.BLACK),  # One pawn can move, so nothing is proved.
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", None),  # Each bishop is shut in by its own pawns.
        ("3bk3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", chess.BLACK),  # This one can take pawns.
        ("4k3/8/8/8/8/8/8/R3K3 w", None),  # A bare king.
        ("4k3/4n3/8/8/8/8/P7/4K3 w", chess.BLACK),  # The pawn could become a piece that hems its king in.
        ("7k/8/8/8/8/8/6q1/R6K w", None),  # The only move takes the queen.
    ],
)
def test_who_wins_when_whites_flag_falls(fen, winner):
    assert outcome_on_time(chess.Board(fen)).winner == winner


def test_behind_a_wall_no_random_play_gives_check_or_moves_a_pawn():
    chance, proved = random.Random(1), 0
    while proved < 12:
        board = chess.Board("8/8/8/8/8/8/8/8 w")
        for file in range(chance.randrange(2), 8, chance.choice([1, 2, 2, 3])):
            square = chess.square(file, chance.choice([3, 3, 3, 2]))
            board.set_piece_at(square, chess.Piece.from_symbol("P"))
            board.set_piece_at(square + 8, chess.Piece.from_symbol("p"))
        for symbol in "Kk" + chance.choice(["", "B", "b", "Bb", "n", "R"]):
            rank = 0 if symbol.isupper() else 7
            board.set_piece_at(chess.square(chance.randrange(8), rank), chess.Piece.from_symbol(symbol))
        if not board.is_valid() or could_mate(board, chess.BLACK):
            continue
        proved, pawns = proved + 1, board.pawns
        for _ in range(300):
            if moves := list(board.legal_moves):
                board.push(chance.choice(moves))
            assert board.pawns == pawns and not (board.turn == chess.WHITE and board.is_check())
