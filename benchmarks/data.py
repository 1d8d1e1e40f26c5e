"""How fast training data is made and read: python -m benchmarks.data NETWORK_FILE [MILLIONS_TO_READ...]

Each command runs whole, on one worker. Needs Stockfish in /usr/games or on the PATH, and an idle machine.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tuning.data.formats.binary import RECORD_BYTES

LAB = [sys.executable, "-P", "-m", "tuning"]
POSITIONS, BY_STOCKFISH, COPIES = 200_000, 100_000, 25
READ = """import resource, sys, time, pathlib
from tuning.data.formats.sources import read_unlabelled
started = time.perf_counter()
count = len(read_unlabelled(pathlib.Path(sys.argv[1])))
seconds, megabytes = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
print(f"bulletformat: {count:,} positions, {count / seconds:,.0f} a second, at most {megabytes} MB")"""


def per_second(count: int, *arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([*LAB, *map(str, arguments), "--concurrency", "1"], check=True, capture_output=True)
    return count / (time.perf_counter() - started)


def main(folder: Path, network: str, *millions: str) -> None:
    bare, labelled, records = folder / "bare", folder / "labelled", folder / "all.bf"
    per_second(1, "positions", "--count", 1, "--out", folder / "compiled")
    print(f"positions: {per_second(POSITIONS, 'positions', '--count', POSITIONS, '--out', bare):,.0f} a second")
    ours = per_second(COPIES * POSITIONS, "label", *[bare] * COPIES, "--network", network, "--out", labelled)
    stockfish = ["--engine", shutil.which("stockfish") or "/usr/games/stockfish", "--static", "--count", BY_STOCKFISH]
    theirs = per_second(BY_STOCKFISH, "label", bare, *stockfish, "--out", folder / "by pipe")
    print(f"label --network: {ours / theirs:.0f} x Stockfish by pipe ({ours:,.0f} against {theirs:,.0f} a second)")
    subprocess.run([*LAB, "export", labelled, "--missing", "fill", "--out", records], check=True, capture_output=True)
    million = records.read_bytes()[: RECORD_BYTES * 1_000_000]
    for count in map(int, millions):
        with records.open("wb") as file:
            file.writelines([million] * count)
        subprocess.run([sys.executable, "-c", READ, records], check=True, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
