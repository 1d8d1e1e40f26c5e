"""What the list of games needs of each file, kept so that a file is read only when it has changed."""

import re
import threading
import time
from collections.abc import Iterable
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
SETTLING_NANOSECONDS = 2 * 10**9  # Two changes so close may get one time, so a second scan follows.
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
    """The folder is gone through only after a file has come or gone, so a long list is as quick as a short one."""

    def __init__(self, folder: GamesFolder) -> None:
        self._folder, self._file, self._lock = folder, folder.path / INDEX_FILE, threading.Lock()
        stored = INDEX.read_or_none(self._file)
        self._listed = _latest_first(stored.entries) if stored else []
        self._entries = {entry.name: entry for entry in self._listed}
        self._scanned: tuple[int, bool] | None = None  # The folder's time at the last scan, and whether it had settled.

    def add(self, entry: Entry) -> None:
        """Of a file that has just been written, and need not be read again."""
        with self._lock:
            self._entries[entry.name], self._scanned = entry, None

    def entries(self) -> list[Entry]:
        """The latest game first. It is the same list for as long as no game changes."""
        with self._lock:
            changed = self._folder.path.stat().st_mtime_ns
            state = changed, abs(time.time_ns() - changed) > SETTLING_NANOSECONDS
            if state != self._scanned:
                self._scan()
                self._scanned = state
            return self._listed

    def recheck(self, entries: Iterable[Entry]) -> None:
        """Notices if any of these files was edited in place, which the folder's time does not show."""
        if any(self._folder.stamp_of(entry.name) != entry.stamp for entry in entries):
            with self._lock:
                self._scanned = None

    def entry(self, name: str) -> Entry:
        """Raises if there is no such game, or it cannot be read."""
        if known := self._entries.get(name):
            self.recheck([known])
        entry = self._entry(name, self._folder.stamp_of(name))
        if entry.error:
            raise InputError(entry.error)
        return entry

    def _scan(self) -> None:
        self._entries = {name: self._entry(name, stamp) for name, stamp in self._folder.stamps().items()}
        if self._entries != {entry.name: entry for entry in self._listed}:
            self._listed = _latest_first(self._entries.values())
            with suppress(OSError):  # The files hold it all, so a full disk only costs time.
                INDEX.write(self._file, StoredIndex(self._listed))

    def _entry(self, name: str, stamp: Stamp) -> Entry:
        known = self._entries.get(name)
        if known and known.stamp == stamp:
            return known
        try:
            return entry_of(name, stamp, self._folder.text_of(name))
        except (InputError, OSError) as error:
            return Entry(name, stamp, error=str(error))


def _latest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: [int(number) for number in entry.name.split("-")], reverse=True)
