"""Noticing that this process stood still, as after Ctrl-Z. Engines must not pay for that."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

BEAT_SECONDS, SHORTEST_PAUSE, LONG_PAUSE = 0.05, 0.1, 0.5
MOST_REPLAYS = 5  # On a machine that is always overloaded, the work must still end.


class PauseWatch:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._last, self._paused = time.perf_counter(), 0.0

    def paused(self) -> float:
        """Seconds since the restart, in pauses that were long enough to notice."""
        now = time.perf_counter()
        gap, self._last = now - self._last, now
        self._paused += gap if gap - BEAT_SECONDS > SHORTEST_PAUSE else 0
        return self._paused

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self.paused()

    @contextmanager
    def running(self) -> Iterator[None]:
        task = asyncio.create_task(self._beat())
        try:
            yield
        finally:
            task.cancel()


async def undisturbed(work: Callable[[], Awaitable[T]]) -> T:
    """Do the work again if we paused for long."""
    for _ in range(MOST_REPLAYS):
        with (watch := PauseWatch()).running():
            outcome = await work()
        if watch.paused() <= LONG_PAUSE:
            return outcome
    return await work()
