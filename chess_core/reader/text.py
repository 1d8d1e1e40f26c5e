"""The lines of a text file, however it was compressed and encoded."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import IO, Any

import zstandard

from chess_core.errors import InputError
from chess_core.files import LATIN1_FALLBACK, sniff_encoding

MAX_LINE_LENGTH = 1 << 22
SNIFFED_BYTES = 4096
DOS_END_OF_FILE = "\x1a"


class _Zstandard(io.RawIOBase):
    """The library's own stream reader takes a file that was cut short for a complete one."""

    def __init__(self, source: IO[bytes]) -> None:
        self._source = source
        self._frame: Any = None
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            ended = self._frame is None or self._frame.eof
            data = (self._frame.unused_data if ended and self._frame else b"") or self._source.read(SNIFFED_BYTES)
            if not data:
                if not ended:
                    raise EOFError("the compressed data ends too early")
                return 0
            if ended:
                self._frame = zstandard.ZstdDecompressor().decompressobj()
            self._ready = memoryview(self._frame.decompress(data))
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size


def _decompressed(file: io.BufferedReader) -> Any:
    """By content, as a file's name can mislead."""
    magic = file.peek(SNIFFED_BYTES)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(file)
    if magic.startswith(b"BZh"):
        return bz2.open(file)
    if magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return io.BufferedReader(_Zstandard(file))
    if magic.startswith(b"PK\x03\x04"):
        raise OSError("it is a zip archive; unpack it first")
    return file


def numbered_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Each line that is not blank, stripped, with its number from 1."""
    number = 0
    try:
        with path.open("rb") as file:
            stream = _decompressed(file)
            encoding = sniff_encoding(stream.peek(SNIFFED_BYTES)[:SNIFFED_BYTES])
            text = io.TextIOWrapper(stream, encoding, LATIN1_FALLBACK)
            while line := text.readline(MAX_LINE_LENGTH + 1):
                number += 1
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(f"{path}:{number}: the line is over {MAX_LINE_LENGTH} characters long")
                if not line.isascii():  # Files that were joined, or pasted from a web page.
                    line = line.replace("\ufeff", "").replace("\xa0", " ")
                if line := line.strip().strip(DOS_END_OF_FILE):
                    yield number, line
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, zstandard.ZstdError) as error:
        where = f"{path}:{number + 1}" if number else path
        raise InputError(f"{where}: cannot read: {getattr(error, 'strerror', None) or error}") from None
