"""Engines on threads, which review games side by side."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

from uci_engine.engine import Engine

AHEAD = 8  # Tasks for each engine that may be done before an earlier one ends.

T = TypeVar("T")
R = TypeVar("R")


class ReviewPool:
    """The compiled search releases the GIL, so threads run at full speed. Tasks must watch `dismissed`."""

    def __init__(self, engines: list[Engine]) -> None:
        self.dismissed = threading.Event()
        self._engines, self._idle = engines, queue.SimpleQueue[Engine]()
        self._pool = ThreadPoolExecutor(len(engines))
        for engine in engines:
            self._idle.put(engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismissed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        for engine in self._engines:
            engine.close()
        self._pool.shutdown()

    def _do(self, work: Callable[[Engine, T], R], task: T) -> R:
        engine = self._idle.get()
        try:
            return work(engine, task)
        finally:
            self._idle.put(engine)

    def map(self, work: Callable[[Engine, T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The results come in the tasks' order."""
        started = deque[Future[R]]()
        for task in tasks:
            started.append(self._pool.submit(self._do, work, task))
            if len(started) >= AHEAD * len(self._engines):
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
