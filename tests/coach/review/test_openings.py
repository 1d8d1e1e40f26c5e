import io

import chess.pgn
import pytest

from coach.review.judging.openings import opening_of


def opening(moves):
    return opening_of(chess.pgn.read_game(io.StringIO(moves)))


@pytest.mark.parametrize(
    ("moves", "name", "eco"),
    [
        ("d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 a3", "King's Indian Defense", "E70"),
        ("e4 e6 d4 d5 exd5 exd5 Nf3 Bd6 a3", "French Defense: Exchange Variation", "C01"),
        ("e4 e5 Nf3 Nc6 Bb5 Nf6 d3", "Ruy Lopez: Berlin Defense", "C65"),
        ("d4 d5 c4 e6", "Queen's Gambit Declined", "D30"),
        ("d4 e6 c4 d5", "Queen's Gambit Declined", "D30"),
        ("c4 e6 Nc3 Nf6 d4 Bb4", "Nimzo-Indian Defense", "E20"),
        ("Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6", "Sicilian Defense: Najdorf Variation", "B90"),
        ("d4 d5 c4 c6 Nf3 Nf6 Nc3 e6", "Semi-Slav Defense", "D43"),
        ("d4 Nf6 c4 e6 g3 d5 Bg2", "Catalan Opening", "E01"),
    ],
)
def test_a_main_line_has_its_usual_name_in_any_move_order(moves, name, eco):
    found = opening(moves)
    assert found.name.startswith(name) and found.eco == eco and found.family == name.partition(":")[0]


def test_the_known_lines_end_where_the_game_leaves_them():
    assert opening("e4 e5 Nf3 Nc6 Bb5 a6 Rg1 Rb8").plies == 6


def test_a_game_from_another_position_has_no_opening():
    assert opening('[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4') is None
