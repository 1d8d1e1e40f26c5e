"""The search benchmark."""

import time
from collections.abc import Iterator, Mapping

import chess

from uci_engine.engine import Engine, Limit

BENCH_DEPTH = 13
BENCH_POSITIONS = (
    chess.STARTING_FEN,
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "r2q1rk1/1p1nbppp/p2pbn2/4p3/4P1P1/1NN1BP2/PPPQ3P/2KR1B1R b - - 0 11",
    "r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2NN1P2/PP2B1PP/R1BQ1RK1 b - - 0 11",
    "r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 8 11",
    "r1b1k1r1/ppq1np1Q/2n1p3/3pP3/5P2/P1p5/2P1N1PP/R1B1KB1R b KQq - 0 12",
    "2rq1rk1/pb2bppp/1p2pn2/6B1/1n1P4/2N2N2/PP2QPPP/1B1R1RK1 w - - 6 15",
    "3r1rk1/1pq2pp1/p1n1p2p/2b1P3/2B1Q3/2P2N2/P4PPP/R3R1K1 w - - 0 20",
    "2r3k1/5pp1/p2q3p/1p1p4/3P1n2/P1N1QP2/1P4PP/4R1K1 w - - 2 28",
    "4r1k1/p4pp1/1p3n1p/2p5/2P1p3/1P2B2P/P4PP1/3R2K1 w - - 0 27",
    "8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 3 41",
    "8/3k1p2/1p2p1p1/p2nP2p/P2K1P1P/1P3BP1/8/8 w - - 4 38",
    "8/1q3pk1/6p1/3P3p/4Q2P/6P1/5PK1/8 b - - 1 47",
    "8/pp3kpp/8/2pP4/2P5/5K2/PP4PP/8 w - - 0 33",
)


def run_bench(options: Mapping[str, object] | None = None) -> Iterator[str]:
    """The node count is the search's signature: it changes only when the search or the weights do."""
    nodes, seconds = 0, 0.0
    with Engine(options) as engine:
        for fen in BENCH_POSITIONS:
            engine.new_game()
            started = time.perf_counter()
            result = engine.play(chess.Board(fen), Limit(depth=BENCH_DEPTH))
            seconds += time.perf_counter() - started
            nodes += result.lines[0].nodes
            yield f"{result.move} {result.lines[0].nodes:8d}  {fen}"
    yield f"{nodes} nodes {round(nodes / seconds)} nps"
