"""Make the download for this system in `dist`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bundle.licences import copy_licences
from bundle.manifest import BUILDS, write_manifest
from bundle.targets import CPU, TARGETS, Target
from plywood_app.commands.warmup import PROGRAM
from plywood_base.cores import usable_cores
from plywood_base.jit.build import SOURCE_ROOT, child_environment
from plywood_base.terminal import inform
from tuning.copies import read_sources, write_sources
from uci_engine.version import __version__

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
NAME = f"plywood-{__version__}-{SYSTEM}-{CPU}"
QUARANTINE = """
macOS blocks a download that Apple has not checked. Once, in a terminal, with
this folder in place of FOLDER:

  xattr -dr com.apple.quarantine FOLDER
"""
GLIBC_VERSION = re.compile(rb"\0GLIBC_2\.(\d+)")


def _python(*arguments: object, folder: Path, environment: dict[str, str]) -> None:
    command = [sys.executable, "-m", *map(str, arguments)]
    if subprocess.run(command, cwd=folder, env=child_environment() | environment).returncode:
        sys.exit(f"{arguments[0]} failed")


def _compile_all(stage: Path) -> None:
    def compile_for(target: Target) -> None:
        inform(f"Compiling for {target.name}")
        _python("bundle.prebuild", stage / BUILDS / target.name, folder=stage, environment=target.environment)

    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(compile_for, TARGETS))


def _system_needed(folder: Path) -> str:
    if SYSTEM != "linux":
        return f"{SYSTEM} on {CPU}"
    binaries = [folder / PROGRAM, *folder.rglob("*.so*")]
    newest = max(int(minor) for path in binaries for minor in GLIBC_VERSION.findall(path.read_bytes()))
    return f"linux on {CPU}, with glibc 2.{newest} or later"


def _pack(stage: Path) -> Path:
    inform("Packing")
    write_sources(read_sources(SOURCE_ROOT), stage / "source")
    _python("PyInstaller", "--log-level=WARN", Path(__file__).with_name("plywood.spec"), folder=stage, environment={})
    folder = (stage / "dist" / "plywood").rename(stage / NAME)
    write_manifest(folder / "_internal")
    packed = {Path(path).resolve() for path in json.loads((stage / "packed.json").read_bytes())}
    copy_licences(packed, folder / "licences")
    shutil.copyfile(SOURCE_ROOT / "LICENSE", folder / "LICENSE")
    read_me = Path(__file__).with_name("README.txt").read_text(encoding="ascii")
    first_start = QUARANTINE if SYSTEM == "macos" else ""
    read_me = read_me.format(
        version=__version__, system=_system_needed(folder), program=PROGRAM, first_start=first_start
    )
    (folder / "README.txt").write_text(read_me, "ascii")
    return folder


def main() -> None:
    if sys.argv[1:]:
        sys.exit(f"{__doc__} It takes no arguments.")
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch).resolve()
        _compile_all(stage)
        folder = _pack(stage)
        kind = "zip" if os.name == "nt" else "gztar"
        print(shutil.make_archive(str(SOURCE_ROOT / "dist" / NAME), kind, stage, folder.name))


main()
