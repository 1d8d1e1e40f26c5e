"""The games in the user's data folder: each as PGN, and the current one with all its state."""

import itertools
import json
import re
import time
from pathlib import Path

from pydantic import TypeAdapter

from coach.play.game import Game, Setup
from coach.play.wording import as_pgn
from plywood_base.errors import InputError, quoted
from plywood_base.files import write_atomically

FORMAT_VERSION = 1
STATE_FILE = "current.json"
GAME_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}(?:-\d+)?")
GAME = TypeAdapter(Game)
MOST_LISTED = 30


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def path_of(self, name: str, suffix: str = ".pgn") -> Path:
        if not (GAME_NAME.fullmatch(name) and (self.folder / f"{name}.pgn").is_file()):
            raise InputError(f"there is no game {quoted(name)}")
        return self.folder / f"{name}{suffix}"

    def names(self) -> list[str]:
        """The latest first."""
        found = (path.stem for path in self.folder.glob("*.pgn") if GAME_NAME.fullmatch(path.stem))
        return sorted(found, reverse=True)[:MOST_LISTED]

    def new_game(self, setup: Setup) -> Game:
        now = time.strftime("%Y-%m-%d-%H%M%S")
        names = itertools.chain([now], (f"{now}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if not (self.folder / f"{name}.pgn").exists())
        return Game(name, time.strftime("%Y.%m.%d"), setup)

    def save_state(self, game: Game) -> None:
        state = {"version": FORMAT_VERSION, "game": GAME.dump_python(game, mode="json")}
        write_atomically(self.folder / STATE_FILE, json.dumps(state))

    def save(self, game: Game) -> None:
        self.save_state(game)
        path = self.folder / f"{game.name}.pgn"
        if game.moves or path.exists():
            write_atomically(path, f"{as_pgn(game)}\n")

    def current(self) -> Game | None:
        path = self.folder / STATE_FILE
        if not path.exists():
            return None
        try:
            state = json.loads(path.read_bytes())
            if state["version"] != FORMAT_VERSION:
                raise ValueError
            game = GAME.validate_python(state["game"])
            game.board()
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} is damaged, or of a later version. Remove it: the games are in the PGN files"
            ) from None
        return game
