"""The scripts beside the report that hold its games. A page without a server can load no other kind of file."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tuning.match.game.live import LIVE_GAME_PATTERN
from tuning.match.game.record import GameRecord
from tuning.match.game.wording import NAMES

SCRIPTS_FOLDER, LIVE_FILE, TABLES_FILE = "report-games", "live.js", "tables.js"
GAMES_PER_FILE = 100
CALL = "addPlies("
LIVE_SECONDS = 1.0


class PageScripts:
    def __init__(self, match_folder: Path, names: list[str]) -> None:
        self.folder, self._names = match_folder / SCRIPTS_FOLDER, names
        self.folder.mkdir(exist_ok=True)
        self.rows: list[list[object]] = []  # For the page's list.
        self.reported = 0  # The games in the page as last written.
        self._sentence, self._writing = "", threading.Lock()
        self._stored = {number for path in self.folder.glob("games-*.js") for number in _numbers_in(path)}

    def add(self, game: GameRecord, log: Path, is_new: bool) -> None:
        players = [self._names.index(game.white), self._names.index(game.black)]
        self.rows.append([game.number, *players, game.white_points, NAMES[game.outcome.termination]])
        if is_new or game.number not in self._stored:
            content = {
                "fen": game.fen,
                "moves": game.moves,
                "plies": game.plies,
                "reason": game.reason,
                "log": log.name if log.exists() else None,
            }
            path = self.folder / f"games-{game.number // GAMES_PER_FILE}.js"
            # If another program holds it, the next run adds the game.
            with suppress(PermissionError), path.open("a", encoding="ascii") as file:
                file.write(f"{CALL}{game.number},{json.dumps(content, separators=(',', ':'))});\n")

    def publish(self, tables: dict[str, object]) -> None:
        """An open page takes these in place of its own, and so its reader keeps their place."""
        with suppress(OSError):
            (self.folder / TABLES_FILE).write_text(f"showTables({json.dumps(tables)});\n", "ascii")
        self.reported = len(self.rows)

    def announce(self, sentence: str) -> None:
        """The page is written seldom. This keeps it true in between, and after a `kill -9`."""
        self._sentence = sentence
        self._write_live()

    def _write_live(self) -> None:
        games = []
        for path in self.folder.glob(LIVE_GAME_PATTERN):
            with suppress(OSError, ValueError):  # Its worker may be writing or removing it.
                games.append(json.loads(path.read_bytes()))
        news = {"recorded": len(self.rows), "sentence": self._sentence}
        state = {"time": time.time(), "reported": self.reported, "games": games, **news}
        with self._writing, suppress(OSError):
            (self.folder / LIVE_FILE).write_text(f"showLive({json.dumps(state)});\n", "ascii")

    def _clear_live(self) -> None:
        for path in self.folder.glob(LIVE_GAME_PATTERN):
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def live(self) -> Iterator[None]:
        """Meanwhile the page gets the games in progress, and the time, by which it knows that the run is alive."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(LIVE_SECONDS):
                self._write_live()

        self._clear_live()
        self._write_live()
        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
            self._clear_live()

    def close(self) -> None:
        """An open page then loads the final report."""
        with suppress(OSError):
            (self.folder / LIVE_FILE).write_text("showLive(null);\n", "ascii")
            (self.folder / TABLES_FILE).unlink(missing_ok=True)


def _numbers_in(path: Path) -> list[int]:
    """A file that a crash cut short, or that another version's page wrote, is made again."""
    lines = path.read_bytes().splitlines(keepends=True)
    if all(line.startswith(CALL.encode()) and line.rstrip().endswith(b"});") for line in lines):
        return [int(line[len(CALL) : line.index(b",")]) for line in lines]
    path.unlink()
    return []
