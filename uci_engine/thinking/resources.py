"""Asking the machine for memory and threads, with a clear message when it has too few."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from numpy.typing import NDArray

from plywood_base.errors import InputError
from plywood_base.jit.records import CACHE_LINE, allocate_array, dtype_of
from uci_engine.search.state import Worker
from uci_engine.search.table import Cluster
from uci_engine.thinking.searcher import Searcher

MEGABYTE = 1 << 20
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
THREADS_BESIDE_SEARCHERS = 2  # The timer, and the last search's thread, which may still be reporting.


def _free_bytes() -> int:
    free = psutil.virtual_memory().available
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return free


def _require_memory(megabytes: int, purpose: str) -> None:
    """Linux grants any request and kills the process later, so ask first."""
    free = _free_bytes() // MEGABYTE
    if megabytes > free:
        raise InputError(f"not enough memory for {purpose}: {free} MB are free")


def allocate_table(megabytes: int) -> NDArray[Any]:
    purpose = f"a Hash of {megabytes} MB"
    _require_memory(megabytes, purpose)
    try:
        return allocate_array(Cluster, megabytes * MEGABYTE // CACHE_LINE)
    except MemoryError:
        raise InputError(f"not enough memory for {purpose}") from None


def start_thread(work: Callable[[], object]) -> threading.Thread:
    """A daemon, so that a search that nobody stops does not keep the program alive."""
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _try_threads(count: int) -> None:
    release, threads = threading.Event(), list[threading.Thread]()
    try:
        for _ in range(count):
            threads.append(start_thread(release.wait))
    finally:
        release.set()
        for thread in threads:
            thread.join()


def resize_team(searchers: list[Searcher], count: int) -> list[Searcher]:
    """A new list of `count` searchers, once it is clear that each can have a thread."""
    if count <= len(searchers):
        return searchers[:count]
    missing = count - len(searchers)
    _require_memory(missing * dtype_of(Worker).itemsize // MEGABYTE, f"{count} Threads")
    try:
        team = searchers + [Searcher() for _ in range(missing)]
        _try_threads(count + THREADS_BESIDE_SEARCHERS)
    except MemoryError:
        raise InputError(f"not enough memory for {count} Threads") from None
    except RuntimeError:
        raise InputError(f"the system cannot start {count} Threads") from None
    return team
