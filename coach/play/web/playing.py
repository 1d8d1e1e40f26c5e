"""The first page: the form for a new game, and the game."""

from dataclasses import asdict

import bottle
import chess

from chess_core.facts.material import points
from chess_core.pages import legal_moves_of, spelt
from coach.play.game import Setup, Style
from coach.play.game_pgn import pgn_of
from coach.play.services import Services
from coach.play.web.drills import weaknesses_of
from coach.play.web.game_view import state_of
from coach.play.web.routing import Action, Answer, add_actions, render
from uci_engine.options import ELO
from uci_engine.people.player import FADE

STRONGEST_HUMAN, WEAKEST_ENGINE = FADE
LEVELS = [*range(ELO.minimum, WEAKEST_ENGINE, 100), *range(WEAKEST_ENGINE, ELO.maximum + 1, 300)]


class PlayPage:
    def __init__(self, services: Services) -> None:
        self._services, self._current = services, services.current

    def state(self) -> Answer:
        return {"state": state_of(self._current.snapshot())}

    def page(self) -> str:
        data = self.state() | {
            "levels": LEVELS,
            "strongestHuman": STRONGEST_HUMAN,
            "usual": asdict(Setup()),
            "firstMoves": legal_moves_of(chess.Board()),
            "points": {chess.piece_symbol(kind): points(kind) for kind in range(chess.QUEEN, chess.PAWN - 1, -1)},
        }
        return render(self._services, "Play", "play.html", data, styles=list(Style), **weaknesses_of(self._services))

    def download(self) -> str:
        """From memory, for when the game cannot be saved."""
        game = self._current.snapshot().game or bottle.abort(404)
        bottle.response.content_type = "application/vnd.chess-pgn"
        bottle.response.set_header("Content-Disposition", f'attachment; filename="{game.name}.pgn"')
        return pgn_of(game)

    def hint(self, version: int) -> Answer:
        return {"answer": spelt(*self._current.hint(version))}

    def draw(self, version: int) -> Answer:
        return {"answer": self._current.offer_draw(version)}


def add_routes(app: bottle.Bottle, services: Services) -> None:
    page, current = PlayPage(services), services.current
    app.get("/")(page.page)
    app.get("/current.pgn")(page.download)
    actions: dict[str, Action] = {
        "watch": current.watch,
        "look-away": current.look_away,
        "new": current.start,
        "resume": current.resume,
        "move": current.play,
        "take-back": current.take_back,
        "play-on": current.play_on,
        "resign": current.resign,
        "draw": page.draw,
        "hint": page.hint,
    }
    add_actions(app, "game", actions, page.state)
