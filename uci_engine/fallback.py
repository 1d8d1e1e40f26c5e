"""Playing while the engine compiles: a weak search finds a move, and then any time to spare goes to waiting."""

import dataclasses
import math
import time

from chess.engine import Limit

from uci_engine.results import Notice, Result
from uci_engine.textbook.player import think
from uci_engine.textbook.rules_of_thumb import rules_of_thumb
from uci_engine.thinking.build import ENGINE_BUILD
from uci_engine.thinking.clock import TimeBudget, clock_of
from uci_engine.thinking.job import Job
from uci_engine.thinking.running import Control

COMPILING = "Plywood is compiling itself, which happens once"
POLL_SECONDS = 0.1
SECONDS_TO_LOAD = 1.0  # A move with this much time can afford to load a build that has just finished.
FALLBACK_SECONDS = 3.0  # Any more goes to waiting.
KEPT_SECONDS, KEPT_SHARE = 20.0, 0.25  # Of the clock. With that much, the real engine still plays well.


def is_compiled() -> bool:
    """Never waits. If it is not, a compile is under way."""
    if ENGINE_BUILD.try_load():
        return True
    if not ENGINE_BUILD.compile_in_background():
        ENGINE_BUILD.compile_in_thread()
    return False


def waiting_budget(usual: TimeBudget, job: Job) -> TimeBudget:
    """The search ends then, unless the engine has come."""
    clock = clock_of(job.limit, job.board.turn)
    if clock is None:
        return usual
    spare = clock - max(KEPT_SECONDS, KEPT_SHARE * clock)
    seconds = max(min(usual.soft, FALLBACK_SECONDS), spare)
    return TimeBudget(hard=seconds if job.limit.time is None else min(seconds, usual.hard))


def after_waiting(limit: Limit, seconds: float) -> Limit:
    times = {name: getattr(limit, name) for name in ("time", "white_clock", "black_clock")}
    return dataclasses.replace(limit, **{name: left - seconds for name, left in times.items() if left is not None})


def _wait(control: Control) -> bool:
    """Whether the engine has come while there is time to use it."""
    while not control.stopped and control.time_left() > SECONDS_TO_LOAD:
        if is_compiled():
            return not control.stopped
        time.sleep(POLL_SECONDS)
    return False


def play_until_compiled(algorithm: str, job: Job, control: Control) -> Result | None:
    """The fallback search's move, or None if the engine has come in time. With no clock, it waits until stopped."""
    algorithm = "alphabeta" if algorithm == "plywood" else algorithm
    if control.budget.hard == math.inf:
        control.report(Notice(f"{COMPILING}; the search starts when that is done"))
        return None if _wait(control) else think(algorithm, job, rules_of_thumb, control)
    control.report(Notice(f"{COMPILING}; until then it plays with a weak fallback search"))
    result = think(algorithm, job, rules_of_thumb, control, FALLBACK_SECONDS)
    return None if _wait(control) else result
