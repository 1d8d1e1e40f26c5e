"""Speaking UCI to one engine. A move is timed from the writing of `go` to the arrival of `bestmove`."""

import re
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import chess
from chess.engine import Cp, Limit, Mate, Score

from chess_core.facts.outcome import Termination
from plywood_base.encoding import printable
from plywood_base.errors import InputError, quoted
from tuning.match.engines.connection import Connection, EngineFaultError
from tuning.match.engines.declared import Declared
from tuning.match.engines.spec import CHESS960, MANAGED_OPTIONS, PONDER, EngineSpec
from uci_engine.options import ANALYSE_MODE, NOTE, WAIT_FOR_COMPILE
from uci_engine.uci.parse import COUNTS, TIMES

START_SECONDS, COMPILE_SECONDS, STOP_SECONDS = 60, 600, 10
READY = b"readyok"
GATHER_SECONDS = 0.0015
SCORE = re.compile(rb"\bscore\s+(cp|mate)\s+([-+]?\d{1,9})\b")
DEPTH = re.compile(rb"\bdepth\s+(\d{1,9})\b")
NODES = re.compile(rb"\bnodes\s+(\d{1,18})\b")
TIME = re.compile(rb"\btime\s+(\d{1,12})\b")
UCI_MOVE = re.compile(r"(?:[a-h][1-8]){2}[nbrq]?")
NO_SCORE = re.compile(rb"\bmultipv\s+(?!1\b)\d|^info\s+string|\b(?:lower|upper)bound\b")


@dataclass(frozen=True)
class Reply:
    move: chess.Move
    seconds: float
    score: Score | None  # For the mover: the last that was exact.
    depth: int | None
    expected: str = ""  # The answer that the engine would like to ponder on.
    nodes: int = 0  # When it gave the score,
    node_seconds: float = 0  # and its time by then.
    info: str = ""  # The line that had the score.

    @property
    def pv(self) -> list[str]:
        return list(takewhile(UCI_MOVE.fullmatch, self.info.partition(" pv ")[2].split()))

    def figure(self, word: str) -> str:
        """What the line gave for `seldepth`, say."""
        found = re.search(rf"\b{word}\s+(\d+)", self.info)
        return found[1] if found else "0"


def _number_in(line: bytes, pattern: re.Pattern[bytes]) -> int | None:
    found = pattern.search(line)
    return int(found[1]) if found else None


def position_command(board: chess.Board) -> str:
    start, moves = (board.root(), board.move_stack) if all(board.move_stack) else (board, [])
    fen = start.fen(shredder=board.chess960, en_passant="fen")
    words = ["position", "startpos" if fen == chess.STARTING_FEN else f"fen {fen}"]
    if moves:
        words += ["moves", *(move.uci() for move in moves)]
    return " ".join(words)


def go_command(limit: Limit, start: str = "go") -> str:
    words = [start]
    for word, name in TIMES.items():
        seconds = getattr(limit, name)
        is_spent_clock = seconds == 0 and word in ("wtime", "btime")
        if seconds or is_spent_clock:  # Some engines take a time of zero for no limit.
            words.append(f"{word} {max(round(seconds * 1000), 1)}")
    words += [f"{word} {count}" for word, name in COUNTS.items() if (count := getattr(limit, name))]
    return " ".join(words)


