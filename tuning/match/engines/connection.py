"""An engine's process as lines in and out, each with the time at which it passed, and with no way to hang."""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, cast

import psutil

from chess_core.facts.outcome import Termination
from plywood_base.errors import InputError, quoted
from plywood_base.jit.build import child_environment
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.runs.workers import AT_WORKER_EXIT, kill_family

MOST_OUTPUT = 8 << 20  # Bytes per command.
STDIN, STDOUT, STDERR = range(3)
LINES_KEPT, LONGEST_KEPT_LINE = 100, 4000
QUIT_SECONDS, EXIT_SECONDS, LAST_WORDS_SECONDS = 5, 60, 0.1
POLL_SECONDS = 0.005
PR_SET_PDEATHSIG = 1

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_running: set[asyncio.SubprocessTransport] = set()


class LogLine(NamedTuple):
    time: float
    engine: str
    stream: int
    line: bytes


class EngineFaultError(Exception):
    """The engine failed. The message completes a sentence that starts with its name."""

    def __init__(self, message: str, termination: Termination = Termination.CRASH) -> None:
        super().__init__(message)
        self.termination = termination  # Of a game that it ends.
        self.traffic: list[LogLine] = []  # Of an engine that never got ready.


def _die_with_parent() -> None:
    assert _libc is not None
    _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _own_group() -> dict[str, Any]:
    """Ctrl-C must not reach an engine: its death would be scored as a crash."""
    if os.name == "nt":
        return {"creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
    return {"process_group": 0, "preexec_fn": _die_with_parent if _libc else None}


def _kill_group(pid: int) -> None:
    """What an engine started stays in its group, also once the engine is gone."""
    if os.name != "nt":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _is_running(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _quit_all() -> None:
    """From another thread, so it passes the event loop by."""
    transports, deadline = list(_running), time.monotonic() + QUIT_SECONDS
    for transport in transports:
        with suppress(OSError, ValueError):
            os.write(transport.get_extra_info("subprocess").stdin.fileno(), b"quit\n")
    # Waiting for them would race asyncio's watcher.
    while any(_is_running(transport.get_pid()) for transport in transports) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    for transport in transports:
        kill_family(transport.get_pid())
        _kill_group(transport.get_pid())


AT_WORKER_EXIT.append(_quit_all)


class Connection(asyncio.SubprocessProtocol):
    def __init__(self, name: str) -> None:
        self._name, self._loop = name, asyncio.get_running_loop()
        self.on_line: Callable[[bytes, float], None] = lambda line, arrived: None
        self.on_output: Callable[[bytes], None] | None = None  # Takes all output, unsplit and unrecorded.
        self.received, self._flooded = 0, False
        self._ended = self._loop.create_future()
        self._news = asyncio.Event()
        self._partial = {STDOUT: b"", STDERR: b""}
        self._traffic: deque[LogLine] = deque(maxlen=None)
        self._errors: deque[LogLine] = deque(maxlen=LINES_KEPT)

    @staticmethod
    async def open(spec: EngineSpec) -> "Connection":
        environment = child_environment() if spec.command == PLYWOOD else None
        try:
            _, connection = await asyncio.get_running_loop().subprocess_exec(
                lambda: Connection(spec.label), *spec.command_line(), cwd=spec.folder, env=environment, **_own_group()
            )
        except OSError as error:
            raise InputError(f"cannot start {quoted(spec.command, 300)}: {error.strerror}") from None
        return connection

    def keep_traffic(self, whole: bool) -> None:
        self._traffic = deque(self._traffic, None if whole else LINES_KEPT)
        self._errors = deque(self._errors, None if whole else LINES_KEPT)

    def take_traffic(self) -> list[LogLine]:
        traffic = [*self._traffic, *self._errors]
        self._traffic.clear()
        self._errors.clear()
        return traffic

    def send(self, *lines: str) -> float:
        """Returns the time of writing."""
        pipe = cast(asyncio.WriteTransport | None, self._transport.get_pipe_transport(STDIN))
        content = [line.encode(errors="replace") for line in lines]
        if pipe and not pipe.is_closing():
            pipe.write(b"\n".join([*content, b""]))
        self.received, now = 0, time.perf_counter()
        self._traffic.extend(LogLine(now, self._name, STDIN, line[:LONGEST_KEPT_LINE]) for line in content)
        return now

    async def until(self, has_come: Callable[[], object], seconds: float, silence: str) -> None:
        """If it does not come, the engine is killed."""
        try:
            async with asyncio.timeout(seconds):
                while not (has_come() or self._ended.done()):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            self._kill()
            await self.close()
            raise EngineFaultError(silence, Termination.STALLED) from None
        if self._flooded:
            raise EngineFaultError("flooded its output", Termination.OUTPUT_FLOOD)
        if not has_come():
            said = (
                f" after saying {quoted(self._errors[-1].line.decode(errors='replace'), 200)}" if self._errors else ""
            )
            raise EngineFaultError(f"exited with code {self._transport.get_returncode()}{said}")

    async def close(self) -> None:
        """The engine gets time to save its work."""
        if not self._ended.done():
            self.send("quit")
            await asyncio.wait([self._ended], timeout=QUIT_SECONDS)
        self._kill()
        await asyncio.wait([self._ended], timeout=EXIT_SECONDS)
        self._transport.close()  # Any sooner, and it races asyncio's watcher to reap the process.

    def _kill(self) -> None:
        if self._transport.get_returncode() is None:
            kill_family(self._transport.get_pid())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        _running.add(self._transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        arrived = time.perf_counter()
        self.received += len(data)
        if self.received > MOST_OUTPUT:
            self._flooded = True
            self._kill()
        elif self.on_output and fd == STDOUT:
            self.on_output(bytes(data))
        else:
            *lines, self._partial[fd] = (self._partial[fd] + data).split(b"\n")
            for line in filter(None, map(bytes.strip, lines)):
                self._take(fd, line, arrived)
        self._news.set()

    def _take(self, stream: int, line: bytes, arrived: float) -> None:
        kept = self._traffic if stream == STDOUT else self._errors
        kept.append(LogLine(arrived, self._name, stream, line[:LONGEST_KEPT_LINE]))
        if stream == STDOUT:
            self.on_line(line, arrived)

    def process_exited(self) -> None:
        _running.discard(self._transport)
        _kill_group(self._transport.get_pid())
        # A child that inherited the pipes must not hide the engine's death.
        self._loop.call_later(LAST_WORDS_SECONDS, self._transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        for stream, line in self._partial.items():
            if line.strip():
                self._take(stream, line.strip(), time.perf_counter())
        self._ended.set_result(None)
        self._news.set()
