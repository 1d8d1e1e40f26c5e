"""How much can run at once."""

import os

import psutil


def usable_cores() -> int:
    """Physical ones, as two searches on one core slow each other."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or allowed, allowed)
