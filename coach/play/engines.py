"""The engines that a person meets: the opponent, and the coach, who always has full strength."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import chess

from coach.explain.position import explain_in_sentences
from coach.play.game import Setup, Style
from coach.review.judging.judge import Judge
from coach.review.judging.judgement import Judgement
from uci_engine import options
from uci_engine.engine import Engine, Limit

JUDGING_LIMIT, HINT_LIMIT = Limit(nodes=30_000), Limit(nodes=200_000)
FIRST_DRAWN_MOVE = 25
LEVEL, LOSING = 30, -150  # Centipawns.


class SharedEngine:
    """An engine that threads take turns with. After an error, the next one gets a new engine."""

    def __init__(self, settings: Mapping[str, object] | None = None) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._engine: Engine | None = Engine(settings)

    @property
    def is_borrowed(self) -> bool:
        return self._lock.locked()

    @contextmanager
    def borrowed(self) -> Iterator[Engine]:
        with self._lock:
            engine, self._engine = self._engine or Engine(self._settings), None
            yield engine
            self._engine = engine


def _chosen_move(engine: Engine, board: chess.Board, limit: Limit) -> chess.Move:
    move = engine.play(board, limit).move
    assert move is not None
    return move


class Opponent:
    def __init__(self) -> None:
        self._style, self._engine = Style.DEFAULT, self._engine_for(Style.DEFAULT)

    @property
    def is_thinking(self) -> bool:
        return self._engine.is_borrowed

    @staticmethod
    def _engine_for(style: Style) -> SharedEngine:
        return SharedEngine({options.LIMIT_STRENGTH.name: True, options.EVAL_FILE.name: style})

    def move(self, board: chess.Board, setup: Setup, seconds: float) -> chess.Move:
        if setup.style != self._style:
            self._style, self._engine = setup.style, self._engine_for(setup.style)
        with self._engine.borrowed() as engine:
            engine.set_option(options.ELO.name, setup.level)
            return _chosen_move(engine, board, Limit(time=seconds))


class Coach:
    def __init__(self) -> None:
        self._engine = SharedEngine()

    @property
    def is_thinking(self) -> bool:
        return self._engine.is_borrowed

    def judge(self, board: chess.Board, move: chess.Move) -> Judgement:
        with self._engine.borrowed() as engine:
            return Judge(engine, JUDGING_LIMIT).judge(board, move)

    def warning(self, board: chess.Board) -> Judgement | None:
        """Of the last move, if the person should be offered it back."""
        before = board.copy()
        move = before.pop()
        judgement = self.judge(before, move)
        return judgement if judgement.needs_warning else None

    def hint(self, board: chess.Board) -> chess.Move:
        with self._engine.borrowed() as engine:
            return _chosen_move(engine, board, HINT_LIMIT)

    def explain(self, board: chess.Board) -> list[str]:
        with self._engine.borrowed() as engine:
            return explain_in_sentences(engine, board)

    def would_draw(self, board: chess.Board) -> bool:
        """Whether the side that is not to move takes a draw: it is losing, or the game has long been level."""
        with self._engine.borrowed() as engine:
            score = -Judge(engine, JUDGING_LIMIT).best(board).score
        return score <= LOSING or (score <= LEVEL and board.fullmove_number >= FIRST_DRAWN_MOVE)
