"""All that it takes to start an engine and set it up."""

import os
import shutil
import sys
import sysconfig
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from plywood_base.errors import InputError, quoted
from tuning.match.engines.limits import Limits
from tuning.runs.settings import Added

PLYWOOD = "plywood"
SUFFIXES = (".exe", ".cmd", ".bat", "") if os.name == "nt" else ("",)
# The referee sets these, or needs them as they are.
CHESS960, PONDER = "UCI_Chess960", "Ponder"
MANAGED_OPTIONS = {CHESS960.lower(), PONDER.lower(), "uci_variant"}


@dataclass(frozen=True)
class EngineSpec:
    command: str
    arguments: tuple[str, ...] = ()
    name: str = ""
    folder: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    limits: Limits = Limits()  # noqa: RUF009
    ponders: bool = False
    restarts: bool = False  # After each game.
    margin: float | None = None  # Seconds by which it may overstep its time, in place of the match's.

    @property
    def label(self) -> str:
        return self.name or Path(self.command).name

    def settings(self) -> dict[str, Any]:
        """For a run folder."""
        added = {"ponders": Added(self.ponders, absence=False), "restarts": Added(self.restarts, absence=False)}
        return asdict(self) | added

    def find_program(self) -> str | None:
        command = str(Path(self.command).expanduser()) if self.command.startswith("~") else self.command
        path = os.pathsep.join([os.environ.get("PATH", ""), sysconfig.get_path("scripts")])
        places = [Path(self.folder, command).absolute()] if self.folder else []
        names = (f"{place}{suffix}" for place in (*places, command, Path(command).absolute()) for suffix in SUFFIXES)
        return next(filter(None, (shutil.which(name, path=path) for name in names)), None)

    def command_line(self) -> list[str]:
        """Resolved on the machine that plays. A bare `plywood` is the one that this program belongs to."""
        if self.folder and not Path(self.folder).is_dir():
            raise InputError(f"engine {quoted(self.label)}: no such folder {quoted(self.folder, 300)}")
        if self.command == PLYWOOD:
            return [sys.executable, "-P", "-m", "uci_engine", *self.arguments]
        found = self.find_program()
        if not found:
            reason = "is not executable" if Path(self.folder or "", self.command).is_file() else "was not found"
            raise InputError(f"the program {quoted(self.command, 300)} {reason}")
        return [str(Path(found).absolute()), *self.arguments]

    def with_default_limits(self, limits: Limits) -> "EngineSpec":
        """An engine's own limits replace the command's."""
        return replace(self, limits=self.limits or limits)
