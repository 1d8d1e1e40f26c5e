"""A hash that changes when an engine is rebuilt."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import chess
import chess.engine

from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.fingerprints import file_fingerprint, unordered_fingerprint
from plywood_base.jit.build import SOURCE_ROOT
from tuning.copies import PROJECT_FILE, read_sources
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.player import STOP_SECONDS
from tuning.match.engines.pool import EnginePool, with_engine_pool
from tuning.match.engines.spec import PLYWOOD, EngineSpec

TRIAL_SECONDS = 0.1
PLAIN_VALUE = re.compile(r"[-+\d.]*|true|false", re.IGNORECASE)
LOG_OPTION = re.compile(r"\b[Ll]og|Log")
# From a launcher's folder: a clone's bin, a clone's .venv, and any environment.
SOURCE_PLACES = ("..", "../..", "../[Ll]ib/site-packages", "../lib/python*/site-packages")


def _plywood_behind(program: Path) -> Path | None:
    """A launcher stays the same when the sources change."""
    places = (place for pattern in SOURCE_PLACES for place in program.parent.glob(f"{pattern}/uci_engine"))
    return next((place.parent for place in places), None) if program.stem == PLYWOOD else None


def _path_of(spec: EngineSpec, value: str) -> Path:
    return Path(spec.folder or "", os.path.expanduser(value))  # noqa: PTH111


def _stamp(path: Path) -> tuple[int, int] | None:
    """Unlike `Path`, `os.path` takes any text."""
    return (path.stat().st_mtime_ns, path.stat().st_size) if os.path.isfile(path) else None  # noqa: PTH113


async def _exercise(pool: EnginePool, spec: EngineSpec) -> None:
    with suppress(EngineFaultError):  # The games will show that.
        player = await pool.ready(spec, False)
        await player.move(chess.Board(), chess.engine.Limit(time=TRIAL_SECONDS, depth=1), STOP_SECONDS)
        await player.new_game(spec, False)
        await pool.dismiss(player)


def written_options(spec: EngineSpec) -> list[str]:
    """Those that name a file which the engine itself writes, such as its experience. One move finds that out."""
    paths = {name: _path_of(spec, value) for name, value in spec.options.items() if not PLAIN_VALUE.fullmatch(value)}
    if not paths or spec.command == PLYWOOD:
        return []
    before = {name: _stamp(path) for name, path in paths.items()}
    with_engine_pool(lambda pool: _exercise(pool, replace(spec, name=f"{spec.label} on trial")))
    return [name for name, path in paths.items() if _stamp(path) != before[name]]


def _bases_of(path: Path) -> Sequence[Path]:
    """The files that a weights file of Plywood's builds on."""
    with suppress(InputError):
        return load_weights(path).files[1:] if _stamp(path) else ()
    return ()


def build_hash(spec: EngineSpec, written: Collection[str] = ()) -> str:
    """Of the program, or Plywood's sources, and of the files that its arguments and options name."""
    program = Path(spec.command_line()[0]).resolve()
    root = SOURCE_ROOT if spec.command == PLYWOOD else _plywood_behind(program)
    parts: list[object]
    if root:
        parts = [source for source in read_sources(root).items() if source[0] != PROJECT_FILE]
    else:
        parts = [file_fingerprint(program)]
    read = [value for name, value in spec.options.items() if name not in written and not LOG_OPTION.search(name)]
    paths = [_path_of(spec, value) for value in (*spec.arguments, *read)]
    paths += [base for path in paths for base in _bases_of(path)]
    return unordered_fingerprint(
        parts + [(at, file_fingerprint(path)) for at, path in enumerate(paths) if _stamp(path)]
    )
