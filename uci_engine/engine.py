"""The engine as a Python object. The UCI loop is one of its clients; it knows no UCI text."""

import dataclasses
import functools
import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Concatenate, ParamSpec, Self, TypeVar

import chess
from chess.engine import Limit

from chess_core.boards import playable
from chess_core.bridge import with_true_history
from chess_core.constants import FIFTY_MOVE_PLIES
from eval.evaluator import Evaluation, Evaluator
from eval.weights.packing import pack_weights
from plywood_base.errors import InputError
from plywood_base.jit.records import erase
from uci_engine import options, stand_in
from uci_engine.results import Event, Line, Notice, Result, to_pov_score
from uci_engine.search.scores import DRAW, MATE
from uci_engine.settings import Settings, search_parameters
from uci_engine.textbook.player import think
from uci_engine.thinking.build import ENGINE_BUILD
from uci_engine.thinking.clock import Budget, is_unlimited, plan_budget
from uci_engine.thinking.job import Job, Probing
from uci_engine.thinking.running import Control, Search
from uci_engine.thinking.searcher import Searcher
from uci_engine.thinking.strength import Handicap, elo_of_skill, handicap_for
from uci_engine.thinking.team import TeamSearch

__all__ = ["Engine", "Evaluation", "InputError", "Limit", "Line", "Result", "Search"]

LOGGER = logging.getLogger("plywood")

