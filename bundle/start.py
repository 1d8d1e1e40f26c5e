"""The download's program. It checks its folder and the CPU before it runs any code that depends on them."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from bundle.manifest import BUILDS, find_damage


def _refuse(reason: str) -> NoReturn:
    if not sys.argv[1:] and not sys.stdout.isatty():  # A GUI shows only what comes as UCI.
        sys.stdout.buffer.write(f"info string {reason}\n".encode(errors="replace"))
    sys.exit(f"plywood: {reason}")


def main() -> None:
    folder = Path(__file__).parent  # PyInstaller puts its script at the top of the folder that it fills.
    if damage := find_damage(folder):
        _refuse(f"{damage}. Unpack the whole download again.")

    from llvmlite import binding

    from bundle.targets import TARGETS, best_target

    cpu = binding.get_host_cpu_features() if TARGETS[0].features else {}
    target = best_target(cpu)
    if target is None:
        _refuse(f"this CPU is too old: it lacks {', '.join(TARGETS[-1].lacking(cpu))}.")
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:  # They were meant for another program.
        del os.environ[name]
    os.environ.update(target.environment)

    from plywood_base.jit.build import PREBUILT
    from uci_engine.__main__ import main as run_engine

    os.environ[PREBUILT] = str(folder / BUILDS / target.name)
    run_engine()


if __name__ == "__main__":
    main()
