"""Writing files so that a crash leaves the old one whole, and no input is lost."""

import errno
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from plywood_base.errors import InputError, quoted

DRAFT_NAME = re.compile(r"\..+\.\d+\.plywood-draft")
COMPRESSED = (".gz", ".xz", ".bz2", ".zst", ".zip")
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


def is_special(path: Path) -> bool:
    """Whether it is, or leads to, a pipe or a device."""
    return path.exists() and not (path.is_file() or path.is_dir())


def plain_suffix(path: Path) -> str:
    """In lower case, and before that of any compression."""
    name = Path(path.name.lower())
    return name.with_suffix("").suffix if name.suffix in COMPRESSED else name.suffix


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name}.{os.getpid()}.plywood-draft")
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _packing(file: BinaryIO, path: Path) -> Iterator[Any]:
    suffix = path.suffix.lower()
    if suffix not in COMPRESSED:
        yield file
        return
    if suffix == ".zip":
        with ZipFile(file, "w", ZIP_DEFLATED) as archive, archive.open(path.stem, "w", force_zip64=True) as member:
            yield member
        return
    from xopen import xopen  # Late: the engine starts without it.

    form: Any = suffix.removeprefix(".")
    with open(file.fileno(), "wb", closefd=False) as borrowed, xopen(borrowed, "wb", format=form, threads=0) as packer:
        yield packer


def _target(path: Path) -> Path:
    try:
        return path.resolve(strict=True)
    except FileNotFoundError:
        return path.resolve()
    except RuntimeError:
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path)) from None


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once it is whole, compressed as the name says.

    A link stays, and its target is written. A pipe or a device is written straight to.
    """
    try:
        with (
            path.open("wb") if is_special(path) else _replacing(_target(path)) as file,
            _packing(file, path) as content,
        ):
            yield content
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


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
    if not (is_special(path) or can_write(_target(path).parent)):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")


def check_suffix(path: Path | None, *suffixes: str, inputs: Iterable[Path] = ()) -> None:
    if path:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"--out must end in {' or '.join(suffixes)}, not {quoted(path.name)}")
        check_output(path, *inputs)
