"""Where a node's time goes: python -m benchmarks.profile [OPTION=VALUE...]

Needs Linux with `perf`, `nm` and `llvm-symbolizer`, and an idle machine. It compiles the search afresh. A kernel is
listed under the one that it was inlined into, and its time includes that of those under it.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess

from plywood_app.commands.shared import parse_options
from plywood_base.jit.line_tables import keep_line_tables
from uci_engine import Engine, Limit
from uci_engine.bench import BENCH_POSITIONS
from uci_engine.search import entries
from uci_engine.thinking.build import ENGINE_BUILD

NODES, ATTACH_SECONDS, SMALLEST_SHARE = 700_000, 1, 0.004
OUTSIDE = "outside the search"

Chain = tuple[str, ...]  # Kernels, from the outermost in.


def chains_at(addresses: list[int], folder: Path) -> list[Chain]:
    entries.search_root.export()
    content, symbol, address = entries.search_root.machine_code()
    (folder / "search.o").write_bytes(content)
    listing = subprocess.check_output(["nm", "--defined-only", folder / "search.o"], text=True)
    base = address - next(int(line.split()[0], 16) for line in listing.splitlines() if line.endswith(f" {symbol}"))
    offsets = "\n".join(hex(min(abs(address - base), len(content))) for address in addresses)
    command = ["llvm-symbolizer", "--output-style=JSON", "--functions=short", f"--obj={folder / 'search.o'}"]
    answers = subprocess.check_output(command, input=offsets, text=True).splitlines()
    return [tuple(frame["FunctionName"] or OUTSIDE for frame in json.loads(line)["Symbol"][::-1]) for line in answers]


def sample(engine: Engine, folder: Path) -> tuple[Counter[int], float]:
    """The addresses that the search was found at, and its nanoseconds for a node."""
    record = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "10000", "-o", folder / "perf.data"]
    with subprocess.Popen([*map(str, record), "-p", str(os.getpid())]) as perf:
        time.sleep(ATTACH_SECONDS)
        lines = [engine.play(chess.Board(fen), Limit(nodes=NODES)).lines[0] for fen in BENCH_POSITIONS]
        perf.send_signal(signal.SIGINT)
    listing = subprocess.check_output(["perf", "script", "-F", "ip", "-i", folder / "perf.data"], text=True)
    nanoseconds = 1e9 * sum(line.time for line in lines) / sum(line.nodes for line in lines)
    return Counter(int(word, 16) for word in listing.split()), nanoseconds


def show(shares: dict[Chain, float], above: Chain, nanoseconds: float) -> None:
    for chain in sorted((chain for chain in shares if chain[:-1] == above), key=lambda chain: -shares[chain]):
        if shares[chain] >= SMALLEST_SHARE:
            print(f"{'  ' * len(above) + chain[-1]:48}{shares[chain]:7.1%}{shares[chain] * nanoseconds:6.0f} ns")
            show(shares, chain, nanoseconds)


def main() -> None:
    keep_line_tables()
    ENGINE_BUILD.loaded = True  # So the cache is left alone, and each entry point is compiled when it is first called.
    with Engine(parse_options(sys.argv[1:])) as engine, tempfile.TemporaryDirectory() as folder:
        engine.play(chess.Board(), Limit(nodes=NODES))
        counts, nanoseconds = sample(engine, Path(folder))
        chains = chains_at(list(counts), Path(folder))
    shares: dict[Chain, float] = {}
    for chain, count in zip(chains, counts.values(), strict=True):
        for length in range(len(chain)):
            shares[chain[: length + 1]] = shares.get(chain[: length + 1], 0) + count / counts.total()
    print(f"{nanoseconds:.0f} ns a node")
    show(shares, (), nanoseconds)


if __name__ == "__main__":
    main()
