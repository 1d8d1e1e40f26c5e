"""Carrying out UCI commands on an `Engine`.

Input is always read. A command that needs an idle engine waits in a queue while a search runs,
so `stop` and `isready` are never held up and every `go` gets its own `bestmove`.
"""

import math
import threading
import time
from collections.abc import Callable

import chess

from plywood_base.errors import InputError
from uci_engine import options
from uci_engine.bench import run_bench
from uci_engine.engine import Engine
from uci_engine.fallback import COMPILING
from uci_engine.results import Event, Line, Notice, Progress, Result
from uci_engine.thinking.clock import TimeBudget
from uci_engine.thinking.perft import Perft
from uci_engine.thinking.running import Control, Search
from uci_engine.uci import replies
from uci_engine.uci.channel import Channel
from uci_engine.uci.parse import Go, PositionReader, parse_go, parse_move, parse_setoption

READY_SECONDS = 7.5  # From start-up. Some clients give up on `readyok` after 10.
PERFT_GRACE_SECONDS = 2.0  # Lets `echo go perft 6 | plywood` finish.
EXIT_SECONDS = 0.5


class Session:
    def __init__(self, channel: Channel, started: float) -> None:
        self._channel, self._started = channel, started
        self._engine = Engine(wait=False)
        self._reader = PositionReader()
        self._board: chess.Board | None = chess.Board()  # None after a refused position.
        self._flags = dict.fromkeys((options.CHESS960, options.SHOW_WDL, options.WAIT_FOR_COMPILE), False)
        self._idle = threading.Condition()
        self._search: Search | None = None
        self._spare_move: chess.Move | None = None  # The best that is known, for a search that fails.
        self._counting = False
        self._queue: list[tuple[str, str]] = []
        self._at_once: dict[str, Callable[[], None]] = {
            "isready": self._isready,
            "stop": self._stop,
            "ponderhit": self._ponderhit,
        }
        self._when_idle: dict[str, Callable[[str], None]] = {
            "setoption": self._setoption,
            "ucinewgame": self._ucinewgame,
            "position": self._position,
            "go": self._go,
            "d": lambda _: channel.send(*replies.board_lines(self._current_board())),
            "eval": self._eval,
            "bench": self._bench,
            "lost": self._lose_position,  # A line that could not be read may have been a position.
        }

    def handle(self, name: str, arguments: str) -> None:
        with self._idle:
            try:
                if name in self._at_once:
                    self._at_once[name]()
                elif name in self._when_idle and self._search:
                    self._queue.append((name, arguments))
                elif name in self._when_idle:
                    self._when_idle[name](arguments)
            except InputError as error:
                self._channel.tell(error)
            except Exception as error:  # A GUI can do nothing with a dead engine.
                self._channel.tell(f"{name} failed: {error!r}")

    def close(self) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._counting, PERFT_GRACE_SECONDS)
            self._stop()
            self._idle.wait_for(lambda: not self._search, EXIT_SECONDS)

    def _isready(self) -> None:
        if not self._search:
            patient = self._flags[options.WAIT_FOR_COMPILE]
            self._engine.wait_until_ready(math.inf if patient else self._started + READY_SECONDS - time.perf_counter())
        self._channel.send("readyok")

    def _stop(self) -> None:
        if self._search:
            self._search.stop()
            if self._queue:
                self._queue.append(("stop", ""))

    def _ponderhit(self) -> None:
        if self._search:
            self._search.ponderhit()
            if self._queue:
                self._queue.append(("ponderhit", ""))

    def _setoption(self, arguments: str) -> None:
        name, text = parse_setoption(arguments)
        option = options.find_option(name)
        if option == options.DEBUG_LOG:
            self._channel.log_to(str(option.parse(text)))
        for warning in self._engine.set_option(name, text):
            self._channel.tell(warning)
        if option in self._flags:
            self._flags[option] = bool(option.parse(text))
        if option == options.CHESS960 and self._board and not self._board.move_stack:
            self._board = self._board.copy()
            self._board.chess960 = self._flags[option]

    def _ucinewgame(self, _: str) -> None:
        self._engine.wait_until_ready(0)
        self._engine.new_game()

    def _lose_position(self, _: str) -> None:
        self._board = None

    def _position(self, arguments: str) -> None:
        self._board = None
        self._board = self._reader.read(arguments, self._flags[options.CHESS960])

    def _current_board(self) -> chess.Board:
        if self._board is None:
            raise InputError("there is no position, as the last one was refused")
        return self._board

    def _need_compiled_code(self) -> None:
        if not self._engine.wait_until_ready(0):
            self._channel.tell(COMPILING)
            self._engine.wait_until_ready()

    def _eval(self, _: str) -> None:
        self._need_compiled_code()
        self._channel.send(*replies.evaluation_lines(self._engine.evaluator().explain(self._current_board())))

    def _bench(self, _: str) -> None:
        self._need_compiled_code()
        for line in run_bench():
            self._channel.send(line)

    def _go(self, arguments: str) -> None:
        go = parse_go(arguments)
        for complaint in go.complaints:
            self._channel.tell(complaint)
        if go.perft is not None:
            self._start_perft(go.perft)
            return
        self._spare_move = None
        try:
            board = self._current_board()
            root_moves = self._root_moves(board, go)
            self._spare_move = next(iter(root_moves or board.legal_moves), None)
            self._search = self._engine.start(
                board,
                go.limit,
                root_moves=root_moves,
                infinite=go.infinite,
                ponder=go.ponder,
                listener=self._report,
            )
        except Exception as error:  # Whatever went wrong, the GUI is owed a bestmove.
            self._channel.tell(error)
            self._start_task(lambda control: Result(None, []), go, self._report)

    def _start_task(self, task: Callable[[Control], Result], go: Go, listener: Callable[[Event], None]) -> None:
        self._search = Search(
            task, TimeBudget(), time.perf_counter(), infinite=go.infinite, ponder=go.ponder, listener=listener
        )

    def _root_moves(self, board: chess.Board, go: Go) -> list[chess.Move] | None:
        moves = []
        for word in go.searchmoves:
            try:
                moves.append(parse_move(board, word))
            except InputError as error:
                self._channel.tell(f"searchmoves: {error}")
        return [move for move in moves if move] or None

    def _start_perft(self, depth: int) -> None:
        self._need_compiled_code()
        perft = Perft(self._current_board(), depth)

        def count(control: Control) -> Result:
            control.on_stop = perft.stop
            total = 1 if depth == 0 else 0
            if control.stopped:
                perft.stop()
            for move, leaves in perft.divide():
                self._channel.send(f"{move}: {leaves}")
                total += leaves
            if perft.stopped:
                self._channel.tell("perft stopped")
            else:
                self._channel.send("", f"Nodes searched: {total}")
            return Result(None, [])

        self._counting = True
        self._start_task(count, Go(), lambda _: self._finish())

    def _report(self, event: Event) -> None:
        match event:
            case Line():
                if event.rank == 1 and event.pv:
                    self._spare_move = event.pv[0]
                self._channel.send(replies.info_line(event, self._flags[options.SHOW_WDL]))
            case Progress():
                self._channel.send(replies.progress_line(event))
            case Notice():
                self._channel.tell(event.text)
            case Result(move=None):
                self._finish(replies.bestmove_line(Result(self._spare_move, [])))
            case Result():
                self._finish(replies.bestmove_line(event))

    def _finish(self, *last_lines: str) -> None:
        with self._idle:
            self._channel.send(*last_lines)
            self._search, self._counting = None, False
            queued, self._queue = self._queue, []
            for command in queued:
                self.handle(*command)
            self._idle.notify_all()
