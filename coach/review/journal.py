"""The findings of an unfinished review."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from chess_core.notation import GameText
from coach.review.judging.findings import Finding
from coach.review.reasons.facts import Kind
from plywood_base.files import can_write, is_special
from plywood_base.fingerprints import unordered_fingerprint
from plywood_base.folders import data_folder, rescue_from_cache
from plywood_base.journal import Journal

FORMAT_VERSION = 3
FINDINGS = TypeAdapter(list[Finding])
# Versions 1 and 2 stored words. These are theirs for each Kind, in its order.
OLDER_KINDS = (
    *("allowing mate", "missing mate", "hanging a piece", "losing material to a tactic", "losing material"),
    *("losing a pawn", "missing a win of material", "allowing a draw", "missing a draw", "material, in the long run"),
    *("misjudging an exchange", "letting the king's safety slip", "misjudging a passed pawn"),
    *("misplacing pieces or pawns", "no plain reason"),
)


def _migrated(old: dict[str, Any]) -> dict[str, Any]:
    """A finding of version 1 or 2. The first had a best line only in a fault."""
    new: dict[str, Any] = old | {"praise": {"text": old["praise"]} if old.get("praise") else None}
    if fault := old["fault"]:
        new |= {name: fault[name] for name in ("best", "best_score") if name in fault}
        kind = dict(zip(OLDER_KINDS, Kind, strict=False)).get(fault["kind"], Kind.UNCLEAR)
        new["fault"] = {
            "verdict": fault["verdict"].lower().replace(" ", "_"),
            "reason": {"kind": kind, "fact": {"text": fault["why"]}},
            "played": fault["played"],
            "good": fault.get("good", new["best"][:1]),
        }
    return new


def _in_data_folder(source: Path) -> Path | None:
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        rescue_from_cache("review-*.jsonl")
    name = f"review-{unordered_fingerprint([source.absolute()])}.jsonl"
    return data_folder() / name if can_write(data_folder()) else None


class ReviewJournal:
    """They are found by a hash of the game and the settings."""

    def __init__(self, source: Path, output: Path | None, settings: object) -> None:
        is_beside = output and not is_special(output)
        self._path = output.with_name(f"{output.name}.progress") if output and is_beside else _in_data_folder(source)
        self._settings, self._lock, self._known = settings, threading.Lock(), {}
        for record in Journal(self._path).replay() if self._path else ():
            if record.get("version") in (1, 2):
                self._known[record["key"]] = list(map(_migrated, record["findings"]))
            elif record.get("version") == FORMAT_VERSION:
                self._known[record["key"]] = record["findings"]

    def _key(self, text: GameText) -> str:
        return unordered_fingerprint([text.lines, self._settings])

    def recall(self, text: GameText) -> list[Finding] | None:
        known = self._known.get(self._key(text))
        return None if known is None else FINDINGS.validate_python(known)

    def keep(self, text: GameText, findings: list[Finding]) -> None:
        record = {
            "version": FORMAT_VERSION,
            "key": self._key(text),
            "findings": FINDINGS.dump_python(findings, mode="json"),
        }
        if self._path:
            with self._lock:
                Journal(self._path).append(record)

    def finish(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
