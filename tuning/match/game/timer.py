"""The chess clock."""

import chess
import chess.engine

from tuning.match.engines.spec import EngineSpec

CLOCK_MARGIN = 0.025
MOVETIME_MARGIN = 1.0  # Most engines stop a little after `movetime`, and nothing hangs on it.
LATE_SECONDS = 1.0  # How long past its time an engine is waited for, before it is restarted.


class Timer:
    """One side's time."""

    def __init__(self, engine: EngineSpec, margin: float | None) -> None:
        limits = self._limits = engine.limits
        self._margin = margin if engine.margin is None else engine.margin
        self.left: float | None = None
        self.increment: float | None = None
        self._moves_to_go = 0
        if clock := limits.clock:
            self.left = clock.seconds or clock.increment  # With an increment alone, that is the first move's time.
            self.increment, self._moves_to_go = clock.increment, clock.moves

    def limit(self, turn: chess.Color, other: "Timer") -> chess.engine.Limit:
        limits = self._limits
        limit = chess.engine.Limit(time=limits.movetime, nodes=limits.nodes, depth=limits.depth)
        if limits.clock:
            other = self if other.left is None else other
            white, black = (self, other) if turn == chess.WHITE else (other, self)
            limit.white_clock, limit.black_clock = white.left, black.left
            limit.white_inc, limit.black_inc = white.increment, black.increment
            limit.remaining_moves = self._moves_to_go
        return limit

    def allowance(self) -> float | None:
        margin = self._margin
        if self.left is not None:
            return self.left + (CLOCK_MARGIN if margin is None else margin)
        if self._limits.movetime is not None:
            return self._limits.movetime + (MOVETIME_MARGIN if margin is None else margin)
        return None

    def charge(self, seconds: float) -> None:
        if self._limits.clock and self.left is not None:
            clock = self._limits.clock
            self.left = max(self.left - seconds, 0) + clock.increment
            self._moves_to_go = max(self._moves_to_go - 1, 0)
            if clock.moves and self._moves_to_go == 0:
                self.left, self._moves_to_go = self.left + clock.seconds, clock.moves
