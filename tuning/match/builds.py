"""Which builds of its engines a match's games were played by."""

from pathlib import Path

from plywood_base.errors import InputError, quoted
from tuning.match.engines.identity import build_hash, written_options
from tuning.match.engines.spec import EngineSpec
from tuning.runs.folder import read_json, write_json
from tuning.runs.workers import Workers

BUILDS_FILE = "builds.json"


class EngineChangedError(InputError):
    pass


def _identify(task: tuple[EngineSpec, list[str] | None]) -> tuple[str, list[str], str]:
    engine, written = task
    written = written_options(engine) if written is None else written
    return engine.label, written, build_hash(engine, written)


class Builds:
    def __init__(self, folder: Path, engines: list[EngineSpec], workers: Workers) -> None:
        self._path, self._engines, self._workers = folder / BUILDS_FILE, engines, workers

    def _recorded(self, part: str) -> dict[str, list[str]]:
        return dict(read_json(self._path).get(part, {})) if self._path.exists() else {}

    def mixed(self) -> list[str]:
        """The engines that have played in more than one build."""
        return [name for name, known in self._recorded("hashes").items() if len(known) > 1]

    def check(self, has_games: bool, allow_changed: bool) -> None:
        """Record the engines as they are now."""
        hashes, written = (self._recorded(part) if has_games else {} for part in ("hashes", "written"))
        tasks = [(engine, written.get(engine.label)) for engine in self._engines]
        for name, options, current in sorted(self._workers.run(_identify, tasks)):
            written[name], known = options, hashes.setdefault(name, [current])
            if known[-1] == current:
                continue
            if not allow_changed:
                raise EngineChangedError(
                    f"engine {quoted(name)} has changed since the games in {self._path.parent} were played; "
                    "choose another --out, or give --allow-changed to go on regardless"
                )
            known.append(current)
        write_json(self._path, {"hashes": hashes, "written": written})
