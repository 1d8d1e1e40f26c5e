"""The output folder of a long run, which the same command can resume after any interruption."""

import hashlib
import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from eval.weight_file import FORMER_DEFAULTS, Weights, load_weights, weight_slots
from plywood_base.errors import InputError, quoted
from plywood_base.files import write_atomically

FORMAT_VERSION = 1
SETTINGS_FILE = "run.json"
LOCK_FILE = ".lock"


def fingerprint(content: Iterable[object]) -> str:
    """Stands for a large input in a run's settings."""
    digest = hashlib.sha256()
    for part in content:
        digest.update(part if isinstance(part, bytes) else f"{part}\n".encode())
    return digest.hexdigest()[:16]


def file_fingerprint(path: Path) -> str:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device, and this command reads its input twice; save it to a file")
    with path.open("rb") as file:
        return fingerprint(iter(lambda: file.read(1 << 20), b""))


def weights_fingerprint(weights: Weights) -> str:
    """By name and without zeros, so that it stays the same when a later release adds terms."""
    named = {name: weights.values[slot] for name, slot in weight_slots().items() if weights.values[slot]}
    return fingerprint([*sorted((named | weights.search).items()), *chain(*sorted(weights.pairs.items()))])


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


def weights_to_resume(name: str, folder: Path) -> str:
    """In a folder that an earlier release began, `default` still means that release's."""
    settings = stored_settings(folder) if name.lower() == "default" else {}
    stored = settings.get("start") or settings.get("weights")
    return next((old for old in FORMER_DEFAULTS if stored and stored == weights_fingerprint(load_weights(old))), name)


class RunFolder:
    """Locks the folder, and ties it to one command with one set of settings."""

    def __init__(
        self, path: Path, command: str, settings: dict[str, Any], outputs: Iterable[str], extensible: str | None = None
    ) -> None:
        """The setting `extensible` may be higher than it was."""
        self.path, self._extensible = path, extensible
        self._run = json.loads(json.dumps({"command": command, "settings": settings}))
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

    def _claim(self) -> None:
        if not (self / SETTINGS_FILE).exists():
            for path in (path for pattern in self._outputs for path in self.path.glob(pattern)):
                raise InputError(f"{path} would be overwritten; choose another --out")
            write_json(self / SETTINGS_FILE, self._run)
            return
        old = read_json(self / SETTINGS_FILE)
        was = {"command": old.get("command"), **old.get("settings", {})}
        for name, value in {"command": self._run["command"], **self._run["settings"]}.items():
            is_extended = name == self._extensible and 0 < (was.get(name) or 0) < value
            if was.get(name) != value and not is_extended:
                raise InputError(
                    f"{self.path} holds a different run: its {name} is {quoted(was.get(name), 200)}, "
                    f"not {quoted(value, 200)}. Repeat that command, or choose another --out"
                )
        if self._extensible and was[self._extensible] != self._run["settings"][self._extensible]:
            write_json(self / SETTINGS_FILE, self._run)
        for draft in self.path.glob(".*.tmp"):
            draft.unlink()
