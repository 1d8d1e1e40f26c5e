import chess
import pytest

from tuning.data.quiet import is_quiet_board


@pytest.mark.parametrize(
    ("fen", "best", "quiet"),
    [
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w", "Ke2", True),  # The pawn is defended.
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w", "Qxd5", False),
        ("4k3/8/8/3p4/8/8/8/3QK3 w", None, False),
        ("4k3/8/4p3/3n4/4P3/8/8/4K3 w", None, False),
        ("4k3/8/4p3/3p4/4P3/8/8/4K3 w", None, True),
        ("4k3/8/8/8/8/8/8/r3K3 w", "Ke2", False),
        ("7r/P7/8/8/8/k7/8/4K3 w", "a8=N", False),
    ],
)
def test_what_is_quiet(fen, best, quiet):
    board = chess.Board(fen)
    assert is_quiet_board(board, best and board.parse_san(best)) == quiet
