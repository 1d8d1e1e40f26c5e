"""What the list of games needs of each file, kept so that a file is read only when it has changed."""

import re
import threading
from contextlib import suppress
from dataclasses import dataclass

import chess
import chess.pgn

from chess_core.notation import GameText
from coach.play.folder import GamesFolder, Stamp
from coach.play.game_pgn import UNFINISHED, pairing_of
from coach.review.judging.openings import opening_of
from plywood_base.errors import InputError
from plywood_base.stored import StoredFormat

INDEX_FILE = "index.json"
DATE = re.compile(r"([0-9]{4})[-./]([0-9]{2})[-./]([0-9]{2})")
TIME = re.compile(r"([0-9]{2}):([0-9]{2}):([0-9]{2})")


@dataclass(frozen=True)
class Entry:
    name: str
    stamp: Stamp
    error: str = ""  # Why the file cannot be read. Then it has none of the rest.
    white: str = ""
    black: str = ""
    white_rating: int | None = None
    black_rating: int | None = None
    result: str = UNFINISHED
    date: str = ""  # As 2026-03-14, if it is known.
    start: str = ""  # The time of day, as 093000, if it is known.
    opening: str = ""
    play: str | None = None  # A fingerprint of the moves, if there are any.
    is_against_plywood: bool = False

    @property
    def can_resume(self) -> bool:
        return self.is_against_plywood and self.result == UNFINISHED

    def player(self, side: chess.Color) -> str:
        return self.white if side == chess.WHITE else self.black

    def rating(self, side: chess.Color) -> int | None:
        return self.white_rating if side == chess.WHITE else self.black_rating


@dataclass(frozen=True)
class StoredIndex:
    entries: list[Entry]


INDEX = StoredFormat(StoredIndex, version=1)


def _first_of(tags: chess.pgn.Headers, names: list[str], form: re.Pattern[str]) -> tuple[str, ...]:
    found = (form.match(tags.get(name, "")) for name in names)
    return next((match.groups() for match in found if match), ())


def _rating(tag: str) -> int | None:
    return int(tag) if re.fullmatch(r"[1-9][0-9]{1,3}", tag) else None


def _opening(game: chess.pgn.Game) -> str:
    if tagged := game.headers.get("Opening", "").strip("? "):
        return tagged
    opening = opening_of(game)
    return opening.name if opening else ""


def entry_of(name: str, stamp: Stamp, text: GameText) -> Entry:
    game = text.parse()
    tags = game.headers
    return Entry(
        name,
        stamp,
        white=text.tags.get("White", "?"),
        black=text.tags.get("Black", "?"),
        white_rating=_rating(tags.get("WhiteElo", "")),
        black_rating=_rating(tags.get("BlackElo", "")),
        result=tags["Result"],
        date="-".join(_first_of(tags, ["Date", "UTCDate"], DATE)),
        start="".join(_first_of(tags, ["UTCTime", "StartTime", "Time"], TIME)),
        opening=_opening(game),
        play=text.play,
        is_against_plywood=pairing_of(tags) is not None,
    )


class GameIndex:
    def __init__(self, folder: GamesFolder) -> None:
        self._folder, self._file, self._lock = folder, folder.path / INDEX_FILE, threading.Lock()
        stored = INDEX.read_or_none(self._file)
        self._entries = {entry.name: entry for entry in stored.entries} if stored else {}
        self._is_saved = True

    def add(self, entry: Entry) -> None:
        """Of a file that has just been written, and need not be read again."""
        with self._lock:
            self._entries[entry.name], self._is_saved = entry, False

    def entries(self) -> list[Entry]:
        """As the folder is now, with the latest game first."""
        with self._lock:
            stamps = self._folder.stamps()
            if stamps != {name: entry.stamp for name, entry in self._entries.items()}:
                self._entries = {name: self._entry(name, stamp) for name, stamp in stamps.items()}
                self._is_saved = False
            if not self._is_saved:
                with suppress(OSError):  # The files hold it all, so a full disk only costs time.
                    INDEX.write(self._file, StoredIndex(list(self._entries.values())))
                    self._is_saved = True
            return sorted(self._entries.values(), key=_moment, reverse=True)

    def entry(self, name: str) -> Entry:
        """Raises if there is no such game, or it cannot be read."""
        found = next((entry for entry in self.entries() if entry.name == name), None)
        if found is None or found.error:
            raise InputError(found.error if found else "there is no such game")
        return found

    def _entry(self, name: str, stamp: Stamp) -> Entry:
        known = self._entries.get(name)
        if known and known.stamp == stamp:
            return known
        try:
            return entry_of(name, stamp, self._folder.text_of(name))
        except InputError as error:
            return Entry(name, stamp, error=str(error))


def _moment(entry: Entry) -> list[int]:
    return [int(number) for number in entry.name.split("-")]
