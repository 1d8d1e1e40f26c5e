"""The engine as a Python object. The UCI loop is one of its clients; it knows no UCI text."""

import dataclasses
import functools
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Concatenate, ParamSpec, Self, TypeVar

import chess
import numpy as np
from chess.engine import Limit
from numpy.typing import NDArray

from chess_core.boards import all_playable, playable
from chess_core.bridge import plies_that_matter, with_true_history
from eval.evaluator import Evaluator
from eval.listing import FeatureArrays, feature_arrays
from plywood_base.errors import InputError
from uci_engine import fallback, options
from uci_engine.results import Event, Notice, Result
from uci_engine.settings import Settings, search_parameters
from uci_engine.thinker import Thinker
from uci_engine.thinking.build import ENGINE_BUILD
from uci_engine.thinking.clock import is_unlimited
from uci_engine.thinking.job import Job
from uci_engine.thinking.running import Search

__all__ = ["Engine", "Limit"]

LOGGER = logging.getLogger("plywood")

SEARCHER_OPTIONS = (
    options.HASH,
    options.THREADS,
    options.EVAL_FILE,
    options.NETWORK_FILE,
    options.SELECTIVE,
    options.SYZYGY_PATH,
    options.SYZYGY_LIMIT,
    options.SYZYGY_50_MOVES,
)

P = ParamSpec("P")
T = TypeVar("T")


def _exclusive(method: Callable[Concatenate["Engine", P], T]) -> Callable[Concatenate["Engine", P], T]:
    """One thread at a time, so that what a method has checked still holds when it acts."""

    @functools.wraps(method)
    def locked(engine: "Engine", /, *args: P.args, **keywords: P.kwargs) -> T:
        with engine._lock:
            return method(engine, *args, **keywords)

    return locked


