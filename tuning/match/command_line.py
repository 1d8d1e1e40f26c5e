"""The command that a match's folder keeps, so that the folder's name is enough to resume it."""

import itertools
import random
import re
from pathlib import Path
from typing import NamedTuple

from plywood_base.errors import InputError
from tuning.match.ledger import RESULTS_FILE
from tuning.runs.folder import SETTINGS_FILE, read_json, write_json

COMMAND_FILE = "command.json"
LARGEST_SEED = 1 << 32
FOLDER_PREFIX = "plywood-match-"


class CommandLine(NamedTuple):
    words: list[str]
    folder: str  # Paths count from there.
    seed: int | None = None  # If one was drawn for it.

    @staticmethod
    def here(words: list[str]) -> "CommandLine":
        """Without the flags that hold for one run only."""
        kept = [
            word
            for before, word in itertools.pairwise(["", *words])
            if before != "--out" and word.partition("=")[0] not in ("--out", "--allow-changed")
        ]
        return CommandLine(kept, str(Path.cwd()))

    def with_seed(self, out: Path | None, usual: int) -> "CommandLine":
        """The folder's, or else a new one."""
        if out and (out / COMMAND_FILE).is_file():
            return self._replace(seed=CommandLine.kept_in(out).seed or usual)
        return self._replace(seed=random.randrange(1, LARGEST_SEED))

    def save(self, out: Path) -> None:
        write_json(out / COMMAND_FILE, self._asdict())

    @staticmethod
    def kept_in(out: Path) -> "CommandLine":
        if not (out / SETTINGS_FILE).is_file():
            raise InputError(f"a match needs at least two engines, or a folder to resume; {out} holds none")
        if not (out / COMMAND_FILE).is_file():
            raise InputError(f"{out} has not kept a match's command; repeat that command once in full")
        content = read_json(out / COMMAND_FILE)
        return CommandLine(content["words"], content["folder"], content.get("seed"))

    def unfinished_folder(self) -> Path | None:
        """The last folder that was picked for this command, if its match was stopped."""
        for out in sorted(_picked_folders(), key=_number_of, reverse=True):
            if (out / COMMAND_FILE).is_file() and CommandLine.kept_in(out)._replace(seed=self.seed) == self:
                is_finished = (out / RESULTS_FILE).is_file() and read_json(out / RESULTS_FILE).get("finished")
                return None if is_finished else out
        return None


def _picked_folders() -> list[Path]:
    return [path for path in Path().iterdir() if re.fullmatch(rf"{FOLDER_PREFIX}[0-9]+", path.name)]


def _number_of(folder: Path) -> int:
    return int(folder.name.removeprefix(FOLDER_PREFIX))


def new_folder() -> Path:
    return Path(f"{FOLDER_PREFIX}{max(map(_number_of, _picked_folders()), default=0) + 1}")
