"""How quickly `plywood play` answers with many games, and while it reviews them.

    python -m benchmarks.library [GAMES [FEW_GAMES]]

The games are random moves. For the list, each has a stand-in for its review, with four drills. The programs that are
compared take turns, so that a busy machine slows them alike.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import chess
import chess.pgn

from benchmarks.peers import PLYWOOD
from coach.play.folder import GamesFolder
from coach.play.library.index import SETTLING_NANOSECONDS
from coach.play.library.library import Library
from coach.play.library.reviews import DIGEST, Digest
from coach.play.web.server import GAMES_FOLDER
from coach.review.judging.verdicts import Verdict
from coach.review.output.mistakes import Mistake, Motif

REVIEWED_GAMES, PLIES, FAULTY_PLIES = 10, 60, (10, 20, 30, 40)
LIST_ROUNDS, PLAY_ROUNDS = 100, 20
OPENER = build_opener(ProxyHandler({}))


def random_game(number: int) -> chess.pgn.Game:
    board, dice = chess.Board(), random.Random(number)
    while board.ply() < PLIES and (moves := list(board.legal_moves)):
        board.push(dice.choice(moves))
    game = chess.pgn.Game.from_board(board)
    game.headers.update(White="You", Black=f"player{number}", Result="1-0", Opening="Random Opening")
    return game


def stand_in_review(game: chess.pgn.Game) -> Digest:
    mistakes = [
        Mistake(
            node.parent.board().fen(), ply, node.move, [node.move], [], Motif.FORK, False, Verdict.BLUNDER, 1, 0, ""
        )
        for ply, node in enumerate(game.mainline())
        if ply in FAULTY_PLIES
    ]
    return Digest(50, {Verdict.BLUNDER: len(mistakes)}, mistakes)


def fill(folder: GamesFolder, count: int, is_reviewed: bool) -> None:
    library = Library(folder)
    for number in range(count):
        name, game = f"2026-01-01-000000-{number}", random_game(number)
        folder.file_of(name).write_text(str(game))
        if is_reviewed:
            DIGEST.write(folder.reviews / f"{library.game(name).key}.digest.json", stand_in_review(game))


class Program:
    def __init__(self, url: str, folder: GamesFolder) -> None:
        self._url, self._folder = url, folder

    def ask(self, action: str, **body: object) -> Any:
        request = Request(f"{self._url}api/{action}", json.dumps(body).encode(), {"Content-Type": "application/json"})
        return json.load(OPENER.open(request))

    def open_list(self) -> None:
        OPENER.open(f"{self._url}games").read()

    def open_list_after_a_save(self) -> None:
        os.utime(self._folder.path)
        self.open_list()


@contextmanager
def running(games: int, are_reviewed: bool) -> Iterator[Program]:
    with tempfile.TemporaryDirectory() as data:
        folder = GamesFolder(Path(data, GAMES_FOLDER))
        fill(folder, games, are_reviewed)
        command, environment = [*PLYWOOD, "play", "--no-browser", "--port", "0"], os.environ | {"PLYWOOD_DATA": data}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                assert process.stdout
                program = Program(process.stdout.readline().split()[-1], folder)
                assert program.ask("games/list")["reviews"]["done"] == (games if are_reviewed else 0)
                yield program
            finally:
                process.kill()


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def report(title: str, rounds: list[list[float]]) -> None:
    before, after = map(statistics.median, zip(*rounds, strict=True))
    print(f"{title}: {after:.1f} ms against {before:.1f} ms, a ratio of {after / before:.2f}")


def time_the_list(games: int, few_games: int) -> None:
    print(f"With {games:,} games against {few_games}, the median of {LIST_ROUNDS}")
    with ExitStack() as stack:
        programs = [stack.enter_context(running(count, are_reviewed=True)) for count in (few_games, games)]
        time.sleep(SETTLING_NANOSECONDS / 1e9)
        report("The list", [[milliseconds(one.open_list) for one in programs] for _ in range(LIST_ROUNDS)])
        rounds = [[milliseconds(one.open_list_after_a_save) for one in programs] for _ in range(LIST_ROUNDS)]
        report("The list just after a save", rounds)


def time_a_turn(program: Program, is_reviewing: bool) -> tuple[float, float]:
    """A hint and a move."""
    program.ask("games/pause", is_paused=not is_reviewing)
    time.sleep(1)  # For the review to start, or to stop.
    version = program.ask("game/new", setup={"has_coach": False})["state"]["version"]
    hint = milliseconds(lambda: program.ask("game/hint", version=version))
    move = milliseconds(lambda: program.ask("game/move", version=version, move="e2e4"))
    program.ask("game/take-back", kept=0)
    return hint, move


def time_play() -> None:
    print(f"While games are reviewed against while none is, the median of {PLAY_ROUNDS}")
    with running(REVIEWED_GAMES, are_reviewed=False) as program:
        rounds = [[time_a_turn(program, is_reviewing) for is_reviewing in (False, True)] for _ in range(PLAY_ROUNDS)]
    report("A hint", [[hint for hint, _ in turns] for turns in rounds])
    report("A move is taken and saved", [[move for _, move in turns] for turns in rounds])


def main(games: str = "1000", few_games: str = "10") -> None:
    time_the_list(int(games), int(few_games))
    time_play()


if __name__ == "__main__":
    main(*sys.argv[1:])
