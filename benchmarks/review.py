"""Audits the review of people's games: python -m benchmarks.review GAMES FOLDER [COUNT] [SEED]

A seeded sample of the games is reviewed. The auditor checks each claim and its sentence against the board, and
Stockfish judges the verdicts and the reasons. Each failure is printed. FOLDER keeps the reviews and Stockfish's
answers, so the same command goes on where it stopped. After a change to the code it reviews again, and asks Stockfish
only what is new. FOLDER/comments.txt gets every comment with its position, for reading.
"""

import hashlib
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import chess
import chess.pgn

from benchmarks.auditor.claims import Json
from benchmarks.auditor.reviews import Measure, contradictions, judged
from benchmarks.auditor.stockfish import Stockfish
from coach.review.judging.review import Reviewer
from coach.review.output.data import as_json
from plywood_base.journal import Journal
from tuning.people.games import RatedGame, read_games
from uci_engine import Engine, Limit

OUR_NODES = 8_000
ROOT = Path(__file__).parents[1]
REVIEWING_CODE = ("chess_core", "coach/concepts", "coach/review", "eval", "uci_engine")
FAILS_IF_TRUE = (Measure.CONTRADICTED, Measure.HIDES_TACTIC, Measure.UNDERSTATED)


def _code_fingerprint() -> str:
    paths = sorted(path for folder in REVIEWING_CODE for path in (ROOT / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def reviews(sample: list[RatedGame], journal: Journal) -> Iterator[Json]:
    known = {record["moves"]: record["review"] for record in journal.replay()}
    with Engine() as engine:
        for number, rated in enumerate(sample, 1):
            if rated.moves not in known:
                game = chess.pgn.Game()
                game.add_line([move for _, move in rated.plies()])
                known[rated.moves] = as_json(number, game, list(Reviewer(engine, Limit(nodes=OUR_NODES)).review(game)))
                journal.append({"moves": rated.moves, "review": known[rated.moves]})
            yield known[rated.moves]


def audit(review: Json, stockfish: Stockfish, comments: TextIO) -> Iterator[tuple[Measure, bool]]:
    board = chess.Board()
    for move in review["moves"]:
        said = f"{board.fen()} {move['san']}: {move['comment']}"
        if move["comment"]:
            print(said, file=comments)
        found, faults = judged(stockfish, board, move), []
        if move["claim"]:
            faults = list(contradictions(board, move))
            found[Measure.CONTRADICTED] = bool(faults)
        for measure, holds in found.items():
            if holds == (measure in FAILS_IF_TRUE) and measure != Measure.IS_CONCRETE:
                print(f"{measure.name.lower()}: {said}", *faults, flush=True)
        yield from found.items()
        board.push_uci(move["move"])


def main(source: str, folder: str, count: str = "200", seed: str = "1") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    games = read_games([Path(source)], rated=False)
    random.Random(seed).shuffle(games)
    journal, counts = Journal(Path(folder, f"reviews-{_code_fingerprint()}.jsonl")), Counter[tuple[Measure, bool]]()
    with Stockfish(Path(folder, "stockfish.jsonl")) as stockfish, Path(folder, "comments.txt").open("w") as comments:
        for review in reviews(games[: int(count)], journal):
            counts.update(audit(review, stockfish, comments))
    for measure in Measure:
        total = counts[measure, True] + counts[measure, False]
        print(f"{measure}: {counts[measure, True]} of {total}, {counts[measure, True] / max(total, 1):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
