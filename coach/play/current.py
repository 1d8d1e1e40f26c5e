"""The game on the board, with its clock and its engines. Any thread may call on it."""

import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import chess

from chess_core.facts.outcome import Outcome, Termination
from coach.play.engines import Coach, Opponent
from coach.play.folder import GamesFolder
from coach.play.game import CasualGame, Setup
from coach.play.game_pgn import game_of
from coach.play.saving import GameSaver
from coach.review.judging.judgement import Judgement
from plywood_base.errors import InputError

THINKING_SECONDS = (0.5, 1.5)
MOVES_TO_GO = 40  # The opponent never takes more of its clock than this share.
SAVE_SECONDS = 1.0  # A restart gives back at most about so much of a running clock.
WAIT_SECONDS = 1.0  # For news, before a page is answered all the same.
WATCH_SECONDS = 3.0  # The clock stops so long after a page last asked.
DATE_FORMAT = "%Y.%m.%d"


@dataclass(frozen=True)
class GameSnapshot:
    version: int  # It rises with every change.
    game: CasualGame | None
    warning: Judgement | None  # The coach's, of the person's last move.
    is_clock_running: bool
    save_error: OSError | None
    opponent_error: Exception | None
    coach_error: Exception | None


def _thinking_seconds(game: CasualGame) -> float:
    seconds, left = random.uniform(*THINKING_SECONDS), game.seconds_left(game.turn)
    return seconds if left is None else min(seconds, left / MOVES_TO_GO + game.setup.increment / 2, left / 2)


def _copy_of(game: CasualGame) -> CasualGame:
    return replace(game, moves=[*game.moves], clocks=[*game.clocks])


