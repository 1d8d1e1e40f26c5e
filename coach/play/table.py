"""The game in progress, with its clock and its engines. Any thread may call on it."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import chess

from chess_core.boards import parse_fen
from chess_core.pages import legal_moves_of, spelt
from coach.play.engines import Coach, Opponent
from coach.play.game import Cause, Ending, Game, Setup
from coach.play.shelf import GAME, Shelf
from coach.play.wording import describe_ending, player_name
from plywood_base.errors import InputError

THINKING_SECONDS = (0.5, 1.5)
MOVES_TO_GO = 40  # It never takes more of its clock than this share.
SAVE_SECONDS = 1.0  # A restart gives back at most about so much of a running clock.


class Table:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self._opponent, self._coach = shelf, Opponent(), Coach()
        self._lock, self._game = threading.RLock(), shelf.current()
        self._ticked = self._saved = time.monotonic()
        self._version = time.time_ns() // 1000  # Of the game. A page that has not seen this one may not act on it.
        self._changed()

    def _tick(self) -> None:
        now, game = time.monotonic(), self._game
        if game and game.is_clock_running():
            game.let_pass(now - self._ticked)
            if game.verdict:
                self._changed()
            elif now > self._saved + SAVE_SECONDS:
                self.shelf.save_state(game)
                self._saved = now
        self._ticked = now

    def _changed(self) -> None:
        self._version += 1
        if game := self._game:
            self.shelf.save(game)
            if self._is_due(game):
                threading.Thread(target=self._answer, args=[self._version], daemon=True).start()

    def _is_due(self, game: Game) -> bool:
        """Whether the coach or the opponent has something to do."""
        is_theirs = game.turn != game.setup.side and not game.advice and not game.verdict
        return is_theirs and (self._needs_coach(game) or not game.ending())

    def _needs_coach(self, game: Game) -> bool:
        return game.setup.has_coach and bool(game.moves) and not game.is_coached

    def _answer(self, version: int) -> None:
        with self._lock:
            if version != self._version or not (game := self._game):
                return
            board, needs_coach, left = game.board(), self._needs_coach(game), game.seconds_left(game.turn)
        if needs_coach:
            advice = self._coach.advice(board)
        else:
            seconds = random.uniform(*THINKING_SECONDS)
            seconds = seconds if left is None else min(seconds, left / MOVES_TO_GO + game.setup.increment / 2, left / 2)
            due, move = time.monotonic() + seconds, self._opponent.move(board, game.setup, seconds)
            time.sleep(max(due - time.monotonic(), 0))
        with self._lock:
            self._tick()
            if version != self._version:
                return
            if needs_coach:
                game.advice, game.is_coached = advice, True
            else:
                game.play(move.uci())
            self._changed()

    @contextmanager
    def _changing(self, version: int) -> Iterator[Game]:
        with self._lock:
            yield self._current(version)
            self._changed()

    def _current(self, version: int, while_playing: bool = False) -> Game:
        self._tick()
        if not self._game or version != self._version:
            raise InputError("the game has moved on")
        if while_playing and (self._game.ending() or self._game.turn != self._game.setup.side):
            raise InputError("it is not your move")
        return self._game

    def start(self, setup: Setup) -> None:
        parse_fen(setup.fen)
        with self._lock:
            game = self.shelf.new_game(setup)
            if game.ending():
                raise InputError("the game is already over in that position")
            self._tick()
            self._game = game
            self._changed()

    def play(self, version: int, move: str) -> None:
        with self._lock:
            self._current(version, while_playing=True).play(move)
            self._changed()

    def take_back(self, version: int) -> None:
        with self._changing(version) as game:
            game.take_back()

    def play_on(self, version: int) -> None:
        with self._changing(version) as game:
            game.advice = ""

    def resign(self, version: int) -> None:
        with self._changing(version) as game:
            game.verdict, game.advice = game.ending() or Ending(Cause.RESIGNATION, not game.setup.side), ""

    def offer_draw(self, version: int) -> bool:
        with self._lock:
            board = self._current(version, while_playing=True).board()
        if is_accepted := self._coach.would_draw(board, not board.turn):
            with self._changing(version) as game:
                game.verdict = Ending(Cause.AGREEMENT)
        return is_accepted

    def hint(self, version: int) -> str:
        with self._lock:
            board = self._current(version, while_playing=True).board()
        return spelt(board, self._coach.hint(board))

    def view(self) -> dict[str, object]:
        """All that the page draws."""
        with self._lock:
            self._tick()
            state = {"version": self._version, "games": self.shelf.names(), "folder": str(self.shelf.folder)}
            return {**state, "game": self._game and self._game_view(self._game)}

    def _game_view(self, game: Game) -> dict[str, object]:
        board, ending = game.board(), game.ending()
        replay, moves = board.root(), []
        for move in board.move_stack:
            moves.append(spelt(replay, move))
            replay.push(move)
        return {
            "name": game.name,
            "setup": GAME.dump_python(game, mode="json")["setup"],
            "fen": board.root().fen(),
            "moves": " ".join(moves),
            "legal": legal_moves_of(board) if board.turn == game.setup.side and not ending else "",
            "check": board.is_check(),
            "names": [player_name(game, side) for side in chess.COLORS],
            "clocks": [game.seconds_left(side) for side in chess.COLORS],
            "running": chess.COLORS.index(board.turn) if game.is_clock_running() else None,
            "ending": ending and describe_ending(ending),
            "advice": game.advice,
            "waiting": self._is_due(game),
            "canTakeBack": game.can_take_back,
        }
