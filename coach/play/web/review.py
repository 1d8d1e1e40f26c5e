"""The review of one game, with the engine at hand."""

import bottle
import chess

from chess_core.boards import parse_fen
from chess_core.facts.outcome import outcome_of
from chess_core.pages import legal_moves_of
from coach.play.library.reviews import summaries_of
from coach.play.services import Services
from coach.play.web.routing import Action, Answer, add_actions, legal_move, render
from coach.review.output.page import MEASURES, game_data, punishment_of, tried_move_data
from coach.review.output.wording import refusal
from plywood_base.errors import InputError


def _board_after(fen: str, moves: list[str]) -> chess.Board:
    board = parse_fen(fen)
    for move in moves:
        board.push_uci(move)
    return board


class ReviewPage:
    """A request gives its position as a start and the moves from there."""

    def __init__(self, services: Services) -> None:
        self._services, self._library = services, services.library

    def page(self, name: str) -> str:
        try:
            listed, game = self._library.game(name), self._library.folder.read(name)
        except InputError as error:
            return render(self._services, "Games", "reviewing.html", {"error": str(error)})
        findings = self._library.reviews.findings(listed)
        if findings is None:
            return render(self._services, "Games", "reviewing.html", {"name": name})
        data = game_data(game, findings, summaries_of(game, findings, listed.sides))
        return render(self._services, "Games", "game_review.html", [data], measures=MEASURES, player=None)

    def progress(self, name: str) -> Answer:
        listed = self._library.game(name)
        if self._library.reviews.digest(listed):
            return {"isDone": True}
        return {"share": self._services.reviewer.hurry(listed)}

    def moves(self, fen: str, moves: list[str]) -> Answer:
        board = _board_after(fen, moves)
        return {"legal": "" if outcome_of(board) else legal_moves_of(board)}

    def try_move(self, fen: str, moves: list[str], move: str) -> Answer:
        board = _board_after(fen, moves)
        return tried_move_data(self._services.coach.judge(board, legal_move(board, move)))

    def practise(self, fen: str, moves: list[str], move: str) -> Answer:
        board = _board_after(fen, moves)
        judgement = self._services.coach.judge(board, legal_move(board, move))
        return {} if judgement.is_accepted else {"refusal": refusal(judgement), "reply": punishment_of(judgement)}

    def why(self, fen: str, moves: list[str]) -> Answer:
        return {"sentences": self._services.coach.explain(_board_after(fen, moves))}


def add_routes(app: bottle.Bottle, services: Services) -> None:
    page = ReviewPage(services)
    app.get("/review/<name>")(page.page)
    actions: dict[str, Action] = {
        "progress": page.progress,
        "moves": page.moves,
        "try": page.try_move,
        "practise": page.practise,
        "why": page.why,
    }
    add_actions(app, "review", actions)
