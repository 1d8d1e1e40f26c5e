"""Engines by name, from Cute Chess's `engines.json`."""

import json
import re
from pathlib import Path
from typing import Any

import platformdirs

from plywood_base.errors import InputError, quoted
from plywood_base.terminal import warn
from plywood_base.text import whole_text
from tuning.match.engines.spec import MANAGED_OPTIONS, EngineSpec
from uci_engine.uci.parse import parse_setoption

FILE_NAME = "engines.json"
WORD = re.compile(r'"([^"]*)"|(\S+)')


def _find(registry: Path | None) -> Path | None:
    usual = (Path(FILE_NAME), platformdirs.user_config_path("cutechess", appauthor=False) / FILE_NAME)
    return registry or next((path for path in usual if path.is_file()), None)


def _entries(path: Path) -> dict[str, dict[str, Any]]:
    text = whole_text(path)
    try:
        return {
            str(entry["name"]).strip(): entry
            for entry in json.loads(text, parse_float=lambda number: number.removesuffix(".0"))
        }
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a list of Cute Chess's engines: {error}") from None


def is_listed(name: str, registry: Path | None) -> bool:
    path = _find(registry)
    return path is not None and name in _entries(path)


def _options(entry: dict[str, Any]) -> dict[str, str]:
    changed = (
        option for option in entry.get("options", []) if option.get("value") not in (None, option.get("default"))
    )
    options = {option["name"]: str(option["value"]) for option in changed}
    for line in entry.get("initStrings", []):
        if line.startswith("setoption"):
            options.update([parse_setoption(line)])
        elif line.strip() not in ("", "uci", "isready"):
            warn(f"engine {quoted(entry['name'])}: the init string {quoted(line)} is not sent")
    left_out = {*MANAGED_OPTIONS, "multipv"}  # In a GUI's list, that is set for analysis.
    return {name: value for name, value in options.items() if name.lower() not in left_out}


def engine_called(name: str, registry: Path | None) -> EngineSpec:
    path = _find(registry)
    if path is None:
        raise InputError(f"there is no {FILE_NAME} in which to find {quoted(name)}; give one with --engines-json")
    entries = _entries(path)
    if name not in entries:
        raise InputError(f"{path} has no engine {quoted(name)}, only {quoted(', '.join(entries), 300)}")
    entry = entries[name]
    if entry.get("protocol", "uci") != "uci":
        raise InputError(f"engine {quoted(name)} speaks {quoted(entry['protocol'])}, and only UCI is supported")
    try:
        folder, line = entry.get("workingDirectory") or None, entry["command"]
        is_path = EngineSpec(line, folder=folder).find_program()
        command, *arguments = [line] if is_path else map("".join, WORD.findall(line))
        return EngineSpec(command, tuple(arguments), name, folder, _options(entry), ponders=bool(entry.get("ponder")))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path}: the entry of {quoted(name)} cannot be read: {error!r}") from None
