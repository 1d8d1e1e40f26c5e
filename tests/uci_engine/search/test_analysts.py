"""What an analyst relies on: shortest mates, dead draws and whole lines."""

import chess
import pytest
from chess.engine import Cp, Mate

from uci_engine import Engine, Limit

from helpers import slow

KING_HUNT = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ"  # Lasker - Thomas, London 1912.
DRAWS = [
    "3k4/8/8/1p1p1p1p/1P1P1P1P/8/8/3KB3 w",  # The bishop has its own pawns' colour.
    "7R/1k6/2r4P/8/5K2/8/8/8 w",  # Vancura.
    "1k6/1p6/2r5/8/8/8/4Q3/3K4 w",
    "3k4/R7/7r/3PK3/8/8/8/8 b",  # Philidor.
    "3k4/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w",  # The same chain, with the men a step away.
]
WINS = ["3k4/8/8/1p1p1p1p/1P1P1P1P/8/8/3K1B2 w", "4k1K1/6P1/8/8/8/8/7r/5R2 w", "1k6/8/2r5/8/8/8/4Q3/3K4 w"]


def test_go_mate_finds_the_king_hunt(engine):
    board = chess.Board(KING_HUNT)
    result = engine.play(board, Limit(mate=7, nodes=1_000_000))
    for move in result.lines[0].pv:
        board.push(move)
    assert result.score.white() == Mate(7) and board.is_checkmate()


def test_go_mate_sees_a_quiet_key_and_zugzwang(engine):
    result = engine.play(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w"), Limit(mate=2, nodes=100_000))  # Morphy.
    assert (result.move.uci(), result.score.white()) == ("a1a6", Mate(2))


@slow
@pytest.mark.parametrize("fen", DRAWS + WINS)
def test_dead_draws_sink_and_their_won_twins_do_not(engine, fen):
    score = -engine.play(chess.Board(fen).mirror(), Limit(nodes=2_000_000)).score.white().score(mate_score=9999)
    assert abs(score) <= 50 if fen in DRAWS else score > 150


@slow
def test_a_pawn_move_in_reserve_hides_no_blockade(engine):
    blockade, won = "8/4k3/2b5/8/3PP3/2B1K3/8/8 w", "8/4k3/2b5/3P4/1P3P2/2B1K3/8/8 w"
    assert abs(engine.play(chess.Board(blockade), Limit(nodes=6_000_000)).score.white().score()) <= 50
    assert engine.play(chess.Board(won), Limit(nodes=500_000)).score.white() > Cp(300)


def test_no_score_sinks_while_the_best_line_gets_somewhere():
    board = chess.Board("8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w")  # Most of its side lines have no capture.
    found = []
    for options in ({}, {"stall_margin": 0}):
        with Engine(options) as engine:
            line = engine.play(board, Limit(nodes=500_000)).lines[0]
            found.append((line.pv, line.score, line.depth))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "fen",
    [
        "k7/P5R1/5K2/7r/8/6P1/8/8 b",  # The rook checks for ever, as taking it is stalemate.
        "k2K4/P5R1/8/4r3/8/6P1/8/8 b",
        "6k1/6p1/8/7Q/8/8/qr4PP/1r3N1K w",  # Qe8+ and Qh5+.
    ],
)
def test_endless_checks_are_a_draw(engine, fen):
    assert engine.play(chess.Board(fen), Limit(nodes=2_000_000)).score.white() == Cp(0)


def test_a_desperado_whose_checks_run_out_loses(engine):
    board = chess.Board("k7/P5R1/5K2/7r/8/6P1/8/5Q2 b")
    assert engine.play(board, Limit(nodes=400_000)).score.white() > Cp(300)


def test_the_last_line_is_whole_wherever_the_search_stops(engine):
    board = chess.Board("r1bq1rk1/pp2bpp1/2np3p/3Np3/2B1P3/5N2/PPP2PPP/R2Q1RK1 w")
    for nodes in range(3000, 40_000, 900):
        engine.new_game()
        result = engine.play(board, Limit(nodes=nodes))
        assert result.lines[0].pv[0] == result.move and len(result.lines[0].pv) > 1


def test_wdl_knows_no_contempt(uci):
    uci.send("setoption name Contempt value 100", "setoption name UCI_ShowWDL value true")
    for fen in ("8/8/4k3/8/8/4K3/8/8 w", "8/8/4k3/8/8/4K3/8/6N1 b"):
        assert " wdl 0 1000 0 " in uci.go(f"position fen {fen} - - 0 1", "go depth 4")[-2]
