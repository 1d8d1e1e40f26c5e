"""The patterns of the book endings, and outposts."""

import random

import chess
import chess.syzygy
import pytest

from chess_core.facts.endings import Idea, book_endings, key_squares
from chess_core.facts.outposts import is_outpost

from helpers import shared


def ideas(board):
    return [ending.idea for ending in book_endings(board)]


@pytest.mark.parametrize(
    ("idea", "shown", "denied"),
    [
        (Idea.QUEEN_MATE, "8/8/4k3/8/8/8/8/Q3K3 w", "8/8/4k3/4p3/8/8/8/Q3K3 w"),
        (Idea.ROOK_MATE, "8/8/4k3/8/8/8/8/R3K3 w", "8/8/4k3/4n3/8/8/8/R3K3 w"),
        (Idea.TWO_BISHOPS_MATE, "8/8/4k3/8/8/8/8/2B1KB2 w", "8/8/4k3/8/8/8/8/1NB1K3 w"),
        (Idea.BISHOP_AND_KNIGHT_MATE, "8/8/4k3/8/8/8/8/1NB1K3 w", "8/8/4k3/8/8/8/8/1N2K1N1 w"),
        (Idea.TWO_KNIGHTS, "8/8/4k3/8/8/8/8/1N2K1N1 w", "8/7p/4k3/8/8/8/8/1N2K1N1 w"),
        (Idea.RULE_OF_THE_SQUARE, "8/8/5k2/8/P7/8/8/7K w", "8/8/5k2/8/P7/8/8/7K b"),
        (Idea.RULE_OF_THE_SQUARE, "8/8/6k1/8/8/8/P7/7K w", "8/8/5k2/8/8/8/P7/7K w"),
        (Idea.ON_KEY_SQUARE, "8/8/4k3/8/4K3/8/4P3/8 w", "8/8/4k3/8/4K3/4P3/8/8 w"),
        (Idea.WINNING_OPPOSITION, "8/8/4k3/8/4K3/4P3/8/8 b", "8/8/4k3/8/4K3/4P3/8/8 w"),
        (Idea.DRAWING_OPPOSITION, "8/8/4k3/8/4K3/4P3/8/8 w", "8/8/4k3/8/4K3/4P3/8/8 b"),
        (Idea.ROOK_PAWN, "k7/8/1K6/P7/8/8/8/8 w", "k7/8/K7/1P6/8/8/8/8 w"),
        (Idea.WRONG_BISHOP, "7k/8/6KP/8/8/8/8/5B2 w", "7k/8/6KP/8/8/8/8/2B5 w"),
        (Idea.LUCENA, "1K6/1P1k4/8/8/8/8/r7/2R5 w", "1K6/1P1k4/8/8/8/8/r7/7R w"),
        (Idea.PHILIDOR, "4k3/R7/1r6/3KP3/8/8/8/8 b", "4k3/R7/3K4/4P3/1r6/8/8/8 b"),
        (Idea.QUEEN_AGAINST_PAWN, "7K/Q7/8/8/8/8/3pk3/8 w", "7K/Q7/8/8/8/8/2pk4/8 w"),
        (Idea.STALEMATE_DEFENCE, "7K/Q7/8/8/8/8/2pk4/8 w", "7K/Q7/8/8/8/2p5/3k4/8 w"),
        (Idea.QUEEN_AGAINST_ROOK, "8/8/3rk3/8/8/8/8/Q3K3 w", "8/7p/3rk3/8/8/8/8/Q3K3 w"),
        (Idea.ROOK_AGAINST_MINOR, "8/8/3bk3/8/8/8/8/R3K3 w", "8/8/3bk3/8/8/8/P7/R3K3 w"),
        (Idea.OPPOSITE_BISHOPS, "8/4k3/2b5/8/3PP3/2B1K3/8/8 w", "8/4k3/1b6/8/3PP3/2B1K3/8/8 w"),
    ],
)
def test_a_pattern_is_seen_for_either_colour_and_only_where_it_stands(idea, shown, denied):
    for board in (chess.Board(shown), chess.Board(shown).mirror()):
        assert idea in ideas(board)
    assert idea not in ideas(chess.Board(denied)) + ideas(chess.Board(denied).mirror())


def test_the_rules_of_king_and_pawn_agree_with_the_tablebase():
    rng, sure_wins = random.Random(1), {Idea.RULE_OF_THE_SQUARE, Idea.ON_KEY_SQUARE, Idea.WINNING_OPPOSITION}
    seen = set()
    with chess.syzygy.open_tablebase(str(shared("data/syzygy"))) as tables:
        for _ in range(3000):
            board, pawn = chess.Board(None), rng.randrange(chess.A2, chess.A8)
            king = rng.choice(list(chess.SquareSet(key_squares(chess.WHITE, pawn) | chess.BB_KING_ATTACKS[pawn])))
            enemy_king = rng.choice([rng.randrange(64), (king + 16) % 64])
            for square, symbol in ((pawn, "P"), (king, "K"), (enemy_king, "k")):
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            board.turn = rng.choice(chess.COLORS)
            if board.is_valid() and board.pawns and any(board.legal_moves) and not any(board.generate_legal_captures()):
                claimed = sure_wins.intersection(ideas(board))
                assert not claimed or tables.probe_wdl(board) != 0, (board.fen(), claimed)
                seen |= claimed
    assert seen == sure_wins


@pytest.mark.parametrize(
    ("square", "is_one"),
    [("d5", True), ("b5", False), ("d4", False), ("f4", False), ("e6", False), ("d6", True), ("d7", False)],
)
def test_an_outpost_is_beyond_the_reach_of_enemy_pawns(square, is_one):
    board = chess.Board("6k1/pp3ppp/8/4p3/4P3/8/PPP2PPP/6K1 w")
    assert is_outpost(board, chess.WHITE, chess.parse_square(square)) == is_one
    assert is_outpost(board.mirror(), chess.BLACK, chess.square_mirror(chess.parse_square(square))) == is_one
