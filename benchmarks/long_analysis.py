"""One position analysed for an hour by an engine process: python -m benchmarks.long_analysis [MINUTES [HASH_MB]]

It prints the engine's memory and counters as they go, and the time from `stop` to `bestmove`. It fails if the memory
has grown, a counter has fallen, a line is illegal, or `stop` has taken too long.
"""

import sys
import threading
import time

import chess
import psutil

from benchmarks.peers import MEGABYTE, Uci, plywood

POSITION = "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9"  # The closed Ruy Lopez.
THREADS, MULTI_PV = 2, 3
SAMPLES = 12
MOST_GROWTH_MB = 8  # After the first sample.
STOP_SECONDS = 0.1
COUNTERS = ("nodes", "time", "hashfull", "tbhits")


class Listener(threading.Thread):
    """Reads and checks all that the engine says, up to `bestmove`."""

    def __init__(self, engine: Uci) -> None:
        super().__init__(daemon=True)
        self._engine = engine
        self.counters = dict.fromkeys((*COUNTERS, "depth"), 0)
        self.faults: list[str] = []
        self.lines: dict[int, str] = {}  # The last of each rank.
        self.line_count = 0
        self.answered_at: float | None = None

    def run(self) -> None:
        assert self._engine.process.stdout
        for line in map(str.strip, self._engine.process.stdout):
            if line.startswith("bestmove"):
                self.answered_at = time.perf_counter()
                self._check_best_move(line)
                return
            self.line_count += 1
            try:
                self._check(line)
            except ValueError as error:
                self.faults.append(f"{error}: {line}")

    def _check(self, line: str) -> None:
        head, _, pv = line.partition(" pv ")
        words = head.split()

        def number(name: str) -> int:
            return int(words[words.index(name) + 1])

        rank = number("multipv") if pv else 1
        # The later lines may still be those of the last iteration.
        for name in (*COUNTERS, "depth") if rank == 1 and pv else COUNTERS:
            if number(name) < self.counters[name]:
                self.faults.append(f"{name} fell from {self.counters[name]}: {line}")
            self.counters[name] = number(name)
        if pv:
            self.lines[rank] = line
            board = chess.Board(POSITION)
            for move in pv.split():
                board.push_uci(move)

    def _check_best_move(self, line: str) -> None:
        move = line.split()[1]
        if f" pv {move}" not in self.lines.get(1, ""):
            self.faults.append(f"{move} does not start the best line")


def watch(listener: Listener, process: psutil.Process, minutes: float) -> list[float]:
    """Waits for so long, and returns the resident memory of each sample, in MB."""
    started, memory = time.perf_counter(), []
    for sample in range(1, SAMPLES + 1):
        minute = minutes * sample / SAMPLES
        listener.join(max(started + 60 * minute - time.perf_counter(), 0))
        if not listener.is_alive():
            sys.exit(f"the engine ended its analysis unasked, before minute {minute:.1f}")
        memory.append(process.memory_info().rss / MEGABYTE)
        counters = ", ".join(f"{name} {value:,}" for name, value in listener.counters.items())
        print(f"minute {minute:4.1f}: {memory[-1]:.1f} MB, {process.num_threads()} threads, {counters}", flush=True)
    return memory


def main(minutes: str = "60", hash_megabytes: str = "4096") -> None:
    engine = plywood(f"Hash value {hash_megabytes}", f"Threads value {THREADS}", f"MultiPV value {MULTI_PV}")
    if engine.lines[:-1]:
        sys.exit("".join(engine.lines[:-1]))
    process, listener = psutil.Process(engine.process.pid), Listener(engine)
    print(f"process {process.pid} analyses {POSITION}", flush=True)
    listener.start()
    engine.send(f"position fen {POSITION}\ngo infinite")
    memory = watch(listener, process, float(minutes))

    asked_at = time.perf_counter()
    engine.send("stop")
    listener.join()
    if listener.answered_at is None:
        sys.exit("the engine died at stop")
    delay, growth = listener.answered_at - asked_at, max(memory) - memory[0]
    cpu_minutes = sum(process.cpu_times()[:2]) / 60
    engine.close()

    print(*listener.lines.values(), sep="\n")
    print(f"{listener.line_count:,} reports in {cpu_minutes:.1f} minutes of CPU")
    print(f"memory grew by {growth:.1f} MB; stop was answered in {delay * 1000:.1f} ms")
    if growth > MOST_GROWTH_MB:
        listener.faults.append(f"memory grew by over {MOST_GROWTH_MB} MB")
    if delay > STOP_SECONDS:
        listener.faults.append(f"stop took over {STOP_SECONDS} s")
    if listener.faults:
        sys.exit("\n".join(listener.faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
