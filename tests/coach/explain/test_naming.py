"""A concept that the fit counts is named only where nobody could dispute it."""

import chess
import pytest

from coach.concepts.finding import sightings
from coach.explain.naming import is_beyond_doubt


@pytest.mark.parametrize(
    ("key", "square", "fen", "is_named"),
    [
        ("attackers", "d1", "r2qkb1r/pb3ppp/1p2pn2/2p2n2/1P6/P3PN1P/1BP1BPP1/RN1Q1RK1 w kq", False),
        ("attackers", "c4", "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq", True),
        ("development", "f6", "r4rk1/pppqbppp/3p1n2/8/4P3/2NQ4/PPP2PPP/R1B1R1K1 b - - 6 11", False),
        ("development", "f3", "rnbqkbnr/1p1p1ppp/p3p3/2p5/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 0 4", True),
        ("development", "f3", "rnbqkbnr/1p1p1ppp/p3p3/2p5/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 0 24", False),
        ("passive", "f8", "rnbqkbnr/pp2pppp/3p4/8/3NP3/8/PPP2PPP/RNBQKB1R b KQkq - 0 4", False),
        ("passive", "f8", "r4b1r/ppq1p1k1/2p1Bnp1/2P5/3P4/6P1/PP5P/R1BQR1K1 b - - 0 22", True),
        ("outpost", "d5", "6k1/pp6/8/3N4/8/8/8/6K1 w", False),
        ("outpost", "d5", "6k1/pp6/8/3N4/4P3/8/8/6K1 w", True),
        ("half_open_file", "d1", "6k1/pp1p4/8/8/8/3B4/PP6/3R2K1 w", False),
        ("half_open_file", "d1", "6k1/pp1p4/8/8/8/8/PP6/3R2K1 w", True),
        ("backward", "d4", "r4b1r/ppq1p1k1/2p1Bnp1/2P5/3P4/6P1/PP5P/R1BQR1K1 b", False),
        ("backward", "d6", "6k1/pp3ppp/3p4/4p3/4P3/8/PPP2PPP/6K1 w", True),
        ("trapped", "b3", "r1bqkbnr/p4ppp/2p5/1p6/3pp3/1B1P4/PPP2PPP/RNBQR1K1 b kq", False),
        ("trapped", "a7", "2kr3r/B1p2ppp/1p3n2/8/8/8/PPP2PPP/R4RK1 w", True),
        ("pinned", "e2", "5rk1/5ppp/8/8/7n/5b1P/PP2B2P/1NKR4 w", False),
        ("pinned", "f3", "6k1/5ppp/8/8/6b1/5N2/5PPP/3Q2K1 w", True),
    ],
)
def test_a_doubtful_case_goes_unnamed_in_either_colour(key, square, fen, is_named):
    board, at = chess.Board(fen), chess.parse_square(square)
    for each, man in ((board, at), (board.mirror(), chess.square_mirror(at))):
        (seen,) = [seen for seen in sightings(each) if seen.key == key and man in chess.SquareSet(seen.men)]
        assert is_beyond_doubt(seen) == is_named
