"""How many shortest mates an engine finds in a million nodes: python -m benchmarks.mates SUITE [ENGINE...]

The suite is EPD with `dm`. By default Plywood stands beside Debian's Stockfish.
"""

import sys
from collections import Counter
from pathlib import Path

import chess.engine

from chess_core.notation import EpdRecord, read_positions

NODES = 1_000_000
PLYWOOD = [sys.executable, "-m", "uci_engine"]


def finds(engine: chess.engine.SimpleEngine, problem: EpdRecord, go_mate: bool) -> bool:
    moves = problem.operations["dm"]
    limit = chess.engine.Limit(nodes=NODES, mate=moves if go_mate else None)
    with engine.analysis(problem.board, limit, game=object()) as analysis:
        return any(info["score"].relative >= chess.engine.Mate(moves) for info in analysis if "score" in info)


def main(suite: str, *programs: str) -> None:
    problems = list(read_positions(Path(suite)))
    for program in programs or ("plywood", "/usr/games/stockfish"):
        with chess.engine.SimpleEngine.popen_uci(PLYWOOD if program == "plywood" else program) as engine:
            engine.configure({"Hash": 16})
            for command in ("go nodes", "go mate"):
                solved = [problem for problem in problems if finds(engine, problem, command == "go mate")]
                by_length = dict(sorted(Counter(problem.operations["dm"] for problem in solved).items()))
                print(f"{engine.id['name']}, {command}: {len(solved)} of {len(problems)} {by_length}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
