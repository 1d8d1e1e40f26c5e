"""Audits `plywood explain` on positions from people's games: `python -m benchmarks.explain GAMES COUNT [SEED] [FILE]`.

Each position comes from another game, after its fourth move. In every fifth, the move that was played is explained too.
The auditor checks each claim against the board, and Stockfish judges each first sentence. FILE gets the whole texts.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine

from benchmarks.auditor.positions import Json, contradictions, verdict_fault
from coach.explain.data import claims_as_json
from coach.explain.move import explain_move
from coach.explain.position import explain_position
from tuning.people.games import read_games
from uci_engine import Engine

STOCKFISH = "/usr/games/stockfish"
JUDGE_NODES, APPEAL_NODES = 60_000, 1_000_000  # The second is for a sentence that the first search faults.
MATE_SCORE = 10_000
FIRST_PLY = 8
MOVE_ONE_IN = 5


def sampled(path: Path, seed: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    """Boards without their earlier moves, as a user's FEN has them."""
    rng, games = random.Random(seed), read_games([path], rated=False)
    for game in rng.sample(games, len(games)):
        plies = [(board.copy(stack=False), move) for board, move in game.plies()][FIRST_PLY:]
        if plies:
            yield rng.choice(plies)


def judged_fault(stockfish: chess.engine.SimpleEngine, board: chess.Board, standing: Json) -> str | None:
    for nodes in (JUDGE_NODES, APPEAL_NODES):
        score = stockfish.analyse(board, chess.engine.Limit(nodes=nodes), game=object())["score"].white()
        fault = verdict_fault(standing, score.score(mate_score=MATE_SCORE))
        if not fault:
            return None
    print(f"{board.fen()}: '{standing['text']}' {fault}: Stockfish has {score}")
    return fault


def main(games: str, count: str, seed: str = "1", texts_file: str = "") -> None:
    kinds, faults, texts = Counter[str](), Counter[str](), []
    positions = list(islice(sampled(Path(games), int(seed)), int(count)))
    with Engine() as engine, chess.engine.SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        for number, (board, move) in enumerate(positions):
            claims = claims_as_json(explain_position(engine, board))
            if claims[0]["type"] == "standing" and (fault := judged_fault(stockfish, board, claims[0])):
                faults[fault] += 1
            if number % MOVE_ONE_IN == 0:
                claims += claims_as_json(explain_move(engine, board, move))
            texts += [board.fen(), *(f"  {claim['text']}" for claim in claims)]
            for claim in claims:
                kinds[claim["type"]] += 1
                if found := contradictions(claim):
                    faults["contradicted"] += 1
                    print(f"{board.fen()}: '{claim['text']}': {'; '.join(found)}")
    if texts_file:
        Path(texts_file).write_text("\n".join([*texts, ""]), encoding="utf-8")
    print(f"{len(positions)} positions, {kinds.total()} claims:", ", ".join(f"{n} {kind}" for kind, n in kinds.items()))
    print(f"Claims that the board or their own line contradicts: {faults['contradicted']}")
    for fault in ("names the wrong side", "calls a level game won", "calls a won game level"):
        print(f"The first sentence {fault}: {faults[fault]} ({faults[fault] / len(positions):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