PROBING_SHARE = 0.7  # Of the hard limit.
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
    takes a minute or two. With `wait` false it plays with a weak interpreted search meanwhile.
    """

    def __init__(self, options: Mapping[str, object] | None = None, *, wait: bool = True) -> None:
        self._lock = threading.RLock()
        self._settings = Settings()
        self._searchers: list[Searcher] = []  # Empty until the compiled search is there.
        self._evaluator: Evaluator | None = None
        self._params = search_parameters(self._settings.weights)
        self._search: Search | None = None
        self._outdated = True  # The searchers have yet to hear of the settings.
        self._used = True  # The hash table and histories need clearing before a new game.
        self._contempt = 0  # White's, as the scores in the hash table have it.
        self._random = random.Random()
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
            self._outdated, self._evaluator = True, None
        return warnings

    def wait_until_ready(self, seconds: float = math.inf) -> bool:
        """Wait at most so long for the compiled search, and say whether it is there."""
        deadline = time.perf_counter() + seconds
        if seconds == math.inf:
            ENGINE_BUILD.load()
        while not stand_in.is_compiled():
            if time.perf_counter() + stand_in.POLL_SECONDS > deadline:
                return False
            time.sleep(stand_in.POLL_SECONDS)
        self._update_searchers()
        return True

    @_exclusive
    def new_game(self) -> None:
        """Forget earlier searches. After this, one thread with a depth or node limit repeats exactly."""
        self._require_idle()
        if self._used:
            erase(self._settings.table)
            for searcher in self._searchers:
                searcher.forget()
        self._used = False

    @_exclusive
    def evaluate(self, board: chess.Board) -> Evaluation:
        """The static evaluation, theme by theme and term by term."""
        return self.evaluator().explain(playable(board))

    @property
    def threads(self) -> int:
        return self._settings.number(options.THREADS)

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
        board, limit = board.copy(stack=min(board.halfmove_clock, FIFTY_MOVE_PLIES)), dataclasses.replace(limit)
        moves = None if root_moves is None else _legal_subset(board, root_moves)
        line_count = settings.number(options.MULTI_PV) if multipv is None else int(options.MULTI_PV.parse(multipv))
        is_analysis = is_analysis or infinite or limit.mate is not None or settings.flag(options.ANALYSE_MODE)
        self._update_searchers()
        if infinite:
            limit = Limit(depth=limit.depth, nodes=limit.nodes, mate=limit.mate)
        job = Job(board, limit, moves, line_count, self._params, is_analysis)
        budget = self._plan(job.limit, board.turn)
        if not self._searchers and (budget.hard < stand_in.SECONDS_TO_LOAD or not self.wait_until_ready(0)):
            budget = stand_in.waiting_budget(budget, job)
        self._used = True
        self._search = Search(
            lambda control: self._think(job, control),
            budget,
            started,
            infinite=infinite,
            ponder=ponder,
            listener=listener,
        )
        return self._search

    def _plan(self, limit: Limit, turn: chess.Color) -> Budget:
        overhead = self._settings.number(options.MOVE_OVERHEAD) / 1000
        return plan_budget(limit, turn, overhead, self._settings.flag(options.PONDER), self._params)

    def _is_searching(self) -> bool:
        return self._search is not None and not self._search.finished

    def _require_idle(self) -> None:
        if self._is_searching():
            raise RuntimeError("the engine is searching: stop the search and wait for it first")

    @_exclusive
    def _update_searchers(self) -> None:
        if not self._outdated or self._is_searching():
            return
        self._params = search_parameters(self._settings.weights)
        if ENGINE_BUILD.loaded:
            self._equip_searchers()
            self._used = False

    def _equip_searchers(self) -> None:
        settings = self._settings
        self._searchers = settings.searchers
        packed = pack_weights(settings.weights)
        for searcher in self._searchers:
            searcher.use_table(settings.table)
            searcher.use_weights(packed)
            searcher.use_network(settings.network)
            searcher.use_parameters(self._params)
            searcher.forget()
            searcher.state.selective = settings.flag(options.SELECTIVE)
        erase(settings.table)  # Its scores may be outdated, and new memory is slow until first written.
        self._outdated = False

    def _think(self, job: Job, control: Control) -> Result:
        board, settings = job.board, self._settings
        if not any(board.generate_legal_moves()):
            line = Line([], to_pov_score(-MATE if board.is_check() else DRAW, board.turn), 0, 0, 0, 0.0)
            control.report(line)
            return Result(None, [line])
        try:
            if not job.is_analysis and settings.flag(options.OWN_BOOK) and settings.book:
                move = settings.book.choose(board, job.moves)
                if move:
                    control.report(Notice(f"book move {move}"))
                    return Result(move, [])
            job = self._consult_tablebases(job, control)
        except InputError as error:
            control.report(Notice(str(error)))

        algorithm = settings.text(options.ALGORITHM)
        if not self._searchers:
            if result := stand_in.play_until_compiled(algorithm, job, control):
                return result
            self._take_over(job, control)
        if algorithm != "plywood":
            return think(algorithm, job, Evaluator(settings.weights), control)
        return self._search_compiled(job, control)

    def _take_over(self, job: Job, control: Control) -> None:
        """From the stand-in, in the middle of a search. The thinking time starts again, on the clock that is left."""
        self._equip_searchers()
        waited = control.clock_used()
        budget = self._plan(stand_in.after_waiting(job.limit, waited), job.board.turn)
        control.budget = Budget(control.elapsed() + budget.soft, waited + budget.hard)

    def _handicap(self) -> Handicap | None:
        settings = self._settings
        if settings.flag(options.LIMIT_STRENGTH):
            return handicap_for(settings.number(options.ELO))
        return handicap_for(elo_of_skill(settings.number(options.SKILL_LEVEL)))

    def _apply_contempt(self, job: Job) -> None:
        own = 0 if job.is_analysis else self._settings.number(options.CONTEMPT)
        for_white = own if job.board.turn == chess.WHITE else -own
        if for_white != self._contempt:
            erase(self._settings.table)
        self._contempt = for_white
        for searcher in self._searchers:
            searcher.use_contempt(for_white)

    def _consult_tablebases(self, job: Job, control: Control) -> Job:
        settings = self._settings
        if not settings.tablebases or self._handicap() or job.limit.mate is not None:
            return job
        most_men, fifty_move_rule = settings.number(options.SYZYGY_LIMIT), settings.flag(options.SYZYGY_50_MOVES)
        verdict = None
        if job.board.occupied.bit_count() <= most_men:
            verdict = settings.tablebases.judge(
                job.board,
                job.moves or list(job.board.legal_moves),
                fifty_move_rule,
                lambda: control.stopped or control.elapsed() > control.budget.hard * PROBING_SHARE,
            )
        if verdict:
            job = dataclasses.replace(job, moves=verdict.moves, verdict=verdict)
        if verdict and not verdict.needs_search:  # All moves would score alike, and the search could not choose.
            return job
        probing = Probing(
            settings.tablebases.table_set, most_men, settings.number(options.SYZYGY_DEPTH), fifty_move_rule
        )
        return dataclasses.replace(job, probing=probing)

    def _search_compiled(self, job: Job, control: Control) -> Result:
        searchers, handicap = self._searchers, self._handicap()
        self._apply_contempt(job)
        searchers[0].state.noise = handicap.noise if handicap else 0
        if handicap:
            searchers = searchers[:1]
            searchers[0].state.noise_seed = self._random.getrandbits(63) | 1
            nodes = min(handicap.nodes, job.limit.nodes or handicap.nodes)
            job = dataclasses.replace(job, limit=dataclasses.replace(job.limit, nodes=nodes))
        return TeamSearch(searchers, job, control).run()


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
