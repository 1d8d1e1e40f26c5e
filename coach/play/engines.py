"""The two engines at the table: the opponent, and the coach, who always has full strength."""

import threading
from pathlib import Path

import chess
import chess.pgn

from coach.play.game import Setup, Style
from coach.review.judging.judge import Judge
from coach.review.judging.review import Reviewer
from coach.review.judging.summary import Summary
from coach.review.lines.scores import MATE
from coach.review.output.page import game_data, write_games
from coach.review.output.wording import blame
from coach.wording import side_name
from uci_engine import options
from uci_engine.engine import Engine, Limit

COACH_LIMIT, HINT_LIMIT, REVIEW_LIMIT = Limit(nodes=30_000), Limit(nodes=200_000), Limit(nodes=50_000)
FIRST_DRAWN_MOVE, LEVEL, LOSING = 25, 30, -150


class Opponent:
    def __init__(self) -> None:
        self._engine, self._lock = Engine({options.LIMIT_STRENGTH.name: True}), threading.Lock()
        self._style = Style.DEFAULT

    def move(self, board: chess.Board, setup: Setup, seconds: float) -> chess.Move:
        with self._lock:
            if setup.style != self._style:
                self._engine.set_option(options.EVAL_FILE.name, setup.style)
                self._style = setup.style
            self._engine.set_option(options.ELO.name, setup.level)
            move = self._engine.play(board, Limit(time=seconds)).move
        assert move is not None
        return move


class Coach:
    def __init__(self) -> None:
        self._engine, self._lock = Engine(), threading.Lock()

    def advice(self, board: chess.Board) -> str:
        """On its last move, if that is a blunder."""
        before = board.copy()
        move = before.pop()
        with self._lock:
            judgement = Judge(self._engine, COACH_LIMIT).judge(before, move)
        if not (judgement.needs_warning and judgement.verdict):
            return ""
        return f"{before.variation_san([move])}?? {blame(before, judgement.verdict, judgement.reason)}"

    def hint(self, board: chess.Board) -> chess.Move:
        with self._lock:
            move = self._engine.play(board, HINT_LIMIT).move
        assert move is not None
        return move

    def would_draw(self, board: chess.Board, side: chess.Color) -> bool:
        """If the side is losing, or the game has long been level."""
        with self._lock:
            score = self._engine.play(board, COACH_LIMIT).lines[0].score.pov(side).score(mate_score=MATE)
        return score <= LOSING or (score <= LEVEL and board.fullmove_number >= FIRST_DRAWN_MOVE)


def write_review(game: chess.pgn.Game, source: Path, page: Path) -> None:
    """Of the person's moves, by an engine of its own, so that a game can go on meanwhile."""
    sides = [side for side in chess.COLORS if f"{side_name(side)}Elo" not in game.headers] or chess.COLORS
    level = game.headers.get(f"{side_name(not sides[0])}Elo", "")  # People pick a level near their own.
    with Engine() as engine:
        findings = list(Reviewer(engine, REVIEW_LIMIT, int(level) if level.isdecimal() else None).review(game, sides))
    players = {
        side: Summary(game.headers[side_name(side)]).add_game(findings[side != game.turn() :: 2]) for side in sides
    }
    write_games(page, source, [game_data(game, findings, players)], None, [])
