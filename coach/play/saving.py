"""Saving the game on the board: as PGN, and with the rest of its state in `current.json`."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from coach.play.folder import GamesFolder
from coach.play.game import CasualGame
from coach.play.game_pgn import game_of, pgn_of
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.stored import StoredFormat

STATE_FILE = "current.json"


@dataclass(frozen=True)
class SavedState:
    game: CasualGame


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """It kept the coach's words. The coach now looks at such a move again."""
    game = dict(state["game"])
    if verdict := game.get("verdict"):
        game["decision"] = {"termination": verdict["cause"], "winner": verdict["winner"]}
    if game.get("advice"):
        game["is_coached"] = False
    return {"game": game}


STATE = StoredFormat(SavedState, version=2, upgrades={1: _from_version_1})


class GameFile:
    """A game's PGN file. It is written over only while it holds just what was last put there."""

    def __init__(self, folder: GamesFolder, game: CasualGame, is_saved: bool) -> None:
        self._folder, self.game = folder, game
        self._saved_pgn = pgn_of(game) if is_saved else ""

    def is_untouched(self) -> bool:
        """However its lines are broken."""
        file = self._folder.file_of(self.game.name)
        return file.is_file() and file.read_bytes().split() == self._saved_pgn.encode().split()

    def save(self) -> None:
        """If the user has edited the file, the game gets a new name, and so goes on in a copy."""
        game, pgn = self.game, pgn_of(self.game)
        if pgn == self._saved_pgn:
            return
        if self._folder.file_of(game.name).exists() and not self.is_untouched():
            game.name = self._folder.free_name()
        has_begun = game.plies_before_own_move is not None
        if has_begun or (game.moves and game.outcome()):
            write_atomically(self._folder.file_of(game.name), pgn)
        else:
            self._folder.file_of(game.name).unlink(missing_ok=True)
        self._saved_pgn = pgn


class GameSaver:
    def __init__(self, folder: GamesFolder) -> None:
        self._folder, self._state_file = folder, folder.path / STATE_FILE
        self._files: list[GameFile] = []  # The last is on the board. Any others wait for a save to succeed.

    def load(self) -> CasualGame | None:
        """The game that was on the board when the program last ran."""
        try:
            state = STATE.read(self._state_file)
            self._files = [self._latest_of(state.game)] if state else []
        except ValueError:
            problem = f"{self._state_file} is damaged, or of a later version"
            raise InputError(f"{problem}. Remove it: the games are in the PGN files") from None
        return self._files[0].game if self._files else None

    def _latest_of(self, game: CasualGame) -> GameFile:
        """The PGN is written first, so after a kill it can be one step ahead of the state."""
        stated = GameFile(self._folder, game, is_saved=True)
        if not stated.is_untouched():
            with suppress(InputError):
                written = game_of(self._folder.read(game.name), game.name, game.setup.has_coach)
                if (ahead := GameFile(self._folder, written, is_saved=True)).is_untouched():
                    return ahead
        return stated

    def turn_to(self, game: CasualGame, is_saved: bool) -> None:
        self._files.append(GameFile(self._folder, game, is_saved))

    def save(self) -> None:
        for file in self._files:
            file.save()
        del self._files[:-1]
        STATE.write(self._state_file, SavedState(self._files[0].game))