class CurrentGame:
    """The clock runs only while a page shows it. A page says so by `watch`, again and again."""

    def __init__(
        self, folder: GamesFolder, opponent: Opponent, coach: Coach, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._folder, self._opponent, self._coach, self._now = folder, opponent, coach, now
        self._saver, self._lock = GameSaver(folder), threading.Condition()
        self._game = self._saver.load()
        self._warning: Judgement | None = None
        self._save_error: OSError | None = None
        self._opponent_error: Exception | None = None
        self._coach_error: Exception | None = None
        self._ticked = self._saved = self._watched_until = now()
        self._version = time.time_ns() // 1000  # Above any that a page has from an earlier run.
        self.on_end: Callable[[], None] = lambda: None  # Called when a game is over and saved.
        with self._lock:
            self._start_answer()

    def snapshot(self) -> GameSnapshot:
        with self._lock:
            self._tick()
            is_running = self._is_clock_running() and self._now() < self._watched_until
            game, errors = self._game and _copy_of(self._game), (self._opponent_error, self._coach_error)
            return GameSnapshot(self._version, game, self._warning, is_running, self._save_error, *errors)

    def watch(self, version: int | None = None) -> None:
        """Lets the clock run for a while. If the page's version is the latest, waits a moment for a change."""
        with self._lock:
            self._tick()
            self._watched_until = self._now() + WATCH_SECONDS
            if version == self._version:
                left = self._game.seconds_left(self._game.turn) if self._game and self._is_clock_running() else None
                self._lock.wait(min(WAIT_SECONDS, left or WAIT_SECONDS))

    def look_away(self) -> None:
        with self._lock:
            self._tick()
            self._watched_until = self._now()
            if self._is_clock_running():
                self._save()

    def start(self, setup: Setup) -> None:
        setup.check()
        with self._lock:
            self._turn_to(CasualGame(self._folder.free_name(), time.strftime(DATE_FORMAT), setup), is_saved=False)

    def resume(self, name: str) -> None:
        with self._lock:
            if self._game and self._game.name == name:
                return
            has_coach = self._game.setup.has_coach if self._game else True
            game = game_of(self._folder.read(name), name, has_coach)
            if game.outcome():
                raise InputError("that game is over")
            self._turn_to(game, is_saved=True)

    def play(self, version: int, move: str) -> None:
        with self._lock:
            self._persons_turn(version).play(move)
            self._changed()

    def take_back(self, kept: int) -> None:
        """`kept` is how many plies the page expects to be left, so that a repeated request takes no more back."""
        with self._lock:
            game = self._current()
            if game.plies_before_own_move != kept:
                raise InputError("the game has moved on")
            if game.outcome():
                copy = replace(_copy_of(game), name=self._folder.free_name())
                copy.take_back()
                self._turn_to(copy, is_saved=False)
            else:
                game.take_back()
                self._changed()

    def play_on(self, version: int) -> None:
        """After the coach's warning, or after the opponent's engine has failed."""
        with self._lock:
            self._current(version).is_coached = True
            self._changed()

    def resign(self) -> None:
        with self._lock:
            game = self._current()
            if not game.outcome():
                game.decision = Outcome(Termination.RESIGNATION, not game.setup.side)
                self._changed()

    def offer_draw(self, version: int) -> bool:
        with self._lock:
            board = self._persons_turn(version).board()
        is_accepted = self._coach.would_draw(board)
        if is_accepted:
            with self._lock:
                self._persons_turn(version).decision = Outcome(Termination.AGREEMENT)
                self._changed()
        return is_accepted

    def hint(self, version: int) -> tuple[chess.Board, chess.Move]:
        with self._lock:
            board = self._persons_turn(version).board()
        move = self._coach.hint(board)
        with self._lock:
            self._persons_turn(version)
        return board, move

    def _current(self, version: int | None = None) -> CasualGame:
        self._tick()
        if not self._game or version not in (None, self._version):
            raise InputError("the game has moved on")
        return self._game

    def _persons_turn(self, version: int) -> CasualGame:
        game = self._current(version)
        if game.outcome() or not game.is_persons_turn:
            raise InputError("it is not your move")
        return game

    def _turn_to(self, game: CasualGame, is_saved: bool) -> None:
        self._tick()
        self._game = game
        self._saver.turn_to(game, is_saved)
        self._changed()

    def _is_clock_running(self) -> bool:
        return self._game is not None and self._game.is_clock_running() and not self._opponent_error

    def _tick(self) -> None:
        now, game = self._now(), self._game
        watched_seconds = min(now, self._watched_until) - self._ticked
        self._ticked = now
        if game and watched_seconds > 0 and self._is_clock_running():
            game.let_pass(watched_seconds)
            if game.decision:
                self._changed()
                return
        is_save_due = self._save_error or (watched_seconds > 0 and self._is_clock_running())
        if is_save_due and now > self._saved + SAVE_SECONDS:
            self._save()

    def _save(self) -> None:
        try:
            self._saver.save()
            self._save_error = None
        except OSError as error:
            self._save_error = error
        self._saved = self._ticked = self._now()  # A slow disk costs nobody time.

    def _announce(self) -> None:
        self._version += 1
        self._lock.notify_all()

    def _changed(self) -> None:
        self._warning = self._opponent_error = None
        self._announce()
        self._save()
        self._start_answer()
        if self._game and self._game.outcome():
            self.on_end()

    def _start_answer(self) -> None:
        game = self._game
        if game and (game.awaits_coach or not (game.is_persons_turn or game.outcome())):
            answer = self._ask_coach if game.awaits_coach else self._ask_opponent
            threading.Thread(target=answer, args=[_copy_of(game), self._version], daemon=True).start()

    def _ask_coach(self, game: CasualGame, version: int) -> None:
        warning, failure = None, None
        try:
            warning = self._coach.warning(game.board())
        except Exception as error:  # Whatever it is, the page must hear of it.
            failure = error
        with self._lock:
            self._tick()
            if version != self._version:
                return
            self._warning, self._coach_error = warning, failure
            if warning:
                self._announce()
            else:
                self.play_on(version)

    def _ask_opponent(self, game: CasualGame, version: int) -> None:
        seconds = _thinking_seconds(game)
        due = time.monotonic() + seconds
        try:
            move = self._opponent.move(game.board(), game.setup, seconds)
            time.sleep(max(due - time.monotonic(), 0))
            with self._lock:
                self._current(version).play(move.uci())
                self._changed()
        except Exception as error:  # Whatever it is, the page must hear of it, unless the game has moved on.
            with self._lock:
                self._tick()
                if version == self._version:
                    self._opponent_error = error
                    self._announce()
