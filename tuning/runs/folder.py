"""The output folder of a long run, which the same command can resume after any interruption."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from plywood_base.errors import InputError, quoted
from plywood_base.files import drafts_in, write_atomically
from tuning.runs.settings import agrees, as_stored

FORMAT_VERSION = 1
SETTINGS_FILE = "run.json"
LOCK_FILE = ".lock"


def write_json(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps({"version": FORMAT_VERSION, **content}, indent=2, ensure_ascii=False, allow_nan=False)
    write_atomically(path, text + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged: it is not a JSON object") from None
    if content.get("version") != FORMAT_VERSION:
        raise InputError(f"{path} has version {content.get('version')}; this Plywood reads version {FORMAT_VERSION}")
    return content


def stored_settings(folder: Path) -> dict[str, Any]:
    """Those of the run that the folder holds, if any."""
    return dict(read_json(folder / SETTINGS_FILE).get("settings", {})) if (folder / SETTINGS_FILE).is_file() else {}


class RunFolder:
    """Locks the folder, and ties it to one command with one set of settings."""

    def __init__(
        self, path: Path, command: str, settings: dict[str, Any], outputs: Iterable[str], extensible: str | None = None
    ) -> None:
        """The setting `extensible` may be higher than it was. `extend` then records that."""
        self.path, self._extensible = path, extensible
        self._command, self._settings = command, settings
        self._outputs = outputs
        self._lock = FileLock(path / LOCK_FILE)

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; --out takes a folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(f"another run is using {self.path}") from None
        try:
            self._claim()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def extend(self, grown: dict[str, Any] | None = None) -> None:
        """Call this once nothing more can refuse the run. `grown` settings replace those that were checked."""
        stored = stored_settings(self.path)
        if grown:
            self._store(grown)
        elif self._extensible and stored[self._extensible] != self._settings[self._extensible]:
            self._store(stored | {self._extensible: self._settings[self._extensible]})

    def _store(self, settings: dict[str, Any]) -> None:
        write_json(self / SETTINGS_FILE, {"command": self._command, "settings": as_stored(settings)})

    def _claim(self) -> None:
        if (self / SETTINGS_FILE).exists():
            self._check_same_run()
            for draft in drafts_in(self.path):
                draft.unlink()
            return
        for path in (path for pattern in self._outputs for path in self.path.glob(pattern)):
            raise InputError(f"{path} would be overwritten; choose another --out")
        self._store(self._settings)

    def _check_same_run(self) -> None:
        run = read_json(self / SETTINGS_FILE)
        stored = {"command": run.get("command"), **run.get("settings", {})}
        for name, wanted in {"command": self._command, **self._settings}.items():
            is_extended = name == self._extensible and 0 < (stored.get(name) or 0) < wanted
            if not (is_extended or agrees(stored, name, wanted)):
                raise InputError(
                    f"{self.path} holds a different run: its {name} is {quoted(stored.get(name), 200)}, "
                    f"not {quoted(as_stored(wanted), 200)}. Repeat that command, or choose another --out"
                )
