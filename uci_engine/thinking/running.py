"""A search in progress: its thread, its timer, and the ways to end it.

Times are from `time.perf_counter`. On Windows, `time.monotonic` ticks only every 16 ms.
"""

import atexit
import math
import queue
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from typing import Self

from uci_engine.results import Event, Line, Notice, Result
from uci_engine.thinking.clock import TimeBudget
from uci_engine.thinking.resources import start_thread

TICK = 0.5  # Seconds between calls of `on_tick`.


class Control:
    """What the thinking side sees of a search: the time, the stop signal, and where to report."""

    def __init__(self, budget: TimeBudget, pondering: bool, report: Callable[[Event], None], started: float) -> None:
        self.budget = budget
        self.pondering = pondering
        self.report = report
        self.started = self.clock_started = started
        self.waited = 0.0  # For the compiler. It was no thinking time.
        self.stopped = budget.hard <= 0 and not pondering
        self.satisfied = False  # The soft limit passed while pondering.
        self.on_stop: Callable[[], None] = lambda: None
        self.on_tick: Callable[[], None] = lambda: None

    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    def clock_used(self) -> float:
        return 0.0 if self.pondering else time.perf_counter() - self.clock_started

    def time_left(self) -> float:
        return math.inf if self.pondering else self.clock_started + self.budget.hard - time.perf_counter()

    def has_thought_enough(self, factor: float = 1.0) -> bool:
        """Time spent pondering counts here, but not toward the hard limit."""
        self.satisfied = self.budget.soft < math.inf and self.elapsed() - self.waited >= self.budget.soft * factor
        return self.satisfied and not self.pondering

    def stop(self) -> None:
        self.stopped = True
        self.on_stop()


class Search:
    """A search that runs in the background. Iterate over it for its lines as they are found."""

    def __init__(
        self,
        think: Callable[[Control], Result],
        budget: TimeBudget,
        started: float,
        *,
        infinite: bool,
        ponder: bool,
        listener: Callable[[Event], None] | None,
    ) -> None:
        self._lines: queue.SimpleQueue[Line | None] = queue.SimpleQueue()
        self._listener = listener or self._collect
        self._control = Control(budget, ponder, self._listener, started)
        self._infinite = infinite
        self._changed = threading.Condition()
        self._thinking = True
        self._finished = threading.Event()
        self._outcome: Result | Exception = Result(None, [])
        self._timer_failure: Exception | None = None
        start_thread(self._keep_time)  # First, so that nothing thinks without a timer.
        try:
            start_thread(lambda: self._run(think))
        except RuntimeError:
            self.stop()
            raise
        _SEARCHES.add(self)

    @property
    def finished(self) -> bool:
        return self._finished.is_set()

    def stop(self) -> None:
        """End the search soon. `wait` gives the best that it has found."""
        with self._changed:
            self._infinite = self._control.pondering = False
            self._control.stop()
            self._changed.notify_all()

    def ponderhit(self) -> None:
        """The opponent has played the expected move: the clock now runs."""
        with self._changed:
            if self._control.pondering:
                self._control.clock_started = time.perf_counter()
                self._control.pondering = False
                if self._control.satisfied:
                    self._control.stop()
                self._changed.notify_all()

    def wait(self) -> Result:
        """Block until the search has ended."""
        self._finished.wait()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def __iter__(self) -> Iterator[Line]:
        yield from iter(self._lines.get, None)
        self._lines.put(None)
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._finished.wait()

    def _collect(self, event: Event) -> None:
        if isinstance(event, Line):
            self._lines.put(event)

    def _run(self, think: Callable[[Control], Result]) -> None:
        result = Result(None, [])
        try:
            self._outcome = result = think(self._control)
            if self._timer_failure:
                raise self._timer_failure
        except Exception as error:
            self._outcome = error
            self._listener(Notice(f"the search failed: {error!r}"))
        with self._changed:
            self._thinking = False
            # The workers go on to the next search, where a late stop must not reach them.
            self._control.on_stop = lambda: None
            self._changed.notify_all()
            self._changed.wait_for(lambda: not (self._infinite or self._control.pondering))
        self._finished.set()
        self._lines.put(None)
        self._listener(result)

    def _keep_time(self) -> None:
        control = self._control
        with self._changed:
            while self._thinking and not control.stopped:
                if control.time_left() <= 0:
                    control.stop()
                elif not self._changed.wait(min(control.time_left(), TICK)) and self._thinking:
                    try:
                        control.on_tick()
                    except Exception as error:
                        self._timer_failure = error
                        control.stop()


_SEARCHES: weakref.WeakSet[Search] = weakref.WeakSet()


@atexit.register
def _end_searches() -> None:
    """Compiled code must not run on while the interpreter is taken down around it."""
    for search in list(_SEARCHES):
        search.__exit__()
