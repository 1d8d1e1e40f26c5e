"""A whole tournament in a TOML file: the flags by name, and a table for each engine."""

import shlex
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from plywood_base.errors import InputError, quoted
from plywood_base.text import whole_text


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_plain, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _settings(table: Any) -> str:
    """An engine's table as it would be written on the command line."""
    if not isinstance(table, dict):
        return str(table)
    table = dict(table)
    options, arguments = table.pop("options", {}), table.pop("args", [])
    if not (isinstance(options, dict) and isinstance(arguments, list)):
        raise InputError("an engine's options must be a table, and its args a list")
    pairs = [*table.items(), *(("arg", word) for word in arguments), *((f"option.{k}", v) for k, v in options.items())]
    return " ".join(shlex.quote(f"{key}={_plain(value)}") for key, value in pairs)


def read_config(path: Path, flags: Collection[str]) -> dict[str, Any]:
    """Defaults for the command's parameters."""
    text = whole_text(path)
    try:
        tables = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    defaults: dict[str, Any] = {}
    for key, value in tables.items():
        name = "engines" if key == "engine" else key
        if name not in flags or name == "config":
            raise InputError(f"{path}: {quoted(key)} is no flag of match")
        if name in ("engines", "each"):
            defaults.setdefault(name, []).extend(map(_settings, value if isinstance(value, list) else [value]))
        else:
            defaults[name] = _plain(value)
    return defaults
