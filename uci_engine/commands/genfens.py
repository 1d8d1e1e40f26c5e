"""`plywood genfens`: the openings that OpenBench asks for when it generates data."""

import random
from itertools import count, islice
from pathlib import Path
from typing import Annotated

import chess
from typer import Argument

from plywood_base.errors import InputError

RANDOM_PLIES, RANDOM_PLIES_AFTER_BOOK = 8, 4
CHECK_NODES, LARGEST_IMBALANCE, MOST_TRIES = 3000, 250, 100
MOST_BOOK_LINES = 500_000  # OpenBench waits only 15 s for the first opening.


def genfens(words: Annotated[list[str], Argument(metavar="N seed S book None|FILE")]) -> None:
    """Print N openings, made by random moves that leave neither side far ahead."""
    from chess_core.notation import Source
    from uci_engine.engine import Engine, Limit

    values = dict(zip(words[1::2], words[2::2], strict=False))
    if not (words[0].isdecimal() and values.get("seed", "0").isdecimal()):
        raise InputError("genfens takes: N seed S book None|FILE")
    rng, book = random.Random(int(values.get("seed", 0))), values.get("book", "None")
    starts = [] if book == "None" else list(islice(Source(Path(book)).unparsed(), MOST_BOOK_LINES))
    if book != "None" and not starts:
        raise InputError(f"{book} holds no openings")
    with Engine() as engine:
        for _ in range(int(words[0])):
            for tries in count(1):
                board = rng.choice(starts)().board if starts else chess.Board()
                for _ in range((RANDOM_PLIES_AFTER_BOOK if starts else RANDOM_PLIES) + rng.randrange(2)):
                    if moves := list(board.legal_moves):
                        board.push(rng.choice(moves))
                result = engine.play(board, Limit(nodes=CHECK_NODES))
                lead = abs(result.lines[0].score.relative.score(mate_score=100_000))
                if result.move and (lead <= LARGEST_IMBALANCE or tries > MOST_TRIES):
                    break
                if tries > 2 * MOST_TRIES:
                    raise InputError(f"the games in {book} are over")
            print(f"info string genfens {board.fen(shredder=board.chess960)}", flush=True)
