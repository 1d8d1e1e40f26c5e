"""Plywood as it is at a commit of the current clone, or in its working tree."""

import io
import subprocess
import tarfile
from functools import cache
from pathlib import Path

from plywood_base.errors import InputError, quoted
from plywood_base.jit.build import SOURCE_ROOT, cache_folder
from tuning.copies import ENGINE_PACKAGES, PROJECT_FILE, Sources, install, read_sources
from tuning.match.engines.spec import EngineSpec

SHORT_HASH = 7


def _git(*arguments: str) -> bytes | None:
    done = subprocess.run(["git", "-C", str(current_clone()), *arguments], capture_output=True)
    return None if done.returncode else done.stdout


def current_clone() -> Path:
    """The one that the user is in, or else the one that this program runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, SOURCE_ROOT):
        if (folder / ".git").exists() and (folder / "uci_engine").is_dir():
            return folder
    raise InputError("this needs a git clone of Plywood; run it in one")


def commit_of(revision: str) -> str:
    found = _git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not found:
        raise InputError(f"the clone {current_clone()} has no commit {quoted(revision)}")
    return found.decode().strip()


def sources_at(commit: str) -> Sources:
    with tarfile.open(fileobj=io.BytesIO(_git("archive", commit) or b"")) as archive:
        members = (member for member in archive if member.name.split("/")[0] in (*ENGINE_PACKAGES, PROJECT_FILE))
        sources = {member.name: file.read() for member in members if (file := archive.extractfile(member))}
    if PROJECT_FILE not in sources or "uci_engine/__main__.py" not in sources:
        raise InputError(f"commit {commit[:SHORT_HASH]} holds no Plywood that can be run")
    return sources


def working_sources() -> Sources:
    return read_sources(current_clone())


def engine_from(sources: Sources, name: str) -> EngineSpec:
    python, folder = install(sources, cache_folder())
    return EngineSpec(python, (folder,), name)


@cache
def plywood_at(revision: str) -> EngineSpec:
    commit = commit_of(revision)
    return engine_from(sources_at(commit), f"Plywood {commit[:SHORT_HASH]}")
