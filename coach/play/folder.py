"""The folder of the person's games. Each is a PGN file, named by its date and time."""

import itertools
import os
import re
import time
from pathlib import Path

import chess.pgn

from chess_core.notation import GameText
from chess_core.notation.pgn import all_games
from coach.play.game import GAME_NAME
from plywood_base.errors import InputError, quoted
from plywood_base.files import drafts_in
from plywood_base.text import numbered_lines

SUFFIX = ".pgn"
NAME_FORMAT = "%Y-%m-%d-%H%M%S"
IS_GAME_NAME = re.compile(GAME_NAME).fullmatch

Stamp = tuple[int, int]  # A file's time and size, which tell that it has changed.
NO_STAMP = (0, 0)


def _stamp(file: Path | os.DirEntry[str]) -> Stamp:
    try:
        status = file.stat()
    except FileNotFoundError:
        return NO_STAMP
    return status.st_mtime_ns, status.st_size


class GamesFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.reviews = path, path / "reviews"
        self.reviews.mkdir(parents=True, exist_ok=True)

    def clear_drafts(self) -> None:
        """What a kill has left in the middle of a save."""
        for draft in [*drafts_in(self.path), *drafts_in(self.reviews)]:
            draft.unlink(missing_ok=True)

    def file_of(self, name: str) -> Path:
        if not IS_GAME_NAME(name):
            raise InputError(f"there is no game {quoted(name)}")
        return self.path / f"{name}{SUFFIX}"

    def free_name(self, moment: str | None = None, first_number: int = 2) -> str:
        """For a game of that moment, by default the present one."""
        moment = moment or time.strftime(NAME_FORMAT)
        names = itertools.chain([moment], (f"{moment}-{number}" for number in itertools.count(first_number)))
        return next(name for name in names if not self.file_of(name).exists())

    def stamp_of(self, name: str) -> Stamp:
        return _stamp(self.file_of(name))

    def stamps(self) -> dict[str, Stamp]:
        """Of all games, by name."""
        with os.scandir(self.path) as files:
            named = {file.name.removesuffix(SUFFIX): file for file in files if file.name.endswith(SUFFIX)}
        return {name: _stamp(file) for name, file in named.items() if IS_GAME_NAME(name)}

    def text_of(self, name: str) -> GameText:
        file = self.file_of(name)
        if not file.is_file():
            raise InputError(f"there is no game {quoted(name)}")
        text = next(all_games(Path(file.name), numbered_lines(file)), None)
        if text is None:
            raise InputError(f"{file.name} holds no game")
        return text

    def read(self, name: str) -> chess.pgn.Game:
        return self.text_of(name).parse()
