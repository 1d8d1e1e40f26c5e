"""Audits `plywood explain` on people's games: python -m benchmarks.explain GAMES FOLDER [COUNT] [SEED]

Each position comes from another game, after its fourth move. It is explained, and so is the move that was played in it.
The auditor checks each claim against the board, and Stockfish judges each verdict on a position. Each failure is
printed. FOLDER keeps Stockfish's answers, and FOLDER/texts.txt gets every sentence with its position, for reading.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess

from benchmarks.auditor.positions import VerdictFault, contradictions, judged
from benchmarks.auditor.stockfish import Stockfish
from coach.explain.data import Json, claims_as_json
from coach.explain.move import explain_move
from coach.explain.position import explain_position
from tuning.people.games import read_games
from uci_engine import Engine

FIRST_PLY = 8
CONTRADICTED = "the board or its own line contradicts it"


def sampled(path: Path, seed: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    """Boards without their earlier moves, as a user's FEN has them."""
    rng, games = random.Random(seed), read_games([path], rated=False)
    for game in rng.sample(games, len(games)):
        plies = [(board.copy(stack=False), move) for board, move in game.plies()][FIRST_PLY:]
        if plies:
            yield rng.choice(plies)


def audit(claims: list[Json], stockfish: Stockfish) -> Iterator[str]:
    """What is to be counted. Only the first verdict is judged."""
    for claim in claims:
        yield "claims"
        if faults := contradictions(claim):
            print(f"{claim['fen']}: {claim['text']}", *faults, flush=True)
            yield CONTRADICTED
    if standing := next((claim for claim in claims if claim["type"] == "standing"), None):
        yield "verdicts"
        if fault := judged(stockfish, standing):
            print(f"{standing['fen']}: {standing['text']} It {fault}.", flush=True)
            yield fault
    if any(claim["type"] == "unexplained" for claim in claims):
        yield "unexplained"


def report(title: str, counts: Counter[str]) -> None:
    print(f"{title}: {counts['claims']} claims, of which {counts[CONTRADICTED]} are contradicted")
    for fault in VerdictFault:
        print(f"  The verdict {fault}: {counts[fault]} of {counts['verdicts']}")


def main(games: str, folder: str, count: str = "500", seed: str = "1") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    of_positions, of_moves = Counter[str](), Counter[str]()
    stockfish = Stockfish(Path(folder, "stockfish.jsonl"))
    with stockfish, Path(folder, "texts.txt").open("w") as texts, Engine() as engine:
        for board, move in islice(sampled(Path(games), int(seed)), int(count)):
            position_claims = claims_as_json(explain_position(engine, board))
            move_claims = claims_as_json(explain_move(engine, board, move))
            of_positions.update(audit(position_claims, stockfish))
            of_moves.update(audit(move_claims, stockfish))
            print(board.fen(), *(claim["text"] for claim in position_claims), sep="\n  ", file=texts)
            print(f"  --move {board.san(move)}", *(claim["text"] for claim in move_claims), sep="\n    ", file=texts)
    report("Positions", of_positions)
    print(f"  It says that its reasons fall short of the score: {of_positions['unexplained']}")
    report("With --move", of_moves)


if __name__ == "__main__":
    main(*sys.argv[1:])
