"""Engines as the user writes them, in Cute Chess's notation."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plywood_base.encoding import printable
from plywood_base.errors import InputError, quoted
from tuning.match.engines.cute_chess import engine_called, is_listed
from tuning.match.engines.limits import Limits, parse_clock
from tuning.match.engines.projects import engine_at
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.engines.words import split_words

SOURCES = ("cmd", "rev", "conf")
LIMITS = ("tc", "st", "movetime", "nodes", "depth")
KEYS = (*SOURCES, "arg", "name", "dir", "proto", "ponder", "restart", "timemargin", "build", "run", *LIMITS)
HAS_SOURCE = re.compile(rf"(^|\s)['\"]?({'|'.join(SOURCES)})=")


def is_setting(text: str) -> bool:
    """Whether the text sets an engine up, and names none."""
    key, equals, _ = text.lstrip("'\"").partition("=")
    return bool(equals) and (key in KEYS or key.startswith("option.")) and not HAS_SOURCE.search(text)


def shared_settings(texts: Sequence[str]) -> list[str]:
    """Each text is several settings, or one whose quotes the shell has taken."""
    groups = ((text, split_words(text)) for text in texts)
    return [word for text, words in groups for word in (words if all("=" in word for word in words) else [text])]


def options_in(words: Sequence[str]) -> dict[str, str]:
    parts = (word.partition("=") for word in words)
    return {key.removeprefix("option."): value for key, equals, value in parts if equals and key.startswith("option.")}


def parse_engine(text: str, each: Sequence[str] = (), registry: Path | None = None) -> EngineSpec:
    """The engine's own settings come before those for `each`. `registry` is Cute Chess's engines.json."""
    is_bare = not HAS_SOURCE.search(text) and (os.path.isfile(text) or "=" not in text)  # noqa: PTH113
    if not is_bare or not text.strip():
        return engine_from_words(split_words(text), each, registry)
    is_program = text == PLYWOOD or EngineSpec(text).find_program()
    is_name = (registry or not is_program) and is_listed(text, registry)
    return engine_from_words([f"{'conf' if is_name else 'cmd'}={text}"], each, registry)


def _positive(key: str, text: str, kind: type[float]) -> float:
    try:
        if 0 < (number := kind(text)) < math.inf:
            return number
    except ValueError:
        pass
    raise InputError(f"{key}= needs a positive number, not {quoted(text)}")


def _margin(milliseconds: str) -> float:
    if not milliseconds.isdecimal():
        raise InputError(f"timemargin= needs a whole number of milliseconds, not {quoted(milliseconds)}")
    return int(milliseconds) / 1000


def _limits(values: dict[str, str]) -> Limits:
    movetime = values.get("st") or values.get("movetime")
    return Limits(
        parse_clock(values["tc"]) if "tc" in values else None,
        _positive("st", movetime.removesuffix("s"), float) if movetime else None,
        *(int(_positive(key, values[key], int)) if key in values else None for key in ("nodes", "depth")),
    )


def _source(values: dict[str, str], words: Sequence[str], registry: Path | None) -> EngineSpec:
    given = [key for key in SOURCES if values.get(key)]
    if len(given) != 1:
        fault = "more than one of cmd=, rev= and conf=" if given else "no cmd="
        raise InputError(f"engine {quoted(' '.join(words))} has {fault}")
    if given == ["rev"]:
        return engine_at(values["rev"], values.get("build"), values.get("run"))
    return engine_called(values["conf"], registry) if given == ["conf"] else EngineSpec(values["cmd"])


def engine_from_words(words: Sequence[str], each: Sequence[str] = (), registry: Path | None = None) -> EngineSpec:
    own = [word if at or "=" in word else f"cmd={word}" for at, word in enumerate(words)]
    if any(word.partition("=")[0] in LIMITS for word in own):
        each = [word for word in each if word.partition("=")[0] not in LIMITS]
    values: dict[str, str] = {}
    arguments, options = [], options_in([*each, *own])
    for word in (*each, *own):
        key, equals, value = word.partition("=")
        if equals and key.startswith("option."):
            continue
        if equals and key == "arg":
            arguments.append(value)
        elif equals and key in KEYS:
            values[key] = value
        else:
            known = " ".join(f"{key}=" for key in (*KEYS, "option.NAME"))
            raise InputError(f"engine setting {quoted(word)} is none of {known}; quote values that have spaces")
    if values.get("proto", "uci") != "uci":
        raise InputError("only proto=uci is supported")
    if values.get("ponder", "true").lower() not in ("true", "false"):
        raise InputError(f"ponder= must be true or false, not {quoted(values['ponder'])}")
    if values.get("restart", "off") not in ("on", "off", "auto"):
        raise InputError(f"restart= must be on, off or auto, not {quoted(values['restart'])}")
    spec = _source(values, own, registry)
    return replace(
        spec,
        arguments=(*spec.arguments, *arguments),
        name=printable(" ".join(values.get("name", spec.name).split())),
        folder=values.get("dir", spec.folder),
        options=spec.options | options,
        limits=_limits(values),
        ponders=values.get("ponder", str(spec.ponders)).lower() == "true",
        restarts=values.get("restart") == "on",
        margin=_margin(values["timemargin"]) if "timemargin" in values else None,
    )
