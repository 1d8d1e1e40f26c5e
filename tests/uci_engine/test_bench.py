"""The search's signature. A commit that changes the search or the weights changes it on purpose."""

from helpers import PLYWOOD, run

BENCH_NODES = 791699


def test_the_bench_count(uci):
    assert run(PLYWOOD, "bench").stdout.splitlines()[-1].startswith(f"{BENCH_NODES} nodes")
    assert uci.sync("setoption name Threads value 2", "bench")[-1].startswith(f"{BENCH_NODES} nodes")


def test_bench_takes_options(stockfish_network):
    nodes = run(PLYWOOD, "bench", "--option", f"NetworkFile={stockfish_network}").stdout.split()[-4]
    assert int(nodes) != BENCH_NODES
