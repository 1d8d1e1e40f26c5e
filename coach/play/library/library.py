"""The person's games, with the side that they had and what the reviews found."""

import threading
from dataclasses import dataclass

from coach.play.folder import GamesFolder
from coach.play.library.index import Entry, GameIndex
from coach.play.library.names import OwnNames
from coach.play.library.reviews import LibraryGame, Reviews
from coach.review.output.mistakes import Mistake
from coach.training.drills import Drills, drills_of
from plywood_base.errors import InputError


@dataclass(frozen=True)
class Holdings:
    """All that takes a pass over the games. The latest game comes first throughout."""

    games: list[LibraryGame]
    waiting: list[LibraryGame]  # The person's finished games that have no review yet.
    mistakes: dict[str, list[Mistake]]  # The person's, by the name of each game that has been reviewed.
    drills: Drills
    other_names: list[tuple[str, int]]  # In games where the person's side is not known, with their counts.


class Library:
    def __init__(self, folder: GamesFolder) -> None:
        self.folder, self.index = folder, GameIndex(folder)
        self.own_names, self.reviews = OwnNames(folder), Reviews(folder)
        self._lock, self._holdings = threading.Lock(), self._gather([])
        self._basis: object = None  # What the holdings were gathered from.

    def holdings(self) -> Holdings:
        with self._lock:
            entries = self.index.entries()
            basis = entries, self.own_names.names, self.reviews.changes
            if basis != self._basis:
                self._basis, self._holdings = basis, self._gather(entries)
            return self._holdings

    def game(self, name: str) -> LibraryGame:
        entry = self.index.entry(name)
        if entry.play is None:
            raise InputError("the game has no moves")
        return LibraryGame(entry, self.own_names.side_in(entry))

    def _gather(self, entries: list[Entry]) -> Holdings:
        games = [LibraryGame(entry, self.own_names.side_in(entry)) for entry in entries]
        waiting, mistakes = [], {}
        for game in games:
            if game.side is None or not game.entry.play or game.entry.can_resume:
                continue
            if digest := self.reviews.digest(game):
                mistakes[game.entry.name] = digest.mistakes
            else:
                waiting.append(game)
        other_names = self.own_names.other_names(game.entry for game in games if game.side is None)
        return Holdings(games, waiting, mistakes, drills_of(mistakes), other_names)
