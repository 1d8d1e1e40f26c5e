"""The search's signature. A commit that changes the search or the weights changes it on purpose."""

import chess

from uci_engine import Engine, Limit
from uci_engine.bench import BENCH_DEPTH

from helpers import PLYWOOD, run

BENCH_NODES = 792840


def test_the_bench_count(uci):
    assert run(PLYWOOD, "bench").stdout.splitlines()[-1].startswith(f"{BENCH_NODES} nodes")
    assert uci.sync("setoption name Threads value 2", "bench")[-1].startswith(f"{BENCH_NODES} nodes")


def test_bench_searches_with_the_options_given(stockfish_network):
    lines = run(PLYWOOD, "bench", "--option", f"NetworkFile={stockfish_network}").stdout.splitlines()
    move, nodes, fen = lines[0].split(maxsplit=2)
    with Engine({"NetworkFile": str(stockfish_network)}) as engine:
        result = engine.play(chess.Board(fen), Limit(depth=BENCH_DEPTH))
    assert (move, int(nodes)) == (result.move.uci(), result.lines[0].nodes)
