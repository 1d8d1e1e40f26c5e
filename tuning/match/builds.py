"""Which builds of its engines a match's games were played by."""

from pathlib import Path

from plywood_base.errors import InputError, quoted
from tuning.match.engines.identity import build_hash
from tuning.match.engines.spec import EngineSpec
from tuning.runs.folder import read_json, write_json
from tuning.runs.workers import Workers

BUILDS_FILE = "builds.json"


def _named_hash(engine: EngineSpec) -> tuple[str, str]:
    return engine.name, build_hash(engine)


class Builds:
    def __init__(self, folder: Path, engines: list[EngineSpec], workers: Workers) -> None:
        self._path, self._engines, self._workers = folder / BUILDS_FILE, engines, workers

    def _recorded(self) -> dict[str, list[str]]:
        return dict(read_json(self._path)["hashes"]) if self._path.exists() else {}

    def mixed(self) -> list[str]:
        """The engines that have played in more than one build."""
        return [name for name, known in self._recorded().items() if len(known) > 1]

    def check(self, has_games: bool, allow_changed: bool) -> None:
        """Record the engines as they are now."""
        hashes = self._recorded() if has_games else {}
        for name, current in sorted(self._workers.run(_named_hash, self._engines)):
            known = hashes.setdefault(name, [current])
            if known[-1] != current and not allow_changed:
                raise InputError(
                    f"engine {quoted(name)} has changed since the games in {self._path.parent} were played; "
                    "choose another --out, or give --allow-changed to go on regardless"
                )
            if known[-1] != current:
                known.append(current)
        write_json(self._path, {"hashes": hashes})
