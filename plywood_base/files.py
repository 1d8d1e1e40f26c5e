"""Writing files so that a crash leaves the old one whole, and no input is lost."""

import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plywood_base.errors import InputError, quoted

DRAFT_NAME = re.compile(r"\..+\.\d+\.plywood-draft")
REPLACE_TRIES, REPLACE_PAUSE = 5, 0.02


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that another program has open, but mostly lets it be written over."""
    if os.name != "nt":
        draft.replace(path)
        return
    for _ in range(REPLACE_TRIES):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(REPLACE_PAUSE)
    shutil.copyfile(draft, path)


def can_write(folder: Path) -> bool:
    """By trying. On Windows `os.access` ignores access lists, and `tempfile` tries for hours if one forbids it."""
    probe = folder / f".{os.getpid()}.tmp"
    try:
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError:
        return False
    return True


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.plywood-draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def drafts_in(folder: Path) -> list[Path]:
    """What `atomic_file` leaves when it is killed."""
    return [path for path in folder.iterdir() if DRAFT_NAME.fullmatch(path.name)]


def write_atomically(path: Path, content: str | bytes) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def check_output(path: Path, *inputs: Path) -> None:
    """Find out before the work whether its result can be written."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input file, and will not be overwritten")
    if path.is_dir():
        raise InputError(f"{path} is a folder")
    if not can_write(path.absolute().parent):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")


def check_suffix(path: Path | None, *suffixes: str, inputs: Iterable[Path] = ()) -> None:
    if path:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"--out must end in {' or '.join(suffixes)}, not {quoted(path.name)}")
        check_output(path, *inputs)