class Engine:
    """A chess engine. It runs one search at a time, and shares no state with other engines.

    `options` are the UCI options by name. The first engine on a machine compiles the search, which
    takes a minute or two. With `wait` false, a search on a clock uses a weak interpreted one meanwhile.
    """

    def __init__(self, options: Mapping[str, object] | None = None, *, wait: bool = True) -> None:
        self._lock = threading.RLock()
        self._settings = Settings()
        self._evaluator: Evaluator | None = None
        self._thinker = Thinker(self._settings)
        self._search: Search | None = None
        self._used = True  # The hash table and histories need clearing before a new game.
        for name, value in (options or {}).items():
            self.set_option(name, value)
        self.wait_until_ready(math.inf if wait else 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @_exclusive
    def close(self) -> None:
        """Stop any search, and close the tablebases."""
        if self._search:
            self._search.__exit__()
        self._settings.change(options.SYZYGY_PATH, "")

    @_exclusive
    def set_option(self, name: str, value: object = None) -> list[str]:
        """Set a UCI option, and return any warnings. If it raises `InputError`, nothing has changed."""
        self._require_idle()
        option = options.find_option(name)
        warnings = self._settings.change(option, option.parse(value))
        if option == options.CLEAR_HASH:
            self.new_game()
        elif option not in options.OPTIONS or option in SEARCHER_OPTIONS:
            self._thinker.outdated, self._evaluator = True, None
        self._thinker.prepare_level()
        return warnings

    def wait_until_ready(self, seconds: float = math.inf) -> bool:
        """Wait at most so long for the compiled search, and say whether it is there."""
        deadline = time.perf_counter() + seconds
        if seconds == math.inf:
            ENGINE_BUILD.load()
        while not fallback.is_compiled():
            if time.perf_counter() + fallback.POLL_SECONDS > deadline:
                return False
            time.sleep(fallback.POLL_SECONDS)
        self._update_searchers()
        return True

    @_exclusive
    def new_game(self) -> None:
        """Forget earlier searches. After this, one thread with a depth or node limit repeats exactly."""
        self._require_idle()
        if self._used:
            self._thinker.forget()
        self._used = False

    @_exclusive
    def scores(self, boards: Iterable[chess.Board]) -> NDArray[np.int64]:
        """The static scores of many boards, in centipawns for White."""
        return self.evaluator().scores(all_playable(boards))

    @_exclusive
    def features(self, boards: Iterable[chess.Board]) -> FeatureArrays:
        """What those scores are made of."""
        return feature_arrays(self.evaluator().lister, all_playable(boards))

    @property
    def threads(self) -> int:
        return self._settings.number(options.THREADS)

    @_exclusive
    def move_chances(self, board: chess.Board, rating: int) -> dict[chess.Move, float]:
        """Not public."""
        self._require_idle()
        self.wait_until_ready()
        self._used = True
        return self._thinker.move_chances(board, rating)

    @_exclusive
    def evaluator(self) -> Evaluator:
        """Not public."""
        self._evaluator = self._evaluator or Evaluator(self._settings.weights, self._settings.network)
        return self._evaluator

    def play(self, board: chess.Board, limit: Limit, *, root_moves: Iterable[chess.Move] | None = None) -> Result:
        """Choose a move, from the book if one is in use."""
        if is_unlimited(limit):
            raise InputError("play needs a limit: a time, clock, depth, node count or mate")
        with self.start(
            with_true_history(playable(board)), limit, root_moves=root_moves, listener=_log_notices
        ) as search:
            return search.wait()

    def analyse(
        self,
        board: chess.Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        root_moves: Iterable[chess.Move] | None = None,
    ) -> Search:
        """Start analysing, until the limit or `stop`. Iterate over the search for its lines."""
        board = with_true_history(playable(board))
        return self.start(board, limit or Limit(), multipv=multipv, root_moves=root_moves, is_analysis=True)

    @_exclusive
    def start(
        self,
        board: chess.Board,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[chess.Move] | None = None,
        is_analysis: bool = False,
        infinite: bool = False,
        ponder: bool = False,
        listener: Callable[[Event], None] | None = None,
    ) -> Search:
        """What `play`, `analyse` and the UCI loop have in common. Not public: the board is taken on trust."""
        started, settings = time.perf_counter(), self._settings
        self._require_idle()
        board, limit = board.copy(stack=plies_that_matter(board)), dataclasses.replace(limit)
        moves = None if root_moves is None else _legal_subset(board, root_moves)
        line_count = settings.number(options.MULTI_PV) if multipv is None else int(options.MULTI_PV.parse(multipv))
        is_analysis = is_analysis or infinite or limit.mate is not None or settings.flag(options.ANALYSE_MODE)
        self._update_searchers()
        if infinite:
            limit = Limit(depth=limit.depth, nodes=limit.nodes, mate=limit.mate)
        job = Job(board, limit, moves, line_count, self._thinker.params, is_analysis)
        budget = self._thinker.plan(job.limit, board.turn)
        if not self._thinker.searchers and (budget.hard < fallback.SECONDS_TO_LOAD or not self.wait_until_ready(0)):
            budget = fallback.waiting_budget(budget, job)
        self._used = True
        self._search = Search(
            lambda control: self._thinker.think(job, control),
            budget,
            started,
            infinite=infinite,
            ponder=ponder,
            listener=listener,
        )
        return self._search

    def _is_searching(self) -> bool:
        return self._search is not None and not self._search.finished

    def _require_idle(self) -> None:
        if self._is_searching():
            raise RuntimeError("the engine is searching: stop the search and wait for it first")

    @_exclusive
    def _update_searchers(self) -> None:
        if not self._thinker.outdated or self._is_searching():
            return
        self._thinker.params = search_parameters(self._settings.weights)
        if ENGINE_BUILD.loaded:
            self._thinker.equip_searchers()
            self._used = False


def _legal_subset(board: chess.Board, moves: Iterable[chess.Move]) -> list[chess.Move]:
    chosen = list(dict.fromkeys(moves))
    for move in chosen:
        if not board.is_legal(move):
            raise InputError(f"illegal root move {move}")
    if not chosen:
        raise InputError("root_moves is empty")
    return [board.parse_uci(move.uci()) for move in chosen]


def _log_notices(event: Event) -> None:
    if isinstance(event, Notice):
        LOGGER.info(event.text)
