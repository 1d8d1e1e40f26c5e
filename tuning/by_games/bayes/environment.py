"""The environment of chess-tuning-tools, which needs an older SciPy and Python than a user may have."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from plywood_base.errors import InputError
from plywood_base.jit.build import cache_folder

PYTHON_VERSION = "3.11"
TOOL_VERSION = "0.9.5"
# bask is pinned because the launcher adjusts its optimizer.
REQUIREMENTS = (f"chess-tuning-tools=={TOOL_VERSION}", "bask==0.10.9", "scipy<1.11")


def tool_python() -> Path:
    """The environment's interpreter. The first call sets it up in the cache folder."""
    folder = cache_folder() / f"chess-tuning-tools-{TOOL_VERSION}"
    python, ready = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "ready"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (ready.exists() and python.exists()):
            print(f"Installing chess-tuning-tools in {folder}. This happens once.", file=sys.stderr)
            running = f"{sys.version_info.major}.{sys.version_info.minor}"
            base = sys.executable if running == PYTHON_VERSION else PYTHON_VERSION
            _uv("venv", "--clear", "--python", base, str(folder))
            _uv("pip", "install", "--python", str(python), *REQUIREMENTS)
            ready.touch()
    return python


def _uv(*arguments: str) -> None:
    done = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(f"cannot install chess-tuning-tools: {' '.join(done.stderr.split())}")
