"""Keeping a clone's own environment in step with its sources."""

import os
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def refresh_environment(module: str) -> None:
    """GUIs run `.venv`'s scripts and not the launcher, so after a `git pull` they may lack a dependency."""
    launcher, folder = ROOT / "bin" / "launch.py", ROOT / ".venv"
    if Path(sys.prefix).resolve() == folder and launcher.exists() and any(folder.glob("ready-*")):
        launch = runpy.run_path(os.fspath(launcher))
        if not launch["is_set_up"]("run"):
            launch["main"]("run", module, *sys.argv[1:])
