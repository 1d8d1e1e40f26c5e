"""Listening on this machine alone, with one copy of the program for each folder of games."""

import logging
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Any

import waitress
from filelock import FileLock, Timeout

from coach.play.folder import GamesFolder
from coach.play.library.importing import MOST_BYTES
from coach.play.services import Services
from coach.play.web.app import ADDRESS, make_app
from plywood_base.errors import InputError
from plywood_base.folders import data_folder

USUAL_PORT, ANY_PORT = 8464, 0
GAMES_FOLDER, LOCK_FILE, ADDRESS_FILE = "games", ".lock", ".address"
THREADS = 12  # Each open board keeps one waiting.


def _bound(port: int) -> socket.socket:
    listener = socket.socket()
    if sys.platform == "win32":  # There SO_REUSEADDR would let two programs have the port at once.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((ADDRESS, port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    return listener


def listen(port: int | None) -> socket.socket:
    """By default on the usual port if it is free, so that an open page finds a restarted program."""
    if port is None:
        with suppress(InputError):
            return _bound(USUAL_PORT)
    return _bound(port or ANY_PORT)


def make_server(services: Services, listener: socket.socket) -> Any:
    logging.getLogger("waitress").setLevel(logging.ERROR)
    app = make_app(services)
    return waitress.create_server(app, sockets=[listener], max_request_body_size=MOST_BYTES + 1, threads=THREADS)


def _running_already(folder: GamesFolder) -> InputError:
    file = folder.path / ADDRESS_FILE
    url = file.read_text() if file.exists() else ""
    return InputError(f"`plywood play` is running already, at {url}" if url else "`plywood play` is running already")


def serve(port: int | None, opens_browser: bool) -> None:
    folder = GamesFolder(data_folder() / GAMES_FOLDER)
    try:
        lock = FileLock(folder.path / LOCK_FILE, timeout=0).acquire()
    except Timeout:
        raise _running_already(folder) from None
    with lock, listen(port) as listener:
        url = f"http://{ADDRESS}:{listener.getsockname()[1]}/"
        with suppress(OSError):  # A full disk is for the page to tell of.
            (folder.path / ADDRESS_FILE).write_text(url)
        server = make_server(Services(folder), listener)
        print(f"Play at {url}\nYour games are saved in {folder.path}. Ctrl-C ends this program.", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # Some browsers block.
        server.run()
