"""The user's own PGN file, to which each game is appended once, however the run is interrupted."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from plywood_base.files import atomic_file, is_special, write_atomically
from plywood_base.journal import Journal, append_durably
from tuning.match.game.record import GameRecord, wrapped

APPENDED_FILE = "appended.jsonl"


class PgnFile(NamedTuple):
    path: Path
    starts_empty: bool = False


def _text(game: GameRecord) -> str:
    return wrapped(game.styled_pgn or game.pgn)


class PgnOut:
    """A journal notes each game, and the file's size, before it is appended. So only the last can be in doubt."""

    def __init__(self, target: PgnFile, folder: Path) -> None:
        self._journal, self._closer = Journal(folder / APPENDED_FILE), ExitStack()
        # A pipe stays open: its reader would take each closing for the end.
        self._stream = self._closer.enter_context(atomic_file(target.path)) if is_special(target.path) else None
        self._path = target.path.absolute() if self._stream else target.path.resolve()
        notes = [note for note in self._journal.replay() if note["file"] == str(self._path)]
        self._noted = {note["number"] for note in notes}
        self._last = notes[-1] if notes and not self._stream else None
        if target.starts_empty and not (notes or self._stream):
            write_atomically(self._path, "")

    def add(self, game: GameRecord) -> None:
        if game.number not in self._noted:
            size = self._path.stat().st_size if self._path.exists() else 0
            self._journal.append({"file": str(self._path), "number": game.number, "size": size})
            self._noted.add(game.number)
            self._append(_text(game), size)
        elif self._last and game.number == self._last["number"]:
            self._finish(game, self._last["size"])

    def close(self) -> None:
        self._closer.close()

    def _append(self, text: str, size: int) -> None:
        if self._stream:
            self._stream.write(text.encode())
            self._stream.flush()
        else:
            append_durably(self._path, self._gap(size) + text)

    def _read(self, start: int, count: int) -> bytes:
        with self._path.open("a+b") as file:
            file.seek(max(start, 0))
            return file.read(count)

    def _gap(self, size: int) -> str:
        """What the file's last game lacks of the blank line after it."""
        ending = self._read(size - len("\r\n\r\n"), min(size, len("\r\n\r\n"))).replace(b"\r", b"")
        return "" if not size or ending.endswith(b"\n\n") else "\n\n"

    def _finish(self, game: GameRecord, size: int) -> None:
        whole = (self._gap(size) + _text(game)).encode()
        found = self._read(size, len(whole))
        was_cut_short = found != whole and whole.startswith(found) and self._path.stat().st_size >= size
        if was_cut_short:
            append_durably(self._path, whole[len(found) :])
