"""Which names in a game's tags are the person's."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import chess

from coach.play.folder import GamesFolder
from coach.play.game_pgn import PERSON
from coach.play.library.index import Entry
from plywood_base.errors import InputError
from plywood_base.stored import StoredFormat

PLAYER_FILE = "player.json"
UNKNOWN_NAMES = ("", "?")


@dataclass(frozen=True)
class StoredNames:
    names: list[str]


NAMES = StoredFormat(StoredNames, version=1)


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


class OwnNames:
    def __init__(self, folder: GamesFolder) -> None:
        self._file = folder.path / PLAYER_FILE
        stored = NAMES.read(self._file)
        self._take(stored.names if stored else [])

    def _take(self, names: list[str]) -> None:
        self.names, self._folded = names, {folded(name) for name in (*names, PERSON)}

    def _store(self, names: list[str]) -> None:
        NAMES.write(self._file, StoredNames(names))
        self._take(names)

    def add_name(self, name: str) -> None:
        if folded(name) in UNKNOWN_NAMES:
            raise InputError("give the name that you play under")
        if folded(name) not in self._folded:
            self._store([*self.names, name.strip()])

    def remove_name(self, name: str) -> None:
        self._store([own for own in self.names if own != name])

    def side_in(self, entry: Entry) -> chess.Color | None:
        """None unless just one of the two players is the person."""
        sides = [side for side in chess.COLORS if folded(entry.player(side)) in self._folded]
        return sides[0] if len(sides) == 1 else None

    def other_names(self, entries: Iterable[Entry]) -> list[tuple[str, int]]:
        """Those in these games that are not the person's, with their numbers of games. The commonest comes first."""
        names = [name for entry in entries for name in (entry.white, entry.black)]
        spellings = {folded(name): name for name in reversed(names)}
        counts = Counter(key for key in map(folded, names) if key not in self._folded and key not in UNKNOWN_NAMES)
        return [(spellings[key], count) for key, count in counts.most_common()]
