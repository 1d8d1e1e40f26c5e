"""Programs that start in milliseconds, as forks of a process that has imported and loaded everything.

Use `sys.executable` instead where the start itself is under test, or what becomes of a process and its children.
"""

import multiprocessing
import os
import socket
import sys
from contextlib import contextmanager
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tuning.runs import workers

SUPPORT = Path(__file__).parent
CAN_FORK = sys.platform == "linux"  # macOS's libraries do not survive it.
WARM_PYTHON = [sys.executable, "-S", str(SUPPORT / "warm_client.py")] if CAN_FORK else [sys.executable]


def warm(command):
    """The same Python command, with a warm start."""
    return [*WARM_PYTHON, *command[1:]]


def _serve(listener):
    import warm_server

    warm_server.serve(listener)


@contextmanager
def warm_starts():
    """For `WARM_PYTHON`, and for the workers and engines of commands that run in this process."""
    with TemporaryDirectory() as folder, socket.create_server(f"{folder}/socket", family=socket.AF_UNIX) as listener:
        os.environ["PLYWOOD_TEST_SERVER"] = listener.getsockname()
        workers.START_METHOD = "forkserver"
        forkserver.set_forkserver_preload(["warm_server"])
        paths = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(SUPPORT)]))
        with patch.dict(os.environ, PYTHONPATH=paths):
            forkserver.ensure_running()
        server = multiprocessing.get_context("forkserver").Process(target=_serve, args=[listener])
        server.start()
        try:
            yield
        finally:
            server.kill()
