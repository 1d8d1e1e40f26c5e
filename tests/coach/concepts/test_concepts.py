"""What a chess book would say of a position, in both colours."""

import chess
import numpy as np
import pytest

from coach.concepts import store, table
from eval.weights.sources import load_weights
from uci_engine import Engine

from helpers import random_games

# White has the concept, on that square.
SHOWN = [
    ("isolated", "d4", "r2qk2r/pp3ppp/4pn2/8/3P4/5N2/PP3PPP/R2QK2R w KQkq"),
    ("doubled", "c3", "r2qk2r/ppp2ppp/3p1n2/8/8/2P2N2/P1P2PPP/R2QK2R w KQkq"),
    ("backward", "d3", "r2q1rk1/pp3ppp/2n5/2p1p3/2P1P3/3P4/PP2BPPP/R2Q1RK1 w -"),
    ("pawn_duo", "e4", "r2qk2r/ppp2ppp/3p1n2/8/3PP3/5N2/PP3PPP/R2QK2R w KQkq"),
    ("pawn_chain", "e5", "r1bqk2r/pp3ppp/2n1p3/3pP3/3P4/5N2/PP3PPP/R1BQK2R w KQkq"),
    ("passed", "d6", "2r3k1/pp3ppp/3P4/8/8/8/PP3PPP/3R2K1 w -"),
    ("outside_passed", "a5", "8/5pkp/3n2p1/P7/8/3N2P1/5PKP/8 w -"),
    ("protected_passed", "d5", "6k1/pp3ppp/8/2pP4/2P5/8/PP3PPP/6K1 w -"),
    ("blockaded", "d5", "6k1/pp3ppp/3n4/3P4/8/5B2/PP3PPP/6K1 w -"),
    ("unstoppable", "a5", "8/6kp/8/P7/8/8/6KP/8 w -"),
    ("rook_behind", "a1", "r5k1/5ppp/8/P7/8/8/5PPP/R5K1 w -"),
    ("bishop_pair", "e2", "r2q1rk1/ppp1bppp/3p1n2/8/8/3PB3/PPP1BPPP/R2Q1RK1 w -"),
    ("outpost", "e6", "r2qr1k1/pp2b1pp/3pNp2/2pP4/2P5/8/PP3PPP/R2Q1RK1 w -"),
    ("on_the_rim", "a4", "r2q1rk1/ppp2ppp/3p1n2/4p3/N3P3/3P4/PPP2PPP/R2Q1RK1 w -"),
    ("trapped", "a7", "2kr3r/B1p2ppp/1p3n2/8/8/8/PPP2PPP/R4RK1 w -"),
    ("bad_bishop", "d2", "6k1/pp1n1p1p/4p1p1/2ppP3/3P1P2/2P1P3/PP1B3P/6K1 w -"),
    ("long_diagonal", "g2", "r2q1rk1/pp2bppp/3p4/2p1p3/2P5/3P2P1/PP2PPBP/R2Q1RK1 w -"),
    ("open_file", "d1", "r4rk1/ppp2ppp/2n5/4p3/4P3/2N5/PPP2PPP/3R1RK1 w -"),
    ("half_open_file", "c1", "r2q1rk1/ppp2ppp/4pn2/3p4/3P4/4PN2/PP3PPP/2RQ1RK1 w -"),
    ("seventh_rank", "d7", "r3r1k1/pppR1ppp/8/8/8/8/PPP2PPP/5RK1 w -"),
    ("doubled_rooks", "d2", "r4rk1/ppp2ppp/2n5/4p3/4P3/2N5/PPPR1PPP/3R2K1 w -"),
    ("shut_in_rook", "h1", "r2q1rk1/ppp2ppp/3p1n2/4p3/4P3/3P1N2/PPP2PPP/R2Q1K1R w -"),
    ("development", "c4", "rnbqkbnr/ppp2pp1/3p3p/4p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq"),
    ("early_queen", "h5", "r1bqkbnr/ppp2ppp/2np4/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR w KQkq"),
    ("pinned", "c3", "r2qk2r/ppp2ppp/4pn2/3p4/1b1P4/2N1PN2/PP3PPP/R2QK2R w KQkq"),
    ("king_in_open", "e3", "r2qr1k1/ppp2ppp/2n2n2/4p3/4P3/2N1KN2/PPP1B1PP/R2Q3R w -"),
    ("pawn_cover", "g1", "r2q1rk1/ppp2ppp/3p1n2/4p3/4P3/3P1N2/PPP2P2/R2Q1RK1 w -"),
    ("attackers", "h5", "r1bq1rk1/ppp2ppp/2n1p3/3pP1NQ/3P4/3B4/PPP2PPP/R4RK1 b -"),
    ("back_rank", "g1", "3r2k1/pp3pp1/7p/8/8/2R5/PP3PPP/6K1 w -"),
    ("active_king", "d4", "7k/pp3ppp/8/8/3K4/8/PP3PPP/8 w -"),
    ("opposition", "e4", "8/8/4k3/1p5p/1P2K2P/8/8/8 b -"),
]
DENIED = [
    ("isolated", "r2qk2r/pp3ppp/4pn2/8/3P4/2P2N2/PP3PPP/R2QK2R w KQkq"),
    ("outpost", "r2q1rk1/ppp1bppp/3p4/3Np3/4P3/8/PPP2PPP/R2Q1RK1 w -"),
    ("passed", "6k1/ppp2ppp/8/3P4/8/8/PP3PPP/6K1 w -"),
    ("unstoppable", "8/3k3p/8/P7/8/8/6KP/8 w -"),
    ("bishop_pair", "r2q1rk1/ppp1bppp/3p1n2/8/8/3PB3/PPPB1PPP/R2Q1RK1 w -"),
    ("open_file", "r4rk1/ppp2ppp/2np4/4p3/4P3/2N5/PPP2PPP/3R1RK1 w -"),
    ("back_rank", "3r2k1/pp3pp1/7p/8/8/2R4P/PP3PP1/6K1 w -"),
]


