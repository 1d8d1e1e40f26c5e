"""`plywood warmup`."""

import os
import sys
import sysconfig
from pathlib import Path

from eval.build import FEATURES_BUILD
from plywood_base.terminal import compile_with_progress
from uci_engine.thinking.build import ENGINE_BUILD

PROGRAM = "plywood.exe" if os.name == "nt" else "plywood"


def warmup() -> None:
    """Compile the engine now, so that its first game is at full strength, and print its path."""
    compile_with_progress(ENGINE_BUILD)
    compile_with_progress(FEATURES_BUILD)
    folders = [str(Path(sys.executable).parent)] if getattr(sys, "frozen", False) else []
    folders += [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).parent), os.environ.get("PATH", "")]
    programs = (Path(folder, PROGRAM) for folder in os.pathsep.join(folders).split(os.pathsep))
    program = next((str(path.absolute()) for path in programs if path.is_file()), f"{sys.executable} -m uci_engine")
    print("Plywood is ready. Give your GUI this program:", program, sep="\n")
