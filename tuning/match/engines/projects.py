"""What turns a commit, or the working tree, into an engine: Plywood's own way, or an author's commands."""

import io
import shutil
import subprocess
import tarfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from filelock import FileLock

from plywood_base.errors import InputError, quoted
from plywood_base.fingerprints import fingerprint
from plywood_base.folders import cache_folder
from plywood_base.terminal import inform
from plywood_base.text import whole_text
from tuning.copies import (
    COPIES_FOLDER,
    ENGINE_PACKAGES,
    PROJECT_FILE,
    USED_FILE,
    Sources,
    install,
    mark_used,
    read_sources,
)
from tuning.match.engines.repository import SHORT_HASH, Repository, git
from tuning.match.engines.spec import EngineSpec
from tuning.match.engines.words import split_words

PROJECT_TOML = "plywood.toml"
PROJECT_KEYS = ("build", "run", "features", "weights")
MAIN_FILE = "uci_engine/__main__.py"
OUTPUT_LINES = 60
NAMES_SHOWN = 5


@dataclass(frozen=True)
class PlywoodProject:
    """In each method, a `commit` of None is the working tree."""

    repository: Repository
    name = "Plywood"

    def _sources(self, commit: str | None) -> Sources:
        if commit is None:
            return read_sources(self.repository.root)
        with tarfile.open(fileobj=io.BytesIO(git(self.repository.root, "archive", commit) or b"")) as archive:
            members = (member for member in archive if member.name.split("/")[0] in (*ENGINE_PACKAGES, PROJECT_FILE))
            sources = {member.name: file.read() for member in members if (file := archive.extractfile(member))}
        if PROJECT_FILE not in sources or MAIN_FILE not in sources:
            raise InputError(f"commit {commit[:SHORT_HASH]} holds no Plywood that can be run")
        return sources

    def has_changed(self, commit: str) -> bool:
        return self._sources(None) != self._sources(commit)

    def engine(self, commit: str | None, name: str) -> EngineSpec:
        python, folder = install(self._sources(commit), cache_folder())
        return EngineSpec(python, (folder,), name)


@dataclass(frozen=True)
class Snapshot:
    """The files that an engine is built from."""

    commit: str
    patch: bytes = b""
    replaced: Mapping[str, str] = field(default_factory=dict)  # The text of files, by their paths.


