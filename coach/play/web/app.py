"""All pages together. They answer only themselves: no other machine, and no other site in the same browser."""

import bottle

from coach.play.services import Services
from coach.play.web import drills, games, playing, review

ADDRESS = "127.0.0.1"
FORBIDDEN = 403
HEADERS = {"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def _refuse_strangers() -> None:
    """Another Host is a name that was pointed at this machine, and another Origin is another site's page."""
    request = bottle.request
    hosts = [f"{name}:{request.environ['SERVER_PORT']}" for name in (ADDRESS, "localhost")]
    host, origin = request.get_header("Host"), request.get_header("Origin")
    if host not in hosts or origin not in (None, f"http://{host}"):
        raise bottle.HTTPResponse("Plywood answers only its own page.", FORBIDDEN)


def _add_headers() -> None:
    bottle.response.headers.update(HEADERS)


def _no_such_page(_: bottle.HTTPError) -> str:
    return '<!doctype html><title>Plywood</title><p>There is no such page. <a href="/">Back to the board</a>'


def make_app(services: Services) -> bottle.Bottle:
    app = bottle.Bottle()
    app.add_hook("before_request", _refuse_strangers)
    app.add_hook("after_request", _add_headers)
    app.error(404)(_no_such_page)
    for page in (playing, games, review, drills):
        page.add_routes(app, services)
    return app
