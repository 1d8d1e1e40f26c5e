"""The build cache: compile a module's entry points once, and load them in later processes.

A build is one checksummed file in the user's cache folder. Its name hashes everything that the
machine code depends on, and not the install path, so copies of the same source share it.
The download brings its builds along, and they go by their names alone.
"""

import hashlib
import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock

from plywood_base.files import can_write, write_atomically
from plywood_base.fingerprints import fingerprint
from plywood_base.folders import cache_folder
from plywood_base.jit.sources import sources_of

SOURCE_ROOT = Path(__file__).resolve().parents[2]
BUILDS_KEPT = 40  # Matches between versions need two for each.
CHECKSUM_SIZE = hashlib.sha256().digest_size
PREBUILT = "PLYWOOD_PREBUILT"  # The download sets it to the folder of builds that suit the CPU.


def child_environment() -> dict[str, str]:
    """The environment in which a child Python imports this same copy of Plywood."""
    paths = [str(SOURCE_ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(paths), "PYTHONSAFEPATH": "1"}


def _folders() -> Iterator[Path]:
    """The cache folder, then a private temporary one for when that is read-only."""
    yield cache_folder()
    user = os.getuid() if hasattr(os, "getuid") else None
    with suppress(OSError):
        spare = Path(tempfile.gettempdir(), f"plywood-cache-{user}")
        # Builds are code: never take one from a folder that another user made.
        if user is None or not spare.exists() or spare.lstat().st_uid == user:
            yield spare


def _writable_folder() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if can_write(folder):
                return folder
    return None


def _prune(folder: Path) -> None:
    with suppress(OSError):
        builds = sorted(folder.glob("*.build"), key=lambda path: path.stat().st_mtime, reverse=True)
        for path in builds[BUILDS_KEPT:]:
            path.unlink()
            path.with_suffix(".lock").unlink(missing_ok=True)


class Build:
    """The entry points of `module`, which is under `root`.

    A `base` is a build whose kernels this one uses too. Compiling both in one process does that work once.
    """

    def __init__(self, name: str, module: str, base: "Build | None" = None, root: Path = SOURCE_ROOT) -> None:
        self.name, self.module, self._base, self._root = name, module, base, root
        self.loaded = False
        self._compiler: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Build, (self.name, self.module, self._base, self._root)

    def sources(self) -> dict[str, str]:
        return sources_of(self.module, list(dict.fromkeys([self._root, SOURCE_ROOT])))

    @cached_property
    def file_name(self) -> str:
        import numba
        from llvmlite import binding
        from numba.core.codegen import get_host_cpu_features

        config = numba.config
        cpu = (config.CPU_NAME or binding.get_host_cpu_name(), config.CPU_FEATURES or get_host_cpu_features())
        settings = (sys.version, sys.platform, numba.__version__, cpu, config.BOUNDSCHECK, int(config.OPT))
        return f"{self.name}-{fingerprint([settings, *chain(*sorted(self.sources().items()))])}.build"

    @property
    def prebuilt_name(self) -> str:
        return f"{self.name}.build"

    def _entries(self) -> list[Any]:
        from plywood_base.jit.decorators import EntryPoint

        return [item for item in vars(importlib.import_module(self.module)).values() if isinstance(item, EntryPoint)]

    def stored(self) -> bytes | None:
        """The content of its file, if there is a whole one."""
        if getattr(sys, "frozen", False):
            return Path(os.environ[PREBUILT], self.prebuilt_name).read_bytes()
        for folder in _folders():
            with suppress(OSError):
                path = folder / self.file_name
                content = path.read_bytes()
                if content[:CHECKSUM_SIZE] == hashlib.sha256(content[CHECKSUM_SIZE:]).digest():
                    with suppress(OSError):
                        path.touch()  # Builds in use outlive pruning.
                    return content
        return None

    def try_load(self) -> bool:
        """Load the build if the cache holds it. Never compiles."""
        if not self.loaded and (content := self.stored()):
            code = pickle.loads(content[CHECKSUM_SIZE:])
            for entry in self._entries():
                entry.install(code[entry.name])
            self.loaded = True
        return self.loaded

    def load(self, on_step: Callable[[str, int, int], None] = lambda name, done, total: None) -> None:
        """Load the build, first compiling it, or waiting for the process that does, if need be."""
        if self.try_load():
            return
        folder = _writable_folder()
        if folder is None:
            self._compile(on_step)
            return
        with _lock(folder / self.file_name):
            if not self.try_load():
                body = self._compile(on_step)
                with suppress(OSError):  # With a full disk, this process still has the code.
                    write_atomically(folder / self.file_name, hashlib.sha256(body).digest() + body)
                _prune(folder)

    def _compile(self, on_step: Callable[[str, int, int], None]) -> bytes:
        if self._base:
            self._base.load(on_step)
        entries = self._entries()
        code = {}
        for done, entry in enumerate(entries):
            on_step(entry.name, done, len(entries))
            code[entry.name] = entry.export()
        self.loaded = True
        return pickle.dumps(code)

    def compile_in_background(self) -> bool:
        """Have a detached process fill the cache. False once that has ended or cannot be done."""
        if self._compiler is None and (folder := _writable_folder()):
            with suppress(OSError):
                self._compiler = subprocess.Popen(
                    [sys.executable, "-m", __name__, str(folder / self.file_name), pickle.dumps(self).hex()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=child_environment(),
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        return self._compiler is not None and self._compiler.poll() is None

    def compile_in_thread(self) -> None:
        """The last resort, when no cache can be written: compile for this process alone."""
        if self._thread is None:
            self._thread = threading.Thread(target=self.load, daemon=True)
            self._thread.start()


def _lock(build_file: Path) -> FileLock:
    return FileLock(build_file.with_suffix(".lock"), is_singleton=True)


if __name__ == "__main__":
    # Queue up before importing Numba, so that the processes that only wait cost nothing.
    with _lock(Path(sys.argv[1])):
        pickle.loads(bytes.fromhex(sys.argv[2])).load()
