"""Adding the games of a PGN file to the person's folder."""

import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from chess_core.notation import GameText
from chess_core.notation.pgn import all_games
from coach.play.folder import NO_STAMP, GamesFolder
from coach.play.library.index import Entry, GameIndex, entry_of
from coach.play.library.names import folded
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.text import numbered_lines

MOST_MEGABYTES, MOST_GAMES = 20, 10_000
MOST_BYTES = MOST_MEGABYTES * 1_000_000
TOO_LARGE = f"a file may have up to {MOST_MEGABYTES} MB and {MOST_GAMES:,} games. Export fewer games at a time"
NO_DATE, NO_TIME = "0000-00-00", "000000"


@dataclass(frozen=True)
class BadGame:
    number: int  # In its file, from 1.
    white: str | None
    black: str | None
    error: InputError


@dataclass
class ImportProgress:
    total: int
    added: int = 0
    known: int = 0
    bad: list[BadGame] = field(default_factory=list)
    error: OSError | None = None  # What stopped it.
    is_done: bool = False


class KnownGames:
    """Two games are the same if their players, date and moves are, unless they state different times."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._starts = defaultdict[tuple[str | None, ...], set[str]](set)
        for entry in entries:
            self.add(entry)

    def _starts_of(self, entry: Entry) -> set[str]:
        return self._starts[folded(entry.white), folded(entry.black), entry.date, entry.play]

    def add(self, entry: Entry) -> None:
        self._starts_of(entry).add(entry.start)

    def __contains__(self, entry: Entry) -> bool:
        return any(start == entry.start or "" in (start, entry.start) for start in self._starts_of(entry))


def _bounded(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A compressed file is as large as its text."""
    size = 0
    for number, line in lines:
        size += len(line)
        if size > MOST_BYTES:
            raise InputError(TOO_LARGE)
        yield number, line


def split_upload(content: bytes, name: str) -> list[GameText]:
    """`name` is what messages call the file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "upload")
        file.write_bytes(content)
        try:
            lines = list(_bounded(numbered_lines(file)))
        except InputError as error:
            raise InputError(str(error).replace(str(file), name)) from None
    texts = []
    for text in all_games(Path(name), lines):
        texts.append(text)
        if len(texts) > MOST_GAMES:
            raise InputError(TOO_LARGE)
    if not any(text.play for text in texts):
        raise InputError(f"{name} holds no game in PGN")
    return texts


def _as_written(text: GameText) -> str:
    tags, moves = text.as_written[: text.tag_lines], text.as_written[text.tag_lines :]
    return "\n".join([*tags, "", *moves]).strip() + "\n"


class Importer:
    """It adds one file at a time, on a thread of its own."""

    def __init__(self, folder: GamesFolder, index: GameIndex, on_done: Callable[[], None]) -> None:
        self._folder, self._index, self._on_done = folder, index, on_done
        self._lock = threading.Lock()
        self.progress: ImportProgress | None = None  # Of the latest file.

    @property
    def is_busy(self) -> bool:
        return self.progress is not None and not self.progress.is_done

    def start(self, content: bytes, name: str) -> None:
        with self._lock:
            if self.is_busy:
                raise InputError("the last file is still being added")
            texts = split_upload(content, name)
            self.progress = ImportProgress(len(texts))
            threading.Thread(target=self._add_all, args=[texts, self.progress], daemon=True).start()

    def _add_all(self, texts: list[GameText], progress: ImportProgress) -> None:
        try:
            known = KnownGames(self._index.entries())
            for number, text in enumerate(texts, 1):
                self._add(number, text, known, progress)
        except OSError as error:
            progress.error = error
        finally:
            progress.is_done = True
            self._on_done()

    def _add(self, number: int, text: GameText, known: KnownGames, progress: ImportProgress) -> None:
        try:
            entry = entry_of("", NO_STAMP, text)
            if entry.play is None:
                raise InputError("it has no moves")
        except InputError as error:
            progress.bad.append(BadGame(number, text.tags.get("White"), text.tags.get("Black"), error))
            return
        if entry in known:
            progress.known += 1
            return
        name = self._folder.free_name(f"{entry.date or NO_DATE}-{entry.start or NO_TIME}", number)
        write_atomically(self._folder.file_of(name), _as_written(text))
        self._index.add(replace(entry, name=name, stamp=self._folder.stamp_of(name)))
        known.add(entry)
        progress.added += 1
