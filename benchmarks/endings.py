"""How often a shallow search without tablebases agrees with them: python -m benchmarks.endings SYZYGY_FOLDER [SEED]

Each ending gets seeded random positions. A score from +2 counts as a win, and one within 1 as a draw.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.syzygy

from chess_core.constants import PLAIN_MATE
from uci_engine import Engine, Limit

POSITIONS, DEPTH = 300, 4
WON, LEVEL = 200, 100
WORST_SHOWN = 14


def random_position(rng: random.Random, ending: str) -> chess.Board:
    white, black = ending.split("v")
    men = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        board.set_piece_map(dict(zip(rng.sample(chess.SQUARES, len(men)), men, strict=True)))
        if board.is_valid() and any(board.legal_moves):
            return board


def judge(engine: Engine, tables: chess.syzygy.Tablebase, board: chess.Board) -> str:
    result = engine.play(board, Limit(depth=DEPTH))
    assert result.score is not None
    score, truth = result.score.relative.score(mate_score=PLAIN_MATE), int(tables.probe_wdl(board) / 2)
    if truth == 0:
        return "agreed" if abs(score) <= LEVEL else "false wins"
    return "agreed" if score * truth >= WON else "missed wins"


def main(folder: str, seed: str = "1") -> None:
    counts = {}
    with Engine({"Hash": 8}) as engine, chess.syzygy.open_tablebase(folder) as tables:
        for ending in sorted(path.stem for path in Path(folder).glob("*.rtbw")):
            rng = random.Random(f"{seed} {ending}")
            counts[ending] = Counter(judge(engine, tables, random_position(rng, ending)) for _ in range(POSITIONS))
    for ending in sorted(counts, key=lambda ending: counts[ending]["agreed"])[:WORST_SHOWN]:
        print(f"{ending:7} {counts[ending]['agreed'] / POSITIONS:6.1%}  {dict(counts[ending])}")
    agreed = sum(count["agreed"] for count in counts.values())
    print(f"{len(counts)} endings: {agreed / (POSITIONS * len(counts)):.1%} agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
