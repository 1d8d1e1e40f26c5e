"""What `uci_engine` exports: the engine, with the coach's methods added."""

from typing import TYPE_CHECKING

import chess
from chess.engine import Limit

from chess_core.boards import playable
from coach.explain.evaluation import Evaluation
from plywood_base.errors import InputError
from uci_engine import engine
from uci_engine.results import Line, Result
from uci_engine.thinking.running import Search

if TYPE_CHECKING:
    import chess.pgn

    from coach.review.output.data import GameReview

__all__ = ["Engine", "Evaluation", "InputError", "Limit", "Line", "Result", "Search"]


class Engine(engine.Engine):
    """A chess engine that also explains positions and reviews games."""

    def evaluate(self, board: chess.Board) -> Evaluation:
        """The static evaluation: theme by theme, term by term, and as a coach would put it."""
        return Evaluation.of(self.evaluator(), playable(board))

    def review(self, game: "chess.pgn.Game", limit: Limit, *, rating: int | None = None) -> "GameReview":
        """Judge each move of the main line. `limit` is for each position, and `rating` for players without a tag."""
        from coach.review.output.data import review_game  # Late: most programs never review.

        if limit.time is limit.depth is limit.nodes is None:
            raise InputError("review needs a limit for each position: a time, a depth or a node count")
        playable(game.board())
        return review_game(self, game, limit, rating)
