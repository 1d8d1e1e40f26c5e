"""The findings of an unfinished review."""

import threading
from dataclasses import asdict
from pathlib import Path

from chess_core.notation import GameText
from plywood_base.files import can_write
from plywood_base.fingerprints import unordered_fingerprint
from plywood_base.jit.build import cache_folder
from plywood_base.journal import Journal
from uci_engine.analysis.findings import Finding, from_version_1

FORMAT_VERSION = 2


class Progress:
    """They are found by a hash of the game and the settings."""

    def __init__(self, source: Path, output: Path | None, settings: object) -> None:
        cache = cache_folder()
        spare = cache / f"review-{unordered_fingerprint([source.absolute()])}.jsonl" if can_write(cache) else None
        self._path = output.with_name(f"{output.name}.progress") if output else spare
        self._settings, self._lock, self._known = settings, threading.Lock(), {}
        for record in Journal(self._path).replay() if self._path else ():
            if record.get("version") == 1:
                self._known[record["key"]] = list(map(from_version_1, record["findings"]))
            elif record.get("version") == FORMAT_VERSION:
                self._known[record["key"]] = record["findings"]

    def _key(self, text: GameText) -> str:
        return unordered_fingerprint([text.lines, self._settings])

    def recall(self, text: GameText) -> list[Finding] | None:
        known = self._known.get(self._key(text))
        return None if known is None else list(map(Finding.from_json, known))

    def keep(self, text: GameText, findings: list[Finding]) -> None:
        record = {"version": FORMAT_VERSION, "key": self._key(text), "findings": list(map(asdict, findings))}
        if self._path:
            with self._lock:
                Journal(self._path).append(record)

    def finish(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
