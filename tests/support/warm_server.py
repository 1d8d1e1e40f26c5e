"""What every warm process is forked from: importing this does all the slow steps of a start, once."""

import gc
import marshal
import multiprocessing
import os
import runpy
import socket
import sys
import tempfile
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

import tuning.by_games.spsa
import tuning.cli
import tuning.data.making.positions
import tuning.data.making.selfplay
import tuning.data.teaching.label
import tuning.match.suite
import tuning.match.tournament  # noqa: F401
import uci_engine.uci.session
from plywood_base.jit.decorators import entry
from tuning.match.engines.spec import PLYWOOD, EngineSpec

from warm import warm

STREAMS = 3
cold_command_line = EngineSpec.command_line


def warm_command_line(spec):
    words = cold_command_line(spec)
    return warm(words) if spec.command == PLYWOOD else words


@entry
def first_compile() -> int:
    """Numba loads most of itself only then."""
    return 0


def become(streams, arguments, folder, environment):
    """Takes a script or `-P -m module`, as Python does."""
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(number, mode, 1, "utf-8") for number, mode in enumerate("rww"))
    sys.__stdout__ = sys.stdout  # The engine lets go of it, which would close it.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.dont_write_bytecode = "PYTHONDONTWRITEBYTECODE" in environment
    if arguments[:2] == ["-P", "-m"]:
        sys.argv = arguments[2:]
        runpy.run_module(sys.argv[0], run_name="__main__")
    else:
        sys.argv = arguments
        sys.path.insert(0, str(Path(sys.argv[0]).parent))
        runpy.run_path(sys.argv[0], run_name="__main__")


def fork_for(client):
    _, streams, _, _ = socket.recv_fds(client, 1, STREAMS)
    try:
        with client.makefile("rb") as file:
            request = marshal.load(file)
        program = multiprocessing.get_context("fork").Process(target=become, args=(streams, *request))
        program.start()
        return program
    finally:
        for stream in streams:
            os.close(stream)


def serve(listener):
    """A program and its client end together, whichever goes first."""
    programs, tests = {}, multiprocessing.parent_process().sentinel
    while tests not in (ready := wait([tests, listener, *programs, *(one.sentinel for one in programs.values())])):
        for client, program in list(programs.items()):
            if client in ready or program.sentinel in ready:
                if client in ready:
                    program.kill()
                program.join()
                with programs.pop(client) and client, suppress(OSError):
                    client.sendall(bytes([program.exitcode % 256]))
        if listener in ready:
            client, _ = listener.accept()
            with suppress(EOFError, OSError):  # It was killed as it started.
                programs[client] = fork_for(client)
    for program in programs.values():
        program.kill()


EngineSpec.command_line = warm_command_line
uci_engine.Engine().close()
first_compile()
gc.freeze()
