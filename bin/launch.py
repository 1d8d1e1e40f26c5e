"""Run a module in this checkout's own environment, which is set up on first use.

Usage: launch.py ENVIRONMENT MODULE [ARGUMENT...], where ENVIRONMENT is `run` or `dev`.
Uses the standard library alone, and writes nothing to standard output, where a GUI expects UCI.
"""

import os
import sys
import zlib
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def lock(file: IO[str]) -> None:
    """Wait for the lock. The system releases it if this process dies."""
    if sys.platform == "win32":
        import contextlib
        import msvcrt

        while True:
            with contextlib.suppress(OSError):  # It gives up after ten seconds.
                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                return
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)


def is_set_up(environment: str) -> bool:
    return PYTHON.exists() and any(stamp(kind).exists() for kind in (environment, "dev"))


def stamp(environment: str) -> Path:
    """Its name changes with the dependencies, and when the checkout is moved."""
    checksum = zlib.crc32((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT))
    return FOLDER / f"ready-{environment}-{checksum:08x}"


def set_up(environment: str) -> None:
    import subprocess

    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Plywood needs Python 3.11 or later, and {sys.executable} is older. Set PYTHON to a newer one.")
    print(f"Setting up {FOLDER}. This happens once and takes a minute or two.", file=sys.stderr)
    extras = "[dev]" if environment == "dev" else ""
    steps = [[str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]]
    if not (PYTHON.exists() and any(FOLDER.glob("ready-*"))):
        steps.insert(0, [sys.executable, "-m", "venv", "--clear", str(FOLDER)])
    for step in steps:
        if subprocess.run(step, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
            sys.exit(f"Set-up failed at: {' '.join(step)}")
    for pointer in FOLDER.rglob("site-packages/*plywood*.pth"):  # Python 3.11 reads it in the locale's encoding.
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", "ascii")
    for old in FOLDER.glob("ready-*"):
        old.unlink()
    stamp(environment).touch()


def main(environment: str, module: str, *arguments: str) -> None:
    if not is_set_up(environment):
        try:
            with (ROOT / ".venv.lock").open("a") as file:
                lock(file)
                if not is_set_up(environment):
                    set_up(environment)
        except OSError as error:
            sys.exit(f"Cannot set up {FOLDER}: {error}")
    # -P: a folder named `eval` in the working directory must not stand in for ours.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name == "nt":
        import subprocess

        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(*sys.argv[1:])
