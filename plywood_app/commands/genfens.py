"""`plywood genfens`: the openings that OpenBench asks for when it generates data."""

import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import chess
from typer import Argument

from chess_core.constants import PLAIN_MATE
from plywood_base.errors import InputError

if TYPE_CHECKING:
    from uci_engine.engine import Engine

RANDOM_PLIES, RANDOM_PLIES_AFTER_BOOK = 8, 4
CHECK_NODES, LARGEST_IMBALANCE, MOST_TRIES = 3000, 250, 100
MOST_BOOK_LINES = 500_000  # OpenBench waits only 15 s for the first opening.


def _scrambled(board: chess.Board, plies: int, rng: random.Random) -> chess.Board:
    for _ in range(plies + rng.randrange(2)):
        if moves := list(board.legal_moves):
            board.push(rng.choice(moves))
    return board


def _first_playable(boards: Iterator[chess.Board], engine: "Engine") -> chess.Board | None:
    """A level one, or after many tries any whose game is not over."""
    from uci_engine.engine import Limit

    for tries, board in enumerate(islice(boards, 2 * MOST_TRIES)):
        result = engine.play(board, Limit(nodes=CHECK_NODES))
        lead = abs(result.lines[0].score.relative.score(mate_score=PLAIN_MATE))
        if result.move and (lead <= LARGEST_IMBALANCE or tries >= MOST_TRIES):
            return board
    return None


def genfens(words: Annotated[list[str], Argument(metavar="N seed S book None|FILE")]) -> None:
    """Print N openings, made by random moves that leave neither side far ahead."""
    from chess_core.notation import Source
    from uci_engine.engine import Engine

    values = dict(zip(words[1::2], words[2::2], strict=False))
    if not (words[0].isdecimal() and values.get("seed", "0").isdecimal()):
        raise InputError("genfens takes: N seed S book None|FILE")
    rng, book = random.Random(int(values.get("seed", 0))), values.get("book", "None")
    starts = [] if book == "None" else list(islice(Source(Path(book)).unparsed(), MOST_BOOK_LINES))
    if book != "None" and not starts:
        raise InputError(f"{book} holds no openings")
    plies = RANDOM_PLIES_AFTER_BOOK if starts else RANDOM_PLIES
    boards = (_scrambled(rng.choice(starts)().board if starts else chess.Board(), plies, rng) for _ in count())
    with Engine() as engine:
        for _ in range(int(words[0])):
            board = _first_playable(boards, engine)
            if board is None:
                raise InputError(f"the games in {book} are over")
            print(f"info string genfens {board.fen(shredder=board.chess960)}", flush=True)
