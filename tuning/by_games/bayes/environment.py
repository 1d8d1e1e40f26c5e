"""The environment of chess-tuning-tools, which needs an older SciPy and Python than a user may have."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from filelock import FileLock

from plywood_base.errors import InputError
from plywood_base.folders import cache_folder

PYTHON_VERSION = "3.11"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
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
            uv = _find_uv()
            _run(uv, "--quiet", "venv", "--clear", "--python", base, str(folder))
            _run(uv, "--quiet", "pip", "install", "--python", str(python), *REQUIREMENTS)
            ready.touch()
    return python


def _find_uv() -> str:
    """It can fetch another Python. Nothing else needs it, so if the user has none, it goes into the cache folder."""
    folder = cache_folder() / "uv"
    places = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", ""), str(folder / SCRIPTS)])
    if not shutil.which("uv", path=places):
        _run(sys.executable, "-m", "venv", "--clear", str(folder))
        _run(str(folder / SCRIPTS / "python"), "-m", "pip", "install", "--quiet", "uv")
    return shutil.which("uv", path=places) or "uv"


def _run(*command: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(f"cannot install chess-tuning-tools: {' '.join(done.stderr.split())}")
