"""Files that grow by whole records, so that a crash loses at most the last."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plywood_base.errors import InputError


def append_durably(path: Path, content: str | bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; the same command resumes the run", str(path)) from error


class Journal:
    """Records appended as JSON lines. A line that a crash cut short never happened."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def replay(self) -> Iterator[dict[str, Any]]:
        if not self._path.exists():
            return
        with self._path.open("r+b") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    file.truncate(file.tell() - len(line))
                    return
                try:
                    yield json.loads(line)
                except ValueError:
                    raise InputError(
                        f"{self._path}:{number}: the record is damaged; remove that line to go on"
                    ) from None

    def append(self, record: dict[str, Any]) -> None:
        append_durably(self._path, json.dumps(record) + "\n")