@pytest.fixture(scope="module")
def engine():
    with Engine({"Hash": 1}) as engine:
        yield engine


def concepts_of(engine, fen, side, key):
    board = chess.Board(fen) if side == chess.WHITE else chess.Board(fen).mirror()
    return [one for one in engine.evaluator().concepts(board) if (one.side, one.seen.concept.key) == (side, key)]


@pytest.mark.parametrize("side", chess.COLORS)
@pytest.mark.parametrize(("key", "square", "fen"), SHOWN)
def test_a_concept_is_seen_where_it_stands_and_has_the_books_sign(engine, key, square, fen, side):
    mask = chess.BB_SQUARES[chess.parse_square(square) ^ (0 if side else 56)]
    found = [one for one in concepts_of(engine, fen, side, key) if (one.seen.men | one.seen.squares) & mask]
    assert sum(one.value for one in found) * table.CONCEPTS[key].sign * (1 if side else -1) > 0


@pytest.mark.parametrize("side", chess.COLORS)
@pytest.mark.parametrize(("key", "fen"), DENIED)
def test_what_the_board_denies_is_not_said(engine, key, fen, side):
    assert not concepts_of(engine, fen, side, key)


def test_colours_are_alike_signs_hold_and_the_sum_is_exact(engine):
    for board in (board for board in random_games(5, 6) if board.ply() % 7 == 0 and not board.is_game_over()):
        ours, mirrored = engine.evaluate(board), engine.evaluate(board.mirror())
        assert sum(one.value for one in ours.concepts) + ours.rest == pytest.approx(ours.total, abs=0.01)
        assert sorted((one.key, one.value) for one in ours.concepts) == sorted(
            (one.key, -one.value) for one in mirrored.concepts
        )
        assert all(
            one.value * table.CONCEPTS[one.key].sign * (1 - 2 * (one.side == "black")) >= 0 for one in ours.concepts
        )


def test_the_shipped_figures_are_for_the_shipped_weights():
    assert np.any(store.concept_weights(load_weights("default"), fit_to=pytest.fail))


def test_other_weights_get_figures_of_their_own(engine):
    board = chess.Board("r2q1rk1/pp2bppp/3p4/3Np3/4P3/8/PPP2PPP/R2Q1RK1 w")
    with Engine({"EvalFile": "classic"}) as classic:  # It knows no outposts.
        theirs, ours = (
            sum(one.value for one in e.evaluate(board).concepts if one.key == "outpost") for e in (classic, engine)
        )
    assert theirs < 10 < 20 < ours
