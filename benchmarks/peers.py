"""Plywood's speed and start-up figures, beside the peers that run in the same run.

    python -m benchmarks.peers [search] [network] [release] [download] [perft] [threads] [latency] [memory] [startup]

Needs Ethereal and Stockfish in /usr/games or on the PATH, and an idle machine.
"""

import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess
import psutil

from tuning.match.engines.projects import engine_at
from uci_engine.bench import BENCH_POSITIONS

PLYWOOD = [sys.executable, "-m", "uci_engine"]
LAST_RELEASE = "aa76567"
PROCESSES = 4  # Two of the same engine can differ by a tenth, by the luck of their memory.
MEGABYTE = 1 << 20


class Uci:
    def __init__(self, command: list[str], cache: str | None = None) -> None:
        environment = {**os.environ, **({"PLYWOOD_CACHE": cache} if cache else {})}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.lines: list[str] = []
        self.ask("uci", "uciok")

    def age(self) -> float:
        return time.perf_counter() - self.started

    def send(self, text: str) -> None:
        print(text, file=self.process.stdin, flush=True)

    def ask(self, text: str, answer: str) -> float:
        """Seconds until a line starts with `answer`."""
        assert self.process.stdout
        asked, self.lines = time.perf_counter(), []
        self.send(text)
        for line in self.process.stdout:
            self.lines.append(line)
            if line.startswith(answer):
                return time.perf_counter() - asked
        raise RuntimeError(f"the engine died after {text!r}")

    def ready(self, *options: str) -> "Uci":
        self.ask("".join(f"setoption name {option}\n" for option in options) + "isready", "readyok")
        return self

    def speed(self, fen: str, milliseconds: int) -> tuple[int, int]:
        """Nodes and milliseconds, as the engine last reported them."""
        self.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
        self.ask(f"go movetime {milliseconds}", "bestmove")
        last = next(line for line in reversed(self.lines) if " nodes " in line)
        fields = dict(re.findall(r"\b(nodes|time) (\d+)", last))
        return int(fields["nodes"]), int(fields["time"])

    def close(self) -> None:
        self.send("quit")
        self.process.wait()


def plywood(*options: str) -> Uci:
    return Uci(PLYWOOD).ready("WaitForCompile value true", *options)


def peer(name: str) -> Uci:
    path = shutil.which(name, path=os.pathsep.join(["/usr/games", os.environ["PATH"]]))
    if not path:
        sys.exit(f"{name} is not installed")
    return Uci([path]).ready("Hash value 32")


def nodes_per_second(engines: list[Uci]) -> list[float]:
    """The engines take turns at each position, so that a slow spell hits all alike."""
    runs = [[engine.speed(fen, 500) for engine in engines] for fen in BENCH_POSITIONS]
    for engine in engines:
        engine.close()
    return [1000 * sum(nodes for nodes, _ in run) / sum(spent for _, spent in run) for run in zip(*runs, strict=True)]


def search() -> None:
    ours, theirs = nodes_per_second([plywood(), peer("ethereal-chess")])
    print(f"search: {ours / theirs:.2f} x Ethereal ({ours / 1e6:.2f} against {theirs / 1e6:.2f} M nodes/s)")


def network_option(folder: str) -> str:
    stockfish = peer("stockfish")
    stockfish.ask(f"export_net {folder}/network", "Network saved")
    stockfish.close()
    return f"NetworkFile value {folder}/network"


def network() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = nodes_per_second([plywood(network_option(folder)), peer("stockfish")])
    print(f"network: {ours / theirs:.2f} x Stockfish ({ours / 1e6:.2f} against {theirs / 1e6:.2f} M nodes/s)")


