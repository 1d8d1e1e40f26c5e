"""The lines of a text file or a pipe, however it was compressed and encoded."""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from xopen import xopen

from plywood_base.encoding import BYTE_ORDER_MARK, encoding_of
from plywood_base.errors import InputError

MAX_LINE_LENGTH = 1 << 22
HEAD_BYTES = 8 << 20  # What the encoding is told from. A stray byte after that is replaced.
SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")
MOST_SETTINGS_LINES = 1_000_000
BLANKS = "".join(map(chr, range(ord(" ") + 1)))  # With stray control bytes, such as the end-of-file mark of DOS.


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed if need be."""
    # Opened again by number, so that xopen goes by the content: a file's name can mislead.
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
        is_pzstd = SKIPPABLE_FRAME.match(file.peek())  # xopen does not know Zstandard by that start.
        content: Any = xopen(file, "rb", threads=0, format="zst" if is_pzstd else None)
        yield io.BufferedReader(content, HEAD_BYTES)


@contextmanager
def _decoded(path: Path) -> Iterator[io.TextIOWrapper]:
    with unpacked(path) as stream:
        head = stream.peek()
        _, whole = codecs.utf_8_decode(head, "replace", len(head) < HEAD_BYTES)  # It may end inside a character.
        with io.TextIOWrapper(stream, encoding_of(head[:whole]), "replace") as text:
            yield text


def _raw_lines(path: Path) -> Generator[str, None, None]:
    with _decoded(path) as text:
        yield from iter(lambda: text.readline(MAX_LINE_LENGTH + 1), "")


def unreadable(where: object, error: Exception) -> InputError:
    return InputError(f"{where}: cannot read: {getattr(error, 'strerror', None) or error}")


def blocks_of_lines(path: Path) -> Iterator[bytes]:
    """Whole lines, many at a time, in UTF-8 and each with its line feed. For readers in compiled code."""
    try:
        with _decoded(path) as text:
            while block := text.read(MAX_LINE_LENGTH):
                rest = "" if block.endswith("\n") else text.readline(MAX_LINE_LENGTH)
                if len(rest) == MAX_LINE_LENGTH:
                    raise ValueError(f"a line is over {MAX_LINE_LENGTH} characters long")
                yield (block + rest).replace(BYTE_ORDER_MARK, "").removesuffix("\n").encode() + b"\n"
    except Exception as error:  # Each decompressor has errors of its own.
        raise unreadable(path, error) from None


def _checked_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    number = 0
    try:
        for number, line in enumerate(_raw_lines(path), 1):
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"{path}:{number}: the line is over {MAX_LINE_LENGTH} characters long")
            if number == 1 and line.count("\0") > len(line) // 3:
                raise InputError(f"{path}: cannot read: it is not text, or is UTF-16 without a byte-order mark")
            # Files that were joined, or pasted from a web page.
            yield number, line if line.isascii() else line.replace(BYTE_ORDER_MARK, "").replace("\xa0", " ")
    except InputError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise unreadable(f"{path}:{number + 1}" if number else path, error) from None


def numbered_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Each line that is not blank, stripped, with its number from 1."""
    return ((number, text) for number, line in _checked_lines(path) if (text := line.strip().strip(BLANKS)))


def whole_text(path: Path) -> str:
    """For settings."""
    lines = [line for _, line in islice(_checked_lines(path), MOST_SETTINGS_LINES + 1)]
    if len(lines) > MOST_SETTINGS_LINES:
        raise InputError(f"{path} is over {MOST_SETTINGS_LINES} lines long")
    return "".join(lines).rstrip(BLANKS)
