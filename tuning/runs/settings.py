"""A run's settings, and whether those that a folder has stored describe the same run."""

import json
from dataclasses import dataclass
from typing import Any

UNKNOWN = object()  # As an absence: older folders did not keep the setting, so any value may go on from them.


@dataclass(frozen=True)
class Added:
    """A setting that older folders lack, with what its absence meant. Any other that is absent was None."""

    value: Any
    absence: Any


@dataclass(frozen=True)
class Unchecked:
    """A setting that is kept for people to read. Any value may go on from any other."""

    value: Any


def as_stored(settings: Any) -> Any:
    return json.loads(json.dumps(settings, default=lambda added: added.value))


def agrees(stored: dict[str, Any], name: str, wanted: Any) -> bool:
    """Whether the setting of this name was `wanted`, which may hold settings of its own."""
    if isinstance(wanted, Unchecked):
        return True
    was = stored.get(name)
    if isinstance(wanted, Added):
        was, wanted = stored.get(name, wanted.absence), wanted.value
    if isinstance(was, dict) and isinstance(wanted, dict):
        return was.keys() <= wanted.keys() and all(agrees(was, key, value) for key, value in wanted.items())
    return was is UNKNOWN or bool(was == as_stored(wanted))
