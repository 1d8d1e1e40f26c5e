"""Engines and time controls as the user writes them, in Cute Chess's notation."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from dataclasses import dataclass, field, replace
from pathlib import Path

from plywood_base.errors import InputError, quoted

PLYWOOD = "plywood"
TIME_CONTROL = re.compile(r"(?:(\d+)/)?(?:(\d+):)?(\d*\.?\d+)(?:\+(\d*\.?\d+))?")
KEYS = ("cmd", "arg", "name", "dir", "proto", "tc", "st", "movetime", "nodes", "depth")


@dataclass(frozen=True)
class Clock:
    """`seconds` for every `moves` moves, or for the game if that is 0."""

    seconds: float
    increment: float = 0
    moves: int = 0

    def __str__(self) -> str:
        moves, increment = (f"{self.moves}/" if self.moves else "", f"+{self.increment:g}" if self.increment else "")
        return f"{moves}{self.seconds:g}{increment}"


def parse_clock(text: str) -> Clock | None:
    if text == "inf":
        return None
    match = TIME_CONTROL.fullmatch(text.strip())
    seconds = 60 * int(match[2] or 0) + float(match[3]) if match else 0
    if not match or seconds <= 0:
        raise InputError(f"cannot read the time control {quoted(text)}; write it in seconds, as 3+0.03 or 40/60")
    return Clock(seconds, float(match[4] or 0), int(match[1] or 0))


@dataclass(frozen=True)
class Limits:
    clock: Clock | None = None
    movetime: float | None = None  # Seconds.
    nodes: int | None = None
    depth: int | None = None

    @property
    def is_timed(self) -> bool:
        return self.clock is not None or self.movetime is not None

    def __bool__(self) -> bool:
        return self != Limits()

    def __str__(self) -> str:
        parts = {"{}": self.clock, "{:g} s a move": self.movetime, "{} nodes": self.nodes, "depth {}": self.depth}
        return ", ".join(form.format(value) for form, value in parts.items() if value is not None)


@dataclass(frozen=True)
class EngineSpec:
    command: str
    arguments: tuple[str, ...] = ()
    name: str = ""
    folder: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    limits: Limits = Limits()

    @property
    def label(self) -> str:
        return self.name or Path(self.command).name

    def command_line(self) -> list[str]:
        """Resolved on the machine that plays. A bare `plywood` is the one that this program belongs to."""
        if self.folder and not Path(self.folder).is_dir():
            raise InputError(f"engine {quoted(self.label)}: no such folder {quoted(self.folder, 300)}")
        if self.command == PLYWOOD:
            return [sys.executable, "-P", "-m", "uci_engine", *self.arguments]
        command = str(Path(self.command).expanduser()) if self.command.startswith("~") else self.command
        path = os.pathsep.join([os.environ.get("PATH", ""), sysconfig.get_path("scripts")])
        found = (self.folder and shutil.which(Path(self.folder, command).absolute())) or shutil.which(
            command, path=path
        )
        found = found or shutil.which(Path(command).absolute())
        if not found:
            reason = "is not executable" if Path(self.folder or "", command).is_file() else "was not found"
            raise InputError(f"the program {quoted(self.command, 300)} {reason}")
        return [str(Path(found).absolute()), *self.arguments]

    def with_default_limits(self, limits: Limits) -> "EngineSpec":
        """An engine's own limits replace the command's."""
        return replace(self, limits=self.limits or limits)


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if os.name == "nt" else lexer.escape  # There, backslashes are in paths.
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"engine {quoted(text)}: {str(error).lower()}") from None


def _positive(key: str, text: str, kind: type[float]) -> float:
    try:
        if 0 < (number := kind(text)) < float("inf"):
            return number
    except ValueError:
        pass
    raise InputError(f"{key}= needs a positive number, not {quoted(text)}")


def parse_engine(text: str) -> EngineSpec:
    if not re.search(r"(^|\s)['\"]?cmd=", text) and (os.path.isfile(text) or "=" not in text):  # noqa: PTH113
        return EngineSpec(text) if text.strip() else parse_engine("cmd=")
    return engine_from_words(_split(text))


def engine_from_words(words: list[str]) -> EngineSpec:
    values: dict[str, str] = {}
    arguments, options = [], {}
    for index, word in enumerate(words):
        key, equals, value = word.partition("=")
        if not equals and index == 0:
            values["cmd"] = word
        elif equals and key.startswith("option."):
            options[key.removeprefix("option.")] = value
        elif equals and key == "arg":
            arguments.append(value)
        elif equals and key in KEYS:
            values[key] = value
        else:
            known = " ".join(f"{key}=" for key in (*KEYS, "option.NAME"))
            raise InputError(f"engine setting {quoted(word)} is none of {known}; quote values that have spaces")
    if not values.get("cmd"):
        raise InputError(f"engine {quoted(' '.join(words))} has no cmd=")
    if values.get("proto", "uci") != "uci":
        raise InputError("only proto=uci is supported")
    movetime = values.get("st") or values.get("movetime")
    limits = Limits(
        parse_clock(values["tc"]) if "tc" in values else None,
        _positive("st", movetime, float) if movetime else None,
        *(int(_positive(key, values[key], int)) if key in values else None for key in ("nodes", "depth")),
    )
    name = " ".join(values.get("name", "").split())
    return EngineSpec(values["cmd"], tuple(arguments), name, values.get("dir"), options, limits)
