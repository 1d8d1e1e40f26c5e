"""Allocating the hash table without running the machine out of memory."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from numpy.typing import NDArray

from chess_core.errors import InputError
from chess_core.records import CACHE_LINE, allocate_array
from uci_engine.search.table import Cluster

MEGABYTE = 1 << 20
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def _free_bytes() -> int:
    free = psutil.virtual_memory().available
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return free


def allocate_table(megabytes: int) -> NDArray[Any]:
    # Linux grants any request and kills the process later, so ask first.
    free = _free_bytes() // MEGABYTE
    if megabytes > free:
        raise InputError(f"not enough memory for a Hash of {megabytes} MB: {free} MB are free")
    try:
        return allocate_array(Cluster, megabytes * MEGABYTE // CACHE_LINE)
    except MemoryError:
        raise InputError(f"not enough memory for a Hash of {megabytes} MB") from None