class Player:
    def __init__(self, connection: Connection) -> None:
        self.connection, connection.on_line = connection, self._hear
        self.name = ""
        self.options: dict[str, Declared] = {}  # By their names in lower case.
        self.asked = self.answered = 0.0
        self._sent: dict[str, str] = {}
        self._heard: set[bytes] = set()
        self._searching, self._pondered = False, ""
        self._best = self._score = self._notice = b""

    def has_option(self, name: str) -> bool:
        return name.lower() in self.options

    def _hear(self, line: bytes, arrived: float) -> None:
        if not self._searching:
            self._hear_between_moves(line)
        elif line.startswith(b"bestmove"):
            self.answered, self._searching, self._best = arrived, False, line
        elif SCORE.search(line) and not NO_SCORE.search(line):
            self._score = line

    def _hear_between_moves(self, line: bytes) -> None:
        if line in (b"uciok", READY):
            self._heard.add(line)
        elif line.startswith(b"id name"):
            self.name = printable(" ".join(line.decode(errors="replace").split()[2:]))
        elif line.startswith(b"info string"):
            notice = line.removeprefix(b"info string").strip()
            self._notice = self._notice if notice.startswith(NOTE.encode()) else notice
        elif option := Declared.parse(line.decode(errors="replace")):
            self.options[option.name.lower()] = option

    async def _ask(self, answer: bytes, patience: float, *commands: str) -> None:
        self._heard.clear()
        self.connection.send(*commands)
        await self.connection.until(lambda: answer in self._heard, patience, f"did not answer {commands[-1]}")

    async def greet(self) -> None:
        await self._ask(b"uciok", START_SECONDS, "uci")

    def _settings(self, spec: EngineSpec, chess960: bool) -> dict[str, str]:
        """Every command that sets an option, by the option's name."""
        if chess960 and not self.has_option(CHESS960):
            raise InputError("it does not play Chess960")
        flags = {CHESS960: chess960, PONDER: spec.ponders, ANALYSE_MODE.name: False, WAIT_FOR_COMPILE.name: True}
        wanted = {name.lower(): str(flag).lower() for name, flag in flags.items() if self.has_option(name)}
        values = {
            name: flag for name, flag in wanted.items() if name in self._sent or flag != self.options[name].default
        }
        for given, value in spec.options.items():
            name = " ".join(given.lower().split())
            if name not in self.options:
                raise InputError(f"it has no option {quoted(given)}")
            if name not in MANAGED_OPTIONS and name != WAIT_FOR_COMPILE.name.lower():
                values[name] = value
            elif value.lower() not in (self.options[name].default, wanted.get(name)):
                raise InputError(f"{given} is set by the referee")
        return {name: self.options[name].command(value) for name, value in values.items()}

    async def new_game(self, spec: EngineSpec, chess960: bool) -> None:
        try:
            settings = self._settings(spec, chess960)
        except InputError as error:
            raise InputError(f"engine {quoted(spec.label)}: {error}") from None
        changes = [command for name, command in settings.items() if self._sent.get(name) != command]
        self._sent |= settings
        self._notice, is_plywood = b"", self.has_option(WAIT_FOR_COMPILE.name)
        await self._ask(READY, COMPILE_SECONDS if is_plywood else START_SECONDS, *changes, "ucinewgame", "isready")
        # Plywood plays on after a refused option, which would make this a match of the wrong engine.
        if self._notice and is_plywood:
            raise InputError(f"engine {quoted(spec.label)}: {self._notice.decode(errors='replace')}")

    def set_option(self, name: str, value: str) -> None:
        self._sent[name.lower()] = self.options[name.lower()].command(value)
        self.connection.send(self._sent[name.lower()])

    def _go(self, position: str, go: str) -> None:
        self._searching, self._score = True, b""
        self.asked = self.connection.send(position, go)

    def ponder(self, board: chess.Board, expected: str, limit: Limit) -> None:
        with suppress(ValueError):
            after = board.copy()
            if after.push_uci(expected) and any(after.legal_moves) and self.has_option(PONDER):
                self._pondered = position_command(after)
                self._go(self._pondered, go_command(limit, "go ponder"))

    async def stop_pondering(self) -> None:
        self._pondered = ""
        if self._searching:
            self.connection.send("stop")
            await self.connection.until(lambda: not self._searching, STOP_SECONDS, "did not stop pondering")

    async def move(self, board: chess.Board, limit: Limit, patience: float) -> Reply:
        position = position_command(board)
        if self._searching and position == self._pondered:
            self.asked = self.connection.send("ponderhit")
        else:
            await self.stop_pondering()
            self._go(position, go_command(limit))
        await self.connection.until(lambda: not self._searching, patience, f"did not move within {patience:.3g} s")
        _, played, _, expected, *_ = *self._best.decode(errors="replace").split(), "", "", ""
        move = None
        with suppress(ValueError):
            move = board.parse_uci(played)
        if not move:
            await self.connection.close()
            raise EngineFaultError(f"played the illegal move {quoted(played, 20)}", Termination.ILLEGAL_MOVE)
        return self._reply(move, expected)

    def _reply(self, move: chess.Move, expected: str) -> Reply:
        info, seconds, score = self._score, self.answered - self.asked, None
        if found := SCORE.search(info):
            score = Cp(int(found[2])) if found[1] == b"cp" else Mate(int(found[2]))
        depth, nodes, milliseconds = (_number_in(info, pattern) for pattern in (DEPTH, NODES, TIME))
        node_seconds = seconds if milliseconds is None else (milliseconds + 0.5) / 1000  # Engines round it down.
        return Reply(move, seconds, score, depth, expected, nodes or 0, node_seconds, info.decode(errors="replace"))

    async def converse(self, commands: Sequence[str], patience: float) -> AsyncGenerator[bytes, None]:
        """Send all commands ahead of the replies, and yield what the engine says to each."""
        connection, unread = self.connection, bytearray()
        connection.on_output = unread.extend
        connection.send("\n".join(f"{command}\nisready" for command in commands))
        try:
            for _ in commands:
                if READY not in unread:
                    time.sleep(GATHER_SECONDS)  # Waking for each line would cost a third of the engine's own time.
                    await connection.until(lambda: READY in unread, patience, f"was silent for {patience:.3g} s")
                reply = bytes(unread[: unread.index(READY)])
                del unread[: len(reply) + len(READY)]
                connection.received = 0
                yield reply
        finally:
            connection.on_output = None
