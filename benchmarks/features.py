"""The speed of a fit to features, and of the API's arrays: python -m benchmarks.features [MILLIONS_OF_LINES]

Each line has 60 counts from 1,500 names, and a score from known weights. The file repeats 100,000 such lines, and
takes 0.9 GB for each million. Needs an idle machine.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import numpy as np

from tuning.match.game.openings import SHIPPED_BOOK
from uci_engine import Engine

NAMES = [f"psqt[{table}][{square}]" for table in range(24) for square in range(64)]
DISTINCT, COUNTS, SPREAD = 100_000, 60, 25


def made_up(weights: np.ndarray, rng: np.random.Generator) -> str:
    lines = []
    for _ in range(DISTINCT):
        cells, counts, phase = rng.integers(len(NAMES), size=COUNTS), rng.choice([-1, 1], COUNTS), rng.integers(25) / 24
        words = (f"{NAMES[cell]}={count}" for cell, count in zip(cells.tolist(), counts.tolist(), strict=True))
        lines.append(f"score={counts @ weights[cells] @ (phase, 1 - phase):.0f} phase={phase:.3f} {' '.join(words)}\n")
    return "".join(lines)


def fit(millions: int) -> None:
    rng = np.random.default_rng(1)
    weights = rng.normal(0, SPREAD, (len(NAMES), 2))
    with tempfile.TemporaryDirectory() as folder:
        data, out = Path(folder, "features.txt"), Path(folder, "fit")
        with data.open("w") as file:
            file.writelines([made_up(weights, rng)] * (millions * 1_000_000 // DISTINCT))
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "tuning", "texel", "--features", data, "--out", out], check=True)
        seconds, fitted = time.perf_counter() - started, json.loads((out / "weights.json").read_bytes())
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    error = np.abs([fitted[name] for name in NAMES] - weights).max()
    print(f"{millions} million lines: {seconds:.0f} s, at most {megabytes} MB, largest error of a weight {error:.2f}")


def arrays() -> None:
    boards, engine = [chess.Board(fen) for fen in SHIPPED_BOOK.read_text("ascii").splitlines()], Engine()
    methods = {"evaluate": lambda some: list(map(engine.evaluate, some)), "scores": engine.scores}
    for name, method in (methods | {"features": engine.features}).items():
        some = boards[:200] if name == "evaluate" else boards * 10
        method(boards[:1])
        started = time.perf_counter()
        method(some)
        print(f"{name}: {len(some) / (time.perf_counter() - started):,.0f} boards a second")


if __name__ == "__main__":
    fit(int(sys.argv[1]) if sys.argv[1:] else 5)
    arrays()
