"""What the pages' routes share: typed requests, errors that a page can show, and the frame of a page."""

from collections.abc import Callable, Mapping
from typing import Any

import bottle
import chess
from pydantic import ValidationError, validate_call

from chess_core.pages import render_board_page
from coach.play.services import Services
from coach.play.wording import cause_of
from plywood_base.errors import InputError, quoted

BAD_REQUEST, SERVER_ERROR = 400, 500
TEMPLATES = ["coach.play", "coach.review.output"]

Answer = dict[str, Any]
Action = Callable[..., Answer | None]


def _failure(error: Exception) -> Answer:
    bottle.response.status = BAD_REQUEST if isinstance(error, ValueError | bottle.HTTPError) else SERVER_ERROR
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return {"error": f"{first['loc'][-1]}: {first['msg'].lower()}"}
    return {"error": "the request cannot be read" if isinstance(error, bottle.HTTPError) else cause_of(error)}


def _arguments() -> dict[str, Any]:
    body = bottle.request.json or {}
    if not isinstance(body, dict):
        raise InputError("the request cannot be read")
    return body


def add_actions(
    app: bottle.Bottle, prefix: str, actions: Mapping[str, Action], always: Callable[[], Answer] = dict
) -> None:
    """An action's arguments come from the request's JSON, by name, and are checked against their annotations.

    What `always` returns is a part of every answer, also of a failure's.
    """

    def route_for(action: Action) -> Callable[[], Answer]:
        checked = validate_call(action)

        def route() -> Answer:
            try:
                answer = checked(**_arguments()) or {}
            except Exception as error:  # Whatever it is, the page must hear of it.
                answer = _failure(error)
            return always() | answer

        return route

    for name, action in actions.items():
        app.post(f"/api/{prefix}/{name}")(route_for(action))


def render(services: Services, section: str, template: str, data: object, **values: object) -> str:
    """`section` is the tab that the page belongs to."""
    return render_board_page(TEMPLATES, template, data, section=section, due=services.due_drills(), **values)


def legal_move(board: chess.Board, text: str) -> chess.Move:
    try:
        if move := board.parse_uci(text):
            return move
    except ValueError:
        pass
    raise InputError(f"{quoted(text)} cannot be played here")
