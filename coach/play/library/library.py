"""The person's games, with the side that they had and what the reviews found."""

from coach.play.folder import GamesFolder
from coach.play.library.index import GameIndex
from coach.play.library.names import OwnNames
from coach.play.library.reviews import LibraryGame, Reviews
from coach.review.output.mistakes import Mistake
from plywood_base.errors import InputError


class Library:
    def __init__(self, folder: GamesFolder) -> None:
        self.folder, self.index = folder, GameIndex(folder)
        self.own_names, self.reviews = OwnNames(folder), Reviews(folder)

    def games(self) -> list[LibraryGame]:
        """The latest first."""
        return [LibraryGame(entry, self.own_names.side_in(entry)) for entry in self.index.entries()]

    def game(self, name: str) -> LibraryGame:
        entry = self.index.entry(name)
        if entry.play is None:
            raise InputError("the game has no moves")
        return LibraryGame(entry, self.own_names.side_in(entry))

    def mistakes(self) -> dict[str, list[Mistake]]:
        """The person's, by the name of each game that has been reviewed. The latest game comes first."""
        digests = {game.entry.name: self.reviews.digest(game) for game in own_finished(self.games())}
        return {name: digest.mistakes for name, digest in digests.items() if digest}


def own_finished(games: list[LibraryGame]) -> list[LibraryGame]:
    """Those that are reviewed unasked."""
    return [game for game in games if game.side is not None and game.entry.play and not game.entry.can_resume]
