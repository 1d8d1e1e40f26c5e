"""A dataclass in a JSON file that carries the version of its format."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from plywood_base.errors import InputError
from plywood_base.files import write_atomically

T = TypeVar("T")
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]


class StoredFormat(Generic[T]):
    def __init__(self, kind: type[T], version: int, upgrades: Mapping[int, Upgrade] | None = None) -> None:
        """`upgrades` turn the content of an earlier version into that of this one."""
        self._adapter, self._version, self._upgrades = TypeAdapter(kind), version, upgrades or {}

    def read(self, path: Path) -> T | None:
        """None if there is no such file."""
        if not path.exists():
            return None
        try:
            content = json.loads(path.read_bytes())
            if content["version"] != self._version:
                content = self._upgrades[content["version"]](content)
            return self._adapter.validate_python(content)
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged, or of a later version") from None

    def read_or_none(self, path: Path) -> T | None:
        """For what can be worked out again."""
        try:
            return self.read(path)
        except (InputError, OSError):
            return None

    def write(self, path: Path, value: T) -> None:
        content = {"version": self._version, **self._adapter.dump_python(value, mode="json")}
        write_atomically(path, json.dumps(content))
