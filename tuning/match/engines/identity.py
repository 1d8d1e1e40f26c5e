"""A hash that changes when an engine is rebuilt."""

import os
import re
from pathlib import Path

from plywood_base.fingerprints import file_fingerprint, unordered_fingerprint
from plywood_base.jit.build import SOURCE_ROOT
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from uci_engine.copies import PROJECT_FILE, read_sources

WRITTEN_BY_ENGINE = re.compile(r"\b[Ll]og|Log")
# From a launcher's folder: a clone's bin, a clone's .venv, and any environment.
SOURCE_PLACES = ("..", "../..", "../[Ll]ib/site-packages", "../lib/python*/site-packages")


def _plywood_behind(program: Path) -> Path | None:
    """A launcher stays the same when the sources change."""
    places = (place for pattern in SOURCE_PLACES for place in program.parent.glob(f"{pattern}/uci_engine"))
    return next((place.parent for place in places), None) if program.stem == PLYWOOD else None


def build_hash(spec: EngineSpec) -> str:
    """Of the program, or Plywood's sources, and of the files that its arguments and options name."""
    program = Path(spec.command_line()[0]).resolve()
    root = SOURCE_ROOT if spec.command == PLYWOOD else _plywood_behind(program)
    parts: list[object]
    if root:
        parts = [source for source in read_sources(root).items() if source[0] != PROJECT_FILE]
    else:
        parts = [file_fingerprint(program)]
    values = [*spec.arguments, *(value for name, value in spec.options.items() if not WRITTEN_BY_ENGINE.search(name))]
    paths = (Path(spec.folder or "", os.path.expanduser(value)) for value in values)  # noqa: PTH111
    files = [(at, file_fingerprint(path)) for at, path in enumerate(paths) if os.path.isfile(path)]  # noqa: PTH113
    return unordered_fingerprint(parts + files)
