"""The lines of a text file or a pipe, however it was compressed and encoded."""

import codecs
import io
import re
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

from xopen import xopen

from plywood_base.encoding import BYTE_ORDER_MARK, encoding_of
from plywood_base.errors import InputError

MAX_LINE_LENGTH = 1 << 22
HEAD_BYTES = 8 << 20  # What the encoding is told from. A stray byte after that is replaced.
SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")
ZIP_START, MAC_FOLDER = b"PK\x03\x04", "__MACOSX/"
PIECE_BYTES, BLOCK_LENGTH = 1 << 13, 1 << 16
MOST_SETTINGS_LINES = 1_000_000
BLANKS = "".join(map(chr, range(ord(" ") + 1)))  # With stray control bytes, such as the end-of-file mark of DOS.

T = TypeVar("T")


class CutOffError(InputError):
    """A compressed file ends early, as an unfinished download does. Its whole lines have been read."""


@contextmanager
def _unzipped(file: io.BufferedReader) -> Iterator[Any]:
    if not zipfile.is_zipfile(file):
        raise ValueError("the zip archive is cut off or damaged, or comes through a pipe")
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith(MAC_FOLDER)]
        if len(names) != 1:
            raise ValueError(f"it is a zip archive of {len(names)} files; unpack the one that you need")
        with archive.open(names[0]) as member:
            yield member


@contextmanager
def _content(path: Path) -> Iterator[Any]:
    # Opened again by number, so that xopen goes by the content: a file's name can mislead.
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
        if file.peek().startswith(ZIP_START):
            with _unzipped(file) as member:
                yield member
        else:
            is_pzstd = SKIPPABLE_FRAME.match(file.peek())  # xopen does not know Zstandard by that start.
            content = xopen(file, "rb", threads=0, format="zst" if is_pzstd else None)
            # The buffer that it puts around Zstandard would lose the last bytes before a cut.
            yield content.detach() if isinstance(content, io.BufferedReader) and content is not file else content


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed if need be."""
    with _content(path) as content:
        yield io.BufferedReader(content, HEAD_BYTES)


class _UpToCut(io.RawIOBase):
    """It ends at a cut, with the bytes before it, which one large read would lose."""

    def __init__(self, content: Any) -> None:
        self._content = content
        self.cut: EOFError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        try:
            while not self.cut and (piece := self._content.read1(min(PIECE_BYTES, len(buffer) - filled))):
                buffer[filled : filled + len(piece)] = piece
                filled += len(piece)
        except EOFError as error:
            self.cut = error
        return filled


def _blocks(path: Path, length: int) -> Iterator[str]:
    """Text of that length, and the rest of its last line. A cut raises `EOFError`, after the last whole line."""
    with _content(path) as content:
        raw = _UpToCut(content)
        stream = io.BufferedReader(raw, HEAD_BYTES)
        head = stream.peek()
        is_whole_file = len(head) < HEAD_BYTES and not raw.cut
        _, whole = codecs.utf_8_decode(head, "replace", is_whole_file)  # It may end inside a character.
        with io.TextIOWrapper(stream, encoding_of(head[:whole]), "replace") as text:
            while block := text.read(length):
                if not block.endswith("\n"):
                    block += text.readline(MAX_LINE_LENGTH + 1)
                if raw.cut:
                    block = block[: block.rfind("\n") + 1]
                if block:
                    yield block
        if raw.cut:
            raise raw.cut


def unreadable(where: object, error: Exception) -> InputError:
    return InputError(f"{where}: cannot read: {getattr(error, 'strerror', None) or error}")


def blocks_of_lines(path: Path) -> Iterator[bytes]:
    """Whole lines, many at a time, in UTF-8 and each with its line feed. For readers in compiled code."""
    try:
        for block in _blocks(path, MAX_LINE_LENGTH):
            if len(block) > 2 * MAX_LINE_LENGTH:
                raise ValueError(f"a line is over {MAX_LINE_LENGTH} characters long")
            yield block.replace(BYTE_ORDER_MARK, "").removesuffix("\n").encode() + b"\n"
    except Exception as error:  # Each decompressor has errors of its own.
        raise unreadable(path, error) from None


def _checked_lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Many at a time, which is faster, with the number of the first."""
    count = 0
    try:
        for block in _blocks(path, BLOCK_LENGTH):
            if not block.isascii():  # Files that were joined, or pasted from a web page.
                block = block.replace(BYTE_ORDER_MARK, "").replace("\xa0", " ")
            lines = block.removesuffix("\n").split("\n")
            if len(lines[-1]) > MAX_LINE_LENGTH:
                raise InputError(f"{path}:{count + len(lines)}: the line is over {MAX_LINE_LENGTH} characters long")
            if not count and lines[0].count("\0") > (len(lines[0]) + 1) // 3:
                raise InputError(f"{path}: cannot read: it is not text, or is UTF-16 without a byte-order mark")
            yield count + 1, lines
            count += len(lines)
    except InputError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        if count and isinstance(error, EOFError):
            raise CutOffError(f"{path} is cut off after line {count:,}") from None
        raise unreadable(f"{path}:{count + 1}" if count else path, error) from None


def warn_of_cut(error: CutOffError) -> None:
    _warn_once(f"{error}; the whole records up to there were read")


@cache
def _warn_once(text: str) -> None:
    from plywood_base.terminal import warn  # Late: the engine starts without it.

    warn(text)


def until_cut(records: Iterable[T]) -> Generator[T, None, None]:
    """The whole records of a file that may be cut off, with a warning if it is."""
    try:
        yield from records
    except CutOffError as error:
        warn_of_cut(error)


def lines_or_cut(path: Path) -> Generator[tuple[int, str], None, None]:
    """As `numbered_lines`, but it raises at a cut. For records of many lines, whose last is then not whole."""
    for first, lines in _checked_lines(path):
        stripped = map(str.strip, map(str.strip, lines), repeat(BLANKS))
        yield from filter(itemgetter(1), enumerate(stripped, first))


def numbered_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Each line that is not blank, stripped, with its number from 1."""
    return until_cut(lines_or_cut(path))


def whole_text(path: Path) -> str:
    """For settings."""
    all_lines = (line for _, block in _checked_lines(path) for line in block)
    lines = list(islice(all_lines, MOST_SETTINGS_LINES + 1))
    if len(lines) > MOST_SETTINGS_LINES:
        raise InputError(f"{path} is over {MOST_SETTINGS_LINES} lines long")
    return "\n".join(lines).rstrip(BLANKS)
