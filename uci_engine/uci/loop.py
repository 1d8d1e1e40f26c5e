"""The engine process: read commands until the input ends. This much runs before Numba is imported."""

import gc
import os
import sys
import time
from io import BufferedIOBase
from typing import TYPE_CHECKING, NoReturn, cast

from uci_engine.options import EMPTY, OPTIONS, Option, tuning_options
from uci_engine.uci.channel import Channel
from uci_engine.version import NAME, __version__

if TYPE_CHECKING:
    from uci_engine.uci.session import Session

COMMANDS = {
    "uci": "name the engine and list its options",
    "isready": "answer readyok",
    "setoption": "setoption name NAME [value VALUE]",
    "ucinewgame": "forget earlier searches",
    "position": "position startpos|fen FEN [moves MOVE...]",
    "go": "go [wtime|btime|winc|binc|movetime MS] [movestogo|depth|nodes|mate|perft N] "
    "[searchmoves MOVE...] [infinite] [ponder]",
    "stop": "end the search",
    "ponderhit": "the expected move was played",
    "d": "show the board",
    "eval": "show the evaluation by theme",
    "bench": "search fixed positions; print nodes and speed",
    "debug": "accepted; see the option Debug Log File",
    "register": "accepted; Plywood needs no registration",
    "help": "show this list",
    "quit": "exit",
}

# The timer and the input thread must not wait long for a thread that runs interpreted code.
SWITCH_SECONDS = 0.001


def split_command(line: str) -> tuple[str, str] | None:
    """The command and the rest of its line. Unknown words before it are skipped, as UCI asks."""
    words = line.split()
    for index, word in enumerate(words):
        if word.lower() in COMMANDS:
            is_last = index + 1 == len(words)
            rest = "" if is_last else line.split(maxsplit=index + 1)[-1]
            return word.lower(), rest
    return None


def declare(option: Option) -> str:
    default = str(option.default).lower() if option.kind == "check" else option.default
    words = ["option name", option.name, "type", option.kind]
    if option.kind != "button":
        words.append(f"default {EMPTY if default == '' else default}")
    if option.kind == "spin":
        words.append(f"min {option.minimum} max {option.maximum}")
    return " ".join(words + [f"var {choice}" for choice in option.choices])


def _open_session(channel: Channel, started: float) -> "Session":
    # On this thread, with no read pending: on Windows, importing NumPy can hang otherwise.
    from uci_engine.uci.session import Session

    session = Session(channel, started)
    gc.freeze()  # A full collection of Numba's objects would stall a move.
    gc.enable()
    return session


def run(tuning: bool) -> NoReturn:
    started = time.perf_counter()
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin at start-up.
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.winmm.timeBeginPeriod(1)  # Or the timer would wake up to 16 ms late.
    channel = Channel(cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.buffer)
    sys.stdout = sys.stderr  # Nothing but UCI may reach the GUI.
    session = None
    try:
        for line in channel.lines():
            if line is None:
                if session:
                    session.handle("lost", "")
                continue
            name, arguments = split_command(line) or (None, "")
            if name == "quit":
                break
            if name == "uci":
                declared = map(declare, OPTIONS + (tuning_options() if tuning else []))
                channel.send(f"id name {NAME} {__version__}", "id author the Plywood developers", *declared, "uciok")
            elif name == "help":
                channel.send(*(f"{command:11}{meaning}" for command, meaning in COMMANDS.items()))
            elif name is None and line:
                channel.tell(f"unknown command {line.split()[0][:40]!r}; try help")
            if name:
                session = session or _open_session(channel, started)
                session.handle(name, arguments)
        if session:
            session.close()
    except KeyboardInterrupt:
        pass
    os._exit(0)  # Skips a slow tear-down. All output has been flushed.
