"""Noticing that this process stood still, as after Ctrl-Z. Engines must not pay for that."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")

BEAT_SECONDS = 0.05
MOST_REPLAYS = 5  # On a machine that is always overloaded, the work must still end.


class _Pulse:
    def __init__(self) -> None:
        self._last, self._longest = time.perf_counter(), 0.0

    def longest_pause(self) -> float:
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last - BEAT_SECONDS)
        return self._longest

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self.longest_pause()


async def undisturbed(work: Callable[[], Awaitable[T]], bearable_pause: Callable[[T], float]) -> T:
    """Do the work again if we paused for longer than its outcome can bear."""
    for _ in range(MOST_REPLAYS):
        pulse = _Pulse()
        beating = asyncio.create_task(pulse.beat())
        try:
            outcome = await work()
        finally:
            beating.cancel()
        if pulse.longest_pause() <= bearable_pause(outcome):
            return outcome
    return await work()