def release() -> None:
    """Against the last release, which needs a clone."""
    commands = [PLYWOOD, engine_at(LAST_RELEASE, None, None).command_line()]
    speeds = nodes_per_second([Uci(command).ready("WaitForCompile value true") for command in commands * PROCESSES])
    ours, theirs = statistics.mean(speeds[::2]), statistics.mean(speeds[1::2])
    print(f"search: {ours / theirs:.2f} x {LAST_RELEASE} ({ours / 1e6:.2f} against {theirs / 1e6:.2f} M nodes/s)")
    starts: list[list[tuple[float, float]]] = [[], []]
    for _ in range(5):
        for command, found in zip(commands, starts, strict=True):
            engine = Uci(command).ready()
            found.append((engine.age(), psutil.Process(engine.process.pid).memory_info().rss / MEGABYTE))
            engine.close()
    for name, at, unit in (("warm readyok", 0, "s"), ("resident memory", 1, "MB")):
        ours, theirs = (statistics.median(start[at] for start in found) for found in starts)
        print(f"{name}: {ours / theirs:.2f} x {LAST_RELEASE} ({ours:.2f} against {theirs:.2f} {unit})")


def download() -> None:
    """The archive that `bin/bundle` has made, against this copy."""
    archive = next(Path("dist").glob("plywood-*.tar.gz"), None) or sys.exit("run bin/bundle first")
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        program = [str(next(Path(folder).glob("*/plywood")))]
        first = Uci(program).ready()
        print(f"download: {archive.stat().st_size / 1e6:.0f} MB, first readyok {first.age():.2f} s")
        first.close()
        for name, options in (("linear", []), ("network", [network_option(folder)])):
            ours, theirs = nodes_per_second([Uci(program).ready(*options), plywood(*options)])
            print(f"download, {name}: {ours / theirs:.2f} x the installed engine's nodes/s")


def perft() -> None:
    engines = [plywood(), peer("stockfish")]
    runs = [[engine.ask("position startpos\ngo perft 6", "Nodes searched") for engine in engines] for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"perft 6: {theirs / ours:.2f} x Stockfish ({ours:.2f} against {theirs:.2f} s)")


def threads() -> None:
    one, two = nodes_per_second([plywood(), plywood("Threads value 2")])
    print(f"two threads: {two / one:.2f} x the nodes/s of one")


def long_game(plies: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    while True:
        board = chess.Board()
        while len(board.move_stack) < plies and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        if not board.is_game_over():
            return [move.uci() for move in board.move_stack]


def latency() -> None:
    engine, stops = plywood(), []
    for fen in BENCH_POSITIONS * 2:
        engine.send(f"position fen {fen}\ngo infinite")
        time.sleep(0.1)
        stops.append(engine.ask("stop", "bestmove"))
    print(f"stop to bestmove: median {statistics.median(stops) * 1000:.1f} ms, worst {max(stops) * 1000:.1f} ms")
    moves = long_game(220, seed=1)
    turns = [
        engine.ask(f"position startpos moves {' '.join(moves[:n])}\ngo nodes 1", "bestmove") for n in range(0, 220, 2)
    ]
    print(f"position with 200 plies and go nodes 1: median {statistics.median(turns[-20:]) * 1000:.1f} ms")


def memory() -> None:
    engine, sizes = plywood("Hash value 32"), []
    for game in range(40):
        moves = long_game(100, game)
        engine.send("ucinewgame")
        for ply in range(len(moves)):
            engine.ask(f"position startpos moves {' '.join(moves[:ply])}\ngo nodes 2000", "bestmove")
        sizes.append(psutil.Process(engine.process.pid).memory_info().rss / MEGABYTE - 32)
    print(f"memory beyond Hash: {sizes[0]:.0f} MB after 100 moves, {sizes[-1]:.0f} MB after 4,000")


def startup() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for state in ("cold", "warm"):
            engine = Uci(PLYWOOD, cache)
            print(f"{state} cache: uciok {engine.age():.2f} s, readyok {engine.ready().age():.2f} s")
            if state == "cold":
                print(f"first compile: {engine.ready('WaitForCompile value true').age():.0f} s")
            engine.close()


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        part.__name__: part for part in (search, network, release, download, perft, threads, latency, memory, startup)
    }
    for name in sys.argv[1:] or parts:
        parts.get(name, lambda: sys.exit(__doc__))()
