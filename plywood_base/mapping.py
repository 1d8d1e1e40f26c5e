"""Files as memory, in any number."""

import ctypes
import mmap
import os
import sys
import weakref
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FAILED = ctypes.c_void_p(-1).value


def map_for_random_reads(path: Path) -> NDArray[np.uint8]:
    """Before 3.13, Python's `mmap` keeps a file descriptor for each map, and macOS allows a process only 256."""
    with path.open("rb") as file:
        if sys.platform == "win32":
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
        libc, size = ctypes.CDLL(None, use_errno=True), os.fstat(file.fileno()).st_size
        libc.mmap.restype = ctypes.c_void_p
        length = ctypes.c_size_t(size)
        address = libc.mmap(None, length, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), ctypes.c_int64(0))
        if address == FAILED:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        libc.madvise(ctypes.c_void_p(address), length, mmap.MADV_RANDOM)
        content = (ctypes.c_uint8 * size).from_address(address)
        # Not at exit, when a search may still be reading it.
        weakref.finalize(content, libc.munmap, ctypes.c_void_p(address), length).atexit = False
        return np.frombuffer(memoryview(content), np.uint8)
