"""What turns a commit, or the working tree, into an engine: Plywood's own way, or an author's commands."""

import io
import shutil
import subprocess
import tarfile
import tomllib
from dataclasses import dataclass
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

RECIPE_FILE = "plywood.toml"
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
class AuthorsProject:
    repository: Repository
    build: str | None  # For the shell.
    run: str

    @property
    def name(self) -> str:
        return self.repository.root.name

    def has_changed(self, commit: str) -> bool:
        if untracked := self.repository.untracked():
            names = ", ".join(untracked[:NAMES_SHOWN]) + ", ..." * (len(untracked) > NAMES_SHOWN)
            inform(f"Left out, as git does not track them: {names}")
        return bool(self.repository.changes_since(commit))

    def engine(self, commit: str | None, name: str) -> EngineSpec:
        base = commit or self.repository.commit_of("HEAD")
        patch = b"" if commit else self.repository.changes_since(base)
        copy = cache_folder().absolute() / COPIES_FOLDER / fingerprint([base, self.build, patch])
        copy.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(copy.parent / "building.lock"):
            if not (copy / USED_FILE).exists():  # It is built in its place, since programs remember their paths.
                shutil.rmtree(copy, ignore_errors=True)
                self.repository.copy(base, patch, copy)
                self._build(copy, name)
                (copy / USED_FILE).touch()
            mark_used(copy)
        command, *arguments = self.words_in_copy(self.run, copy)
        engine = EngineSpec(command, tuple(arguments), name, str(copy))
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


def _recipe(path: Path) -> dict[str, str]:
    try:
        recipe = tomllib.loads(whole_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    for key, value in recipe.items():
        if key not in ("build", "run") or not isinstance(value, str):
            raise InputError(f"{path}: {quoted(key)} cannot be read; it takes build and run, each a command in quotes")
    return recipe


def current_project(build: str | None, run: str | None) -> PlywoodProject | AuthorsProject:
    repository = Repository.current()
    recipe = _recipe(repository.root / RECIPE_FILE)
    build, run = build or recipe.get("build"), (run or recipe.get("run", "")).strip()
    if run:
        return AuthorsProject(repository, build, run)
    if build or not (repository.root / MAIN_FILE).is_file():
        raise InputError(
            f"say how to build and start the engine in {repository.root}: "
            f'--build "make -j" --run ./engine, or those keys in a {RECIPE_FILE} there'
        )
    return PlywoodProject(repository)


@cache
def _engine_at(project: PlywoodProject | AuthorsProject, commit: str) -> EngineSpec:
    return project.engine(commit, f"{project.name} {commit[:SHORT_HASH]}")


def engine_at(revision: str, build: str | None, run: str | None) -> EngineSpec:
    project = current_project(build, run)
    return _engine_at(project, project.repository.commit_of(revision))
