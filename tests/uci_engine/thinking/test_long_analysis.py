"""What hours of analysis would reach, reached at once: large counts, the greatest depth and unfinished iterations."""

import chess
import pytest

from uci_engine import Limit
from uci_engine.results import Line, Progress
from uci_engine.thinking import team
from uci_engine.thinking.searcher import MAX_DEPTH, Searcher
from uci_engine.uci.replies import info_line

from helpers import shared, wait_until

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq"
LARGE_COUNTS = [2**31, 2**32, 2**53]


def start_nodes_at(monkeypatch, nodes):
    begin = Searcher.begin

    def begin_late(searcher, node_limit):
        begin(searcher, node_limit)
        searcher.state.nodes = nodes

    monkeypatch.setattr(Searcher, "begin", begin_late)


@pytest.mark.parametrize("boundary", LARGE_COUNTS)
def test_a_search_is_the_same_across_a_large_node_count(engine, monkeypatch, boundary):
    def trail(start):
        engine.new_game()
        lines = list(engine.analyse(chess.Board(KIWIPETE), Limit(nodes=start + 20_000), multipv=3))
        assert f" nodes {start + 20_000} " in info_line(lines[-1], show_wdl=False)
        return [(line.pv, line.score, line.nodes - start) for line in lines]

    usual = trail(0)
    start_nodes_at(monkeypatch, boundary - 10_000)
    assert trail(boundary - 10_000) == usual


@pytest.mark.parametrize("boundary", LARGE_COUNTS)
def test_tablebase_hits_pass_a_large_count(engine, monkeypatch, boundary):
    def hits():
        engine.new_game()
        return engine.play(chess.Board("8/8/8/3k4/7r/8/5n2/K3Q3 w"), Limit(depth=7)).lines[0].tbhits

    def set_probing_late(prober, probing, set_probing=team._set_probing):
        set_probing(prober, probing)
        prober.hits = boundary - 1

    engine.set_option("SyzygyPath", shared("data/syzygy"))
    usual = hits()
    monkeypatch.setattr(team, "_set_probing", set_probing_late)
    assert usual > 1 and hits() == boundary - 1 + usual


def test_at_the_greatest_depth_it_waits_for_stop(uci):
    uci.send("setoption name Threads value 2", "setoption name MultiPV value 3")
    uci.send("position fen 8/8/4k3/8/8/4K3/8/6N1 w", "go infinite")
    uci.until(f"info depth {MAX_DEPTH} ")
    assert not any(line.startswith("bestmove") for line in uci.sync())
    assert uci.go("stop")[-1] != "bestmove 0000"
    assert uci.go("go depth 999")[-2].startswith(f"info depth {MAX_DEPTH} ")


def test_many_lines_are_searched_beyond_the_first_iteration(engine):
    board = chess.Board(KIWIPETE)
    lines = engine.analyse(board, Limit(depth=3), multipv=256).wait().lines
    assert len(lines) == board.legal_moves.count() and {line.depth for line in lines} == {3}


def test_a_stale_line_never_displaces_a_new_one(engine):
    mixed = 0
    for nodes in range(3000, 30_000, 900):
        engine.new_game()
        lines = engine.analyse(chess.Board(KIWIPETE), Limit(nodes=nodes), multipv=3).wait().lines
        depths = [line.depth for line in lines]
        assert depths == sorted(depths, reverse=True)
        mixed += depths[0] != depths[-1]
    assert mixed


def test_a_long_iteration_shows_its_lines_and_its_progress(engine, monkeypatch):
    monkeypatch.setattr(team, "DETAIL_AFTER", 0)
    monkeypatch.setattr("uci_engine.thinking.running.TICK", 0.001)
    events = []
    with engine.start(chess.Board(KIWIPETE), Limit(), multipv=3, listener=events.append):
        wait_until(lambda: any(isinstance(event, Progress) and event.depth > 8 for event in events))
    lines = [event for event in events if isinstance(event, Line)]
    assert [line.rank for line in lines] == [1, 2, 3] * (len(lines) // 3)
    assert [line.depth for line in lines if line.rank == 1].count(5) == 3  # Once for each line that it renews.
    depths = [event.depth for event in events if isinstance(event, Progress)]
    assert depths == sorted(depths) and isinstance(events[-2], Line)
