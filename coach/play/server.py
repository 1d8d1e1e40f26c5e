"""The page and its requests. It answers only itself: no other machine, and no other site in the same browser."""

import errno
import logging
import threading
import webbrowser
from collections.abc import Callable
from typing import Any

import bottle
import waitress
from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from chess_core.notation import read_games
from chess_core.pages import render_board_page
from coach.play.engines import write_review
from coach.play.game import Setup, Style
from coach.play.shelf import Shelf
from coach.play.table import Table
from plywood_base.errors import InputError
from plywood_base.folders import data_folder
from uci_engine.options import ELO

ADDRESS, USUAL_PORT, ANY_PORT = "127.0.0.1", 8464, 0
GAMES_FOLDER, LOCK_FILE = "games", ".lock"
BAD_REQUEST, FORBIDDEN = 400, 403
LARGEST_REQUEST = 10_000
LEVELS = [*range(ELO.minimum, 2400, 100), *range(2400, ELO.maximum + 1, 300)]
HEADERS = {"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
SETUP = TypeAdapter(Setup)


def _refuse_strangers() -> None:
    """Another Host is a name that was pointed at this machine, and another Origin is another site's page."""
    request = bottle.request
    hosts = [f"{name}:{request.environ['SERVER_PORT']}" for name in (ADDRESS, "localhost")]
    host, origin = request.get_header("Host"), request.get_header("Origin")
    if host not in hosts or origin not in (None, f"http://{host}"):
        raise bottle.HTTPResponse("Plywood answers only its own page.", FORBIDDEN)


def _add_headers() -> None:
    bottle.response.headers.update(HEADERS)


def _review(shelf: Shelf, name: str) -> str:
    source, page = shelf.path_of(name), shelf.path_of(name, ".html")
    if not page.exists() or page.stat().st_mtime_ns <= source.stat().st_mtime_ns:
        write_review(next(read_games(source)), source, page)
    return f"/games/{page.name}"


def _actions(table: Table) -> dict[str, Callable[[dict[str, Any]], object]]:
    return {
        "new": lambda body: table.start(SETUP.validate_python(body["setup"])),
        "move": lambda body: table.play(body["version"], str(body["move"])),
        "take-back": lambda body: table.take_back(body["version"]),
        "play-on": lambda body: table.play_on(body["version"]),
        "resign": lambda body: table.resign(body["version"]),
        "draw": lambda body: table.offer_draw(body["version"]),
        "hint": lambda body: table.hint(body["version"]),
        "review": lambda body: _review(table.shelf, str(body["name"])),
    }


def _reason(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{first['loc'][0] if first['loc'] else 'setup'}: {first['msg']}"
    return str(error) if isinstance(error, InputError | OSError) else "the request cannot be read"


def make_app(table: Table) -> bottle.Bottle:
    app, actions = bottle.Bottle(), _actions(table)
    app.add_hook("before_request", _refuse_strangers)
    app.add_hook("after_request", _add_headers)

    def page() -> str:
        return render_board_page(["coach.play"], "play.html", table.view(), levels=LEVELS, styles=list(Style))

    def act(action: str) -> dict[str, object]:
        try:
            answer = actions[action](bottle.request.json)
        except (ValueError, KeyError, TypeError, OSError) as error:
            bottle.response.status = BAD_REQUEST
            return table.view() | {"error": _reason(error)}
        return table.view() | {"answer": answer}

    def file(name: str, suffix: str) -> Any:
        return bottle.static_file(f"{name}.{suffix}", table.shelf.folder, download=suffix == "pgn")

    app.get("/")(page)
    app.get("/state")(table.view)
    app.post("/<action>")(act)
    app.get("/games/<name:re:[-0-9]+>.<suffix:re:pgn|html>")(file)
    return app


def _listen(app: bottle.Bottle, port: int | None) -> Any:
    """On the usual port if it is free, so that an open page finds a restarted program."""
    try:
        wanted = USUAL_PORT if port is None else port
        return waitress.create_server(app, host=ADDRESS, port=wanted, max_request_body_size=LARGEST_REQUEST, threads=6)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(app, ANY_PORT)
        raise InputError(f"cannot listen on port {wanted}: {error.strerror}") from None


def serve(port: int | None, opens_browser: bool) -> None:
    shelf = Shelf(data_folder() / GAMES_FOLDER)
    try:
        lock = FileLock(shelf.folder / LOCK_FILE, timeout=0).acquire()
    except Timeout:
        raise InputError(f"`plywood play` is running already, by default at http://{ADDRESS}:{USUAL_PORT}/") from None
    logging.getLogger("waitress").setLevel(logging.ERROR)
    with lock:
        server = _listen(make_app(Table(shelf)), port)
        url = f"http://{ADDRESS}:{server.effective_port}/"
        print(
            f"Play at {url}", f"Your games are saved in {shelf.folder}. Ctrl-C ends this program.", sep="\n", flush=True
        )
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # Some browsers block.
        server.run()