@dataclass(frozen=True)
class AuthorsProject:
    repository: Repository
    build: str | None  # For the shell.
    run: str
    features: str | None = None  # A command, as `run` is.
    weights: str | None = None  # A path in the repository.

    @property
    def name(self) -> str:
        return self.repository.root.name

    def report_untracked(self) -> None:
        if untracked := self.repository.untracked():
            more = ["..."] if len(untracked) > NAMES_SHOWN else []
            inform(f"Left out, as git does not track them: {', '.join(untracked[:NAMES_SHOWN] + more)}")

    def has_changed(self, commit: str) -> bool:
        self.report_untracked()
        return bool(self.repository.changes_since(commit))

    def snapshot(self) -> Snapshot:
        """Of the working tree."""
        head = self.repository.commit_of("HEAD")
        return Snapshot(head, self.repository.changes_since(head))

    def engine(self, commit: str | None, name: str) -> EngineSpec:
        return self.engine_in(Snapshot(commit) if commit else self.snapshot(), name)

    def engine_in(self, snapshot: Snapshot, name: str) -> EngineSpec:
        identity = fingerprint([snapshot.commit, self.build, snapshot.patch, *snapshot.replaced.items()])
        copy = cache_folder().absolute() / COPIES_FOLDER / identity
        copy.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(copy.parent / "building.lock"):
            if not (copy / USED_FILE).exists():  # It is built in its place, since programs remember their paths.
                shutil.rmtree(copy, ignore_errors=True)
                self.repository.copy(snapshot.commit, snapshot.patch, copy)
                for path, text in snapshot.replaced.items():
                    self.file_in_copy(path, copy).write_text(text, encoding="utf-8")
                self._build(copy, name)
                (copy / USED_FILE).touch()
            mark_used(copy)
        return self.program_in_copy(self.run, copy, name)

    def file_in_copy(self, path: str, copy: Path) -> Path:
        """Never a file outside the copy, which may be the author's own."""
        found = (copy / self.repository.path_in_copy(path, copy)).resolve()
        if not (found.is_relative_to(copy.resolve()) and found.is_file()):
            raise InputError(f"{PROJECT_TOML} names {quoted(path)}, which is no file that git tracks in {self.name}")
        return found

    def program_in_copy(self, command: str, copy: Path, name: str) -> EngineSpec:
        program, *arguments = self.words_in_copy(command, copy)
        engine = EngineSpec(program, tuple(arguments), name, str(copy))
        self._check_program(engine, copy)
        return engine

    def words_in_copy(self, command: str, copy: Path) -> list[str]:
        words = []
        for word in split_words(command):
            flag, equals, value = word.rpartition("=")
            words.append(flag + equals + self.repository.path_in_copy(value, copy))
        return words

    def _check_program(self, engine: EngineSpec, copy: Path) -> None:
        """The working tree's program would play for every commit."""
        program = engine.find_program()
        if program and self.repository.holds(Path(program)) and not Path(program).is_relative_to(copy):
            raise InputError(
                f"{program} is the working tree's program, and the copy of {engine.name} has none; "
                "give a --build command that makes it"
            )

    def _build(self, copy: Path, name: str) -> None:
        if not self.build:
            return
        inform(f"Building {name}: {self.build}")
        command = self.repository.command_in_copy(self.build, copy)
        done = subprocess.run(
            command, shell=True, cwd=copy, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode:
            inform("\n".join(done.stdout.decode(errors="replace").splitlines()[-OUTPUT_LINES:]))
            shutil.rmtree(copy, ignore_errors=True)
            raise InputError(f"the build of {name} failed: {quoted(self.build)} ended with code {done.returncode}")


def _read_keys(path: Path) -> dict[str, str]:
    try:
        keys = tomllib.loads(whole_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    for key, value in keys.items():
        if key not in PROJECT_KEYS or not isinstance(value, str) or (key == "features" and not value.strip()):
            raise InputError(
                f"{path}: {quoted(key)} cannot be read; it takes {', '.join(PROJECT_KEYS)}, each in quotes"
            )
    return keys


def current_project(build: str | None, run: str | None) -> PlywoodProject | AuthorsProject:
    repository = Repository.current()
    keys = _read_keys(repository.root / PROJECT_TOML)
    build = build or keys.get("build")
    run = (run or keys.get("run", "")).strip()
    if run:
        return AuthorsProject(repository, build, run, keys.get("features"), keys.get("weights"))
    if build or not (repository.root / MAIN_FILE).is_file():
        raise InputError(
            f"say how to build and start the engine in {repository.root}: "
            f'--build "make -j" --run ./engine, or those keys in a {PROJECT_TOML} there'
        )
    return PlywoodProject(repository)


def project_to_fit() -> AuthorsProject | None:
    """The engine of the current repository, if its plywood.toml says how to fit it."""
    path = next(
        (path for folder in (Path.cwd(), *Path.cwd().parents) if (path := folder / PROJECT_TOML).is_file()), None
    )
    if not path:
        return None
    if not _read_keys(path).keys() & {"features", "weights"}:
        inform(f"{path} names no features command and no weights, so it is Plywood's weights that are improved")
        return None
    project = current_project(None, None)
    return project if isinstance(project, AuthorsProject) else None


@cache
def _engine_at(project: PlywoodProject | AuthorsProject, commit: str) -> EngineSpec:
    return project.engine(commit, f"{project.name} {commit[:SHORT_HASH]}")


def engine_at(revision: str, build: str | None, run: str | None) -> EngineSpec:
    project = current_project(build, run)
    return _engine_at(project, project.repository.commit_of(revision))
