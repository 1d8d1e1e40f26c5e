"""Running one engine through python-chess's driver, with exact timing and no way to hang."""

import asyncio
import ctypes
import logging
import re
import signal
import sys
import time
from collections.abc import AsyncGenerator, Awaitable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import chess
import chess.engine

from plywood_base.errors import InputError, quoted
from plywood_base.jit.build import child_environment
from tuning.match.engines import PLYWOOD, EngineSpec
from tuning.runs.workers import kill_family
from uci_engine.options import WAIT_FOR_COMPILE

T = TypeVar("T")

START_SECONDS = 60
COMPILE_SECONDS = 600
MOST_OUTPUT = 8 << 20  # Bytes per command.
STDOUT = 1
READY = b"readyok"
GATHER_SECONDS = 0.0015
PR_SET_PDEATHSIG = 1
SCORE = re.compile(r"\bscore (cp|mate) ([-+]?\d{1,9})\b")
DEPTH = re.compile(r"\bdepth (\d{1,9})\b")
SIDE_LINE = re.compile(rb"\bmultipv (?!1\b)|^info string")

logging.getLogger("chess.engine").setLevel(logging.CRITICAL)  # Engines' chatter is not our user's concern.
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


class EngineFaultError(Exception):
    """The engine failed. The message completes a sentence that starts with its name."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Reply:
    move: chess.Move
    seconds: float
    score: chess.engine.Score | None  # For the mover.
    depth: int | None


class TimedProtocol(chess.engine.UciProtocol):
    """Times a move from the writing of `go` to the arrival of `bestmove`, and parses nothing between."""

    def __init__(self) -> None:
        super().__init__()
        self.asked = self.answered = 0.0
        self.searching = self.flooded = False
        self.received = 0
        self.last_score = self.last_move = self.last_error = b""
        self.complaints: list[str] = []
        self.overheard: asyncio.Queue[bytes] | None = None  # Takes all output, in place of the parser.
        self._partial = b""

    def send_line(self, line: str) -> None:
        super().send_line(line)
        self.received = 0
        if line.startswith("go"):
            self.asked, self.searching, self.last_score, self.last_move = time.perf_counter(), True, b"", b""

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        arrived = time.perf_counter()
        assert isinstance(data, bytes)
        self.received += len(data)
        if self.received > MOST_OUTPUT:
            self.flooded = True
            self.kill()
        elif fd != STDOUT:
            self.last_error = data.strip().rpartition(b"\n")[2][-200:] or self.last_error
        elif self.overheard:
            self.overheard.put_nowait(data)
        else:
            *lines, self._partial = (self._partial + data).split(b"\n")
            for line in map(bytes.strip, lines):
                self._take(line, arrived)

    def _take(self, line: bytes, arrived: float) -> None:
        if line.startswith(b"bestmove"):
            if not self.searching:
                return
            self.answered, self.searching, self.last_move = arrived, False, line
        elif self.searching:
            if b" score " in line and not SIDE_LINE.search(line):
                self.last_score = line
            return
        elif line.startswith(b"info string"):
            self.complaints[:] = [line.removeprefix(b"info string").decode(errors="replace").strip()]
        self._line_received(line.decode(errors="replace"))

    def start_game(self) -> None:
        self._ucinewgame()

    def kill(self) -> None:
        if self.transport and self.transport.get_returncode() is None:
            kill_family(self.transport.get_pid())

    def process_exited(self) -> None:
        # A child that inherited the pipes must not hide the engine's death.
        if self.transport:
            asyncio.get_running_loop().call_later(0.1, self.transport.close)


def _die_with_parent() -> None:
    assert _libc is not None
    _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Player:
    def __init__(self, spec: EngineSpec, protocol: TimedProtocol) -> None:
        self.spec, self.protocol = spec, protocol

    @staticmethod
    async def start(spec: EngineSpec) -> "Player":
        try:
            _, protocol = await TimedProtocol.popen(
                spec.command_line(),
                cwd=spec.folder,
                env=child_environment() if spec.command == PLYWOOD else None,
                preexec_fn=_die_with_parent if _libc else None,
            )
        except OSError as error:
            raise InputError(f"cannot start {quoted(spec.command, 300)}: {error.strerror}") from None
        player = Player(spec, protocol)
        await player._within(START_SECONDS, protocol.initialize(), "did not answer uci")
        protocol.target_config.clear()  # Or the driver checks every option again before every move.
        protocol.config.clear()  # A value that equals the default is sent too: an earlier option may have changed it.
        return player

    @property
    def is_alive(self) -> bool:
        return not self.protocol.returncode.done()

    async def close(self) -> None:
        self.protocol.kill()
        if self.protocol.transport:
            self.protocol.transport.close()
        await asyncio.wait([self.protocol.returncode], timeout=START_SECONDS)

    async def new_game(self, spec: EngineSpec, chess960: bool) -> None:
        protocol, options = self.protocol, dict(spec.options)
        if chess960 and "UCI_Chess960" not in protocol.options:
            raise InputError(f"engine {quoted(spec.label)} does not play Chess960")
        for name, value in spec.options.items():
            if name not in protocol.options:
                raise InputError(f"engine {quoted(spec.label)} has no option {quoted(name)}")
            option = protocol.options[name]
            if option.type == "check" and value.lower() not in ("true", "false"):
                raise InputError(f"engine {quoted(spec.label)}: {name} must be true or false, not {quoted(value)}")
            if option.is_managed() and value.lower() == str(option.default).lower():
                del options[name]
            elif option.type == "check":
                options[name] = value.lower()
        patience = START_SECONDS
        if WAIT_FOR_COMPILE.name in protocol.options:
            options[WAIT_FOR_COMPILE.name], patience = "true", COMPILE_SECONDS
        protocol.complaints.clear()
        try:
            await protocol.configure(options)
        except chess.engine.EngineTerminatedError:
            pass  # The ping reports it.
        except chess.engine.EngineError as error:
            raise InputError(f"engine {quoted(spec.label)}: {error}") from None
        protocol.target_config.clear()
        protocol.start_game()
        await self._within(patience, protocol.ping(), "did not answer isready")
        # Plywood plays on after a refused option, which would make this a match of the wrong engine.
        if protocol.complaints and WAIT_FOR_COMPILE.name in protocol.options:
            raise InputError(f"engine {quoted(spec.label)}: {protocol.complaints[0]}")

    async def move(self, board: chess.Board, limit: chess.engine.Limit, patience: float) -> Reply:
        protocol = self.protocol
        played = await self._within(patience, protocol.play(board, limit), f"did not move within {patience:.3g} s")
        if not played.move:
            raise self._illegal_move()
        line = protocol.last_score.decode(errors="replace")
        found, depth = SCORE.search(line), DEPTH.search(line)
        score = (chess.engine.Cp if found[1] == "cp" else chess.engine.Mate)(int(found[2])) if found else None
        return Reply(played.move, protocol.answered - protocol.asked, score, int(depth[1]) if depth else None)

    async def converse(self, commands: Sequence[str], patience: float) -> AsyncGenerator[bytes, None]:
        """Send all commands ahead of the replies, and yield what the engine says to each."""
        protocol, unread = self.protocol, b""
        heard = protocol.overheard = asyncio.Queue()
        protocol.send_line("\n".join(f"{command}\nisready" for command in commands))
        try:
            for _ in commands:
                while READY not in unread:
                    unread += await self._within(patience, self._next_output(heard), f"was silent for {patience:.3g} s")
                reply, _ready, unread = unread.partition(READY)
                protocol.received = 0
                yield reply
        finally:
            protocol.overheard = None

    async def _next_output(self, heard: asyncio.Queue[bytes]) -> bytes:
        if heard.empty():
            time.sleep(GATHER_SECONDS)  # Waking for each line would cost a third of the engine's own time.
        output = asyncio.ensure_future(heard.get())
        try:
            events: list[asyncio.Future[Any]] = [output, self.protocol.returncode]
            await asyncio.wait(events, return_when=asyncio.FIRST_COMPLETED)
        finally:
            died = output.cancel()
        if died:
            raise chess.engine.EngineTerminatedError
        return output.result()

    def _illegal_move(self) -> EngineFaultError:
        words = self.protocol.last_move.decode(errors="replace").split()
        return EngineFaultError("illegal move", f"played the illegal move {quoted(''.join(words[1:2]), 20)}")

    async def _within(self, seconds: float, step: Awaitable[T], silence: str) -> T:
        protocol = self.protocol
        try:
            async with asyncio.timeout(seconds):
                return await step
        except TimeoutError:
            fault = EngineFaultError("stalled", silence)
        except chess.engine.EngineTerminatedError:
            said = (
                f" after saying {quoted(protocol.last_error.decode(errors='replace'))}" if protocol.last_error else ""
            )
            fault = EngineFaultError("crash", f"exited with code {protocol.returncode.result()}{said}")
        except chess.engine.EngineError as error:
            fault = (
                self._illegal_move() if protocol.initialized else EngineFaultError("crash", f"is not usable: {error}")
            )
        await self.close()
        raise EngineFaultError("output flood", "flooded its output") if protocol.flooded else fault
