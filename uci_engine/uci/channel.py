"""Standard input and output as lines, with the debug log."""

import locale
import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, TextIO

from plywood_base.encoding import BYTE_ORDER_MARK, ENCODINGS, decode
from plywood_base.errors import InputError, quoted

MAX_LINE_BYTES = 1 << 20
LINE = re.compile(rb"([^\r\n]*)([\r\n]?)")
# A GUI that does not send UTF-8 sends the system's code page.
COMMAND_ENCODINGS = ["utf_8", locale.getencoding()] if os.name == "nt" else ENCODINGS


def _as_text(raw: bytes) -> str:
    # Nearly every command is ASCII, and is read while the engine's clock runs.
    text = raw.decode() if raw.isascii() else decode(raw, COMMAND_ENCODINGS)
    return text.replace(BYTE_ORDER_MARK, "").replace("\0", "").strip()


class Channel:
    def __init__(self, source: BufferedIOBase, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._lock = threading.Lock()
        self._log: TextIO | None = None

    def _raw_lines(self) -> Iterator[bytes]:
        """A carriage return ends a line at once: no line feed may follow."""
        line = b""
        while chunk := self._source.read1():
            for text, end in LINE.findall(chunk):
                line += text[: MAX_LINE_BYTES + 1 - len(line)]
                if end and line:
                    yield line
                    line = b""
        if line:
            yield line

    def lines(self) -> Iterator[str | None]:
        """Each line of input, or None for one that cannot be read."""
        for raw in self._raw_lines():
            if len(raw) > MAX_LINE_BYTES:
                self.tell(f"ignored a line of over {MAX_LINE_BYTES} bytes")
                yield None
                continue
            try:
                line = _as_text(raw)
            except UnicodeError as error:
                self.tell(f"ignored a line: {error}")
                yield None
                continue
            with self._lock:
                self._record(">>", line)
            yield line

    def send(self, *lines: str) -> None:
        with self._lock:
            for line in lines:
                self._record("<<", line)
            try:
                self._sink.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
                self._sink.flush()
            except OSError:  # Nobody is listening any more.
                os._exit(0)

    def tell(self, text: object) -> None:
        self.send(f"info string {' '.join(str(text).split())}")

    def log_to(self, path: str) -> None:
        try:
            log = Path(path).expanduser().open("a", encoding="utf-8", buffering=1) if path else None
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot log to {quoted(path, 300)}: {getattr(error, 'strerror', error)}") from None
        with self._lock, suppress(OSError):
            old, self._log = self._log, log
            if old:
                old.close()

    def _record(self, direction: str, line: str) -> None:
        if self._log:
            with suppress(OSError):  # A full disk must not cost the game.
                self._log.write(f"{direction} {line}\n")
