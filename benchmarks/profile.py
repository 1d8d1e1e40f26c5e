"""Where a node's time goes: python -m benchmarks.profile [OPTION=VALUE...]

Needs Linux with `perf` and `nm`, and an idle machine. A kernel that is inlined counts as part of its caller.
"""

import bisect
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess

from uci_engine import Engine, Limit
from uci_engine.bench import BENCH_POSITIONS
from uci_engine.commands.shared import parse_options
from uci_engine.search import entries

NODES, ATTACH_SECONDS, SMALLEST_SHARE = 700_000, 1, 0.005
OUTSIDE = "outside the search"


def kernels(folder: Path) -> list[tuple[int, int, str]]:
    """The start, end and name of each, in this process."""
    content, symbol, address = entries.search_root.machine_code()
    (folder / "search.o").write_bytes(content)
    listing = subprocess.check_output(["nm", "--print-size", "--defined-only", folder / "search.o"], text=True)
    rows = [line.split() for line in listing.splitlines() if re.match(r"\w+ \w+ [tTW] ", line)]
    base = address - next(int(start, 16) for start, _, _, name in rows if name == symbol)
    return sorted(
        (base + int(start, 16), base + int(start, 16) + int(size, 16), plain(name)) for start, size, _, name in rows
    )


def plain(mangled: str) -> str:
    """The last part of a name such as _ZN4eval8evaluate16collect_featuresB..."""
    name, rest = mangled, mangled.removeprefix("_ZN")
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        name, rest = rest[length.end() : end], rest[end:]
    return name


def sample(engine: Engine, folder: Path) -> tuple[list[int], float]:
    """The addresses that the search was found at, and its nanoseconds for a node."""
    record = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "10000", "-o", folder / "perf.data"]
    with subprocess.Popen([*map(str, record), "-p", str(os.getpid())]) as perf:
        time.sleep(ATTACH_SECONDS)
        lines = [engine.play(chess.Board(fen), Limit(nodes=NODES)).lines[0] for fen in BENCH_POSITIONS]
        perf.send_signal(signal.SIGINT)
    listing = subprocess.check_output(["perf", "script", "-F", "ip", "-i", folder / "perf.data"], text=True)
    nanoseconds = 1e9 * sum(line.time for line in lines) / sum(line.nodes for line in lines)
    return [int(word, 16) for word in listing.split()], nanoseconds


def main() -> None:
    with Engine(parse_options(sys.argv[1:])) as engine, tempfile.TemporaryDirectory() as folder:
        spans = kernels(Path(folder))
        addresses, nanoseconds = sample(engine, Path(folder))
    counts, starts = Counter[str](), [start for start, _, _ in spans]
    for address in addresses:
        start, end, name = spans[bisect.bisect(starts, address) - 1]
        counts[name if start <= address < end else OUTSIDE] += 1
    print(f"{nanoseconds:.0f} ns a node")
    for name, count in counts.most_common():
        if (share := count / len(addresses)) >= SMALLEST_SHARE:
            print(f"{name:28}{share:7.1%}{share * nanoseconds:6.0f} ns")


if __name__ == "__main__":
    main()
