"""Frozen copies of Plywood's engine in a cache folder, for matches between versions and for OpenBench.

This uses the standard library alone, as `make` runs it before anything is installed:
python -m tuning.copies CACHE EXE [WEIGHTS]
"""

import importlib.metadata
import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.fingerprints import unordered_fingerprint

ENGINE_PACKAGES = ("plywood_base", "chess_core", "eval", "uci_engine", "coach", "plywood_app")
PROJECT_FILE, DEFAULT_WEIGHTS = "pyproject.toml", "eval/weights/default.toml"
STARTER = b"from uci_engine.__main__ import main\n\nmain()\n"
LAUNCH = b"import sys\n\nfrom tuning.copies import launch\n\nlaunch(sys.argv[0])\n"
RELEASED = re.compile(r"|classic|release\d+")  # The bases that a copy has too, and that do not build on the default.
COPIES_FOLDER, USED_FILE = "copies", ".last-used"
COPIES_KEPT, IDLE_SECONDS = 20, 24 * 3600

Sources = dict[str, bytes]


def _is_source(name: Path) -> bool:
    """Anything but what Python and editors leave behind."""
    return not any(part.startswith((".", "#")) or part.endswith("~") or part == "__pycache__" for part in name.parts)


def read_sources(root: Path) -> Sources:
    paths = [path for package in ENGINE_PACKAGES for path in (root / package).rglob("*")] + [root / PROJECT_FILE]
    names = (path.relative_to(root) for path in paths if path.is_file())
    return {name.as_posix(): (root / name).read_bytes() for name in names if _is_source(name)}


def write_sources(sources: Sources, folder: Path) -> None:
    for name, content in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _make_once(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder appears whole or not at all."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fill(Path(scratch, "draft"))
            with suppress(OSError):  # Another process was quicker.
                Path(scratch, "draft").rename(folder)
    return folder


def _run(*command: object) -> None:
    words = list(map(str, command))
    if subprocess.run(words, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        raise InputError(f"set-up failed at: {shlex.join(words)}")


def _are_installed(requirements: list[str]) -> bool:
    def comparable(lines: Iterable[str]) -> set[frozenset[str]]:
        return {frozenset(re.findall(r"[<>=!~]*[\w.*-]+", line)) for line in lines}

    try:
        return comparable(requirements) <= comparable(importlib.metadata.requires("plywood-chess") or [])
    except importlib.metadata.PackageNotFoundError:
        return False


def _python_with(requirements: list[str], cache: Path) -> str:
    if _are_installed(requirements):
        return sys.executable
    python = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def fill(folder: Path) -> None:
        print("Installing that version's dependencies. This happens once.", file=sys.stderr)
        _run(sys.executable, "-m", "venv", folder)
        _run(folder / python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)

    return str(_make_once(cache / "environments" / unordered_fingerprint([sys.version, *requirements]), fill) / python)


def mark_used(copy: Path) -> None:
    """And delete the copies that have long been idle. Those without a mark may serve a launcher of version 3.0.0."""
    if (copy / USED_FILE).exists():
        (copy / USED_FILE).touch()
    with suppress(OSError):
        marks = sorted(copy.parent.glob(f"*/{USED_FILE}"), key=lambda mark: mark.stat().st_mtime, reverse=True)
        for mark in marks[COPIES_KEPT:]:
            if time.time() - mark.stat().st_mtime > IDLE_SECONDS:
                with tempfile.TemporaryDirectory(dir=copy.parent, ignore_cleanup_errors=True) as scratch:
                    mark.parent.rename(Path(scratch, "old"))  # So that it goes whole or not at all.


def unpack(sources: Sources, cache: Path) -> list[str]:
    """Set the engine up, unless that has been done. Returns the command that runs it."""
    fill = partial(write_sources, sources | {"__main__.py": STARTER, USED_FILE: b""})
    cache = cache.absolute()
    requirements = tomllib.loads(sources[PROJECT_FILE].decode())["project"]["dependencies"]
    copy = _make_once(cache / COPIES_FOLDER / unordered_fingerprint(sources.items()), fill)
    mark_used(copy)
    return [_python_with(requirements, cache), str(copy)]


def install(sources: Sources, cache: Path) -> list[str]:
    """Unpack it and compile it."""
    command = unpack(sources, cache)
    if subprocess.run([*command, "warmup"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode:
        raise InputError(f"the copy of Plywood in {command[1]} does not start")
    return command


def launch(archive: str) -> None:
    """What a launcher runs. It holds the whole engine, so it outlives the cache."""
    with zipfile.ZipFile(archive) as packed:
        names = (name for name in packed.namelist() if name.split("/")[0] in (*ENGINE_PACKAGES, PROJECT_FILE))
        sources = {name: packed.read(name) for name in names}
    command = unpack(sources, Path(os.environ["PLYWOOD_CACHE"]))
    os.execv(command[0], [*command, *sys.argv[1:]])


def write_launcher(cache: str, launcher: str, weights: str = "") -> None:
    os.environ["PLYWOOD_CACHE"] = cache = str(Path(cache).absolute())
    sources = read_sources(Path.cwd())
    if weights:
        sources[DEFAULT_WEIGHTS] = Path(weights).read_bytes()
        if not RELEASED.fullmatch(str(tomllib.loads(sources[DEFAULT_WEIGHTS].decode("utf-8-sig")).get("base", ""))):
            raise InputError(f"{weights} builds on other weights, so it cannot become the default: set it as EvalFile")
    install(sources, Path(cache))
    script = f'#!/bin/sh\nPLYWOOD_CACHE={shlex.quote(cache)} exec {shlex.quote(sys.executable)} "$0" "$@"\n'
    content = io.BytesIO(script.encode())
    own = {"__main__.py": LAUNCH, "tuning/__init__.py": b"", "tuning/copies.py": Path(__file__).read_bytes()}
    with zipfile.ZipFile(content, "a") as archive:
        for name, source in (sources | own).items():
            archive.writestr(name, source)
    write_atomically(Path(launcher), content.getvalue())
    Path(launcher).chmod(0o755)


if __name__ == "__main__":
    try:
        write_launcher(*sys.argv[1:])
    except (InputError, OSError) as error:
        sys.exit(str(error))
