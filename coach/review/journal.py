"""The findings of an unfinished review."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import chess
from pydantic import TypeAdapter

from chess_core.notation import GameText
from coach.review.judging.findings import Finding
from coach.review.reasons.claims import Kind
from plywood_base.files import can_write, is_special
from plywood_base.fingerprints import unordered_fingerprint
from plywood_base.folders import data_folder, rescue_from_cache
from plywood_base.journal import Journal

FORMAT_VERSION = 4
FINDINGS = TypeAdapter(list[Finding])
# Versions 1 and 2 stored a kind of mistake in words.
KINDS_BY_WORDS = {
    "allowing mate": Kind.ALLOWED_MATE,
    "missing mate": Kind.MISSED_MATE,
    "hanging a piece": Kind.HUNG_PIECE,
    "losing material to a tactic": Kind.TACTIC,
    "losing material": Kind.LOST_MATERIAL,
    "losing a pawn": Kind.LOST_PAWN,
    "missing a win of material": Kind.MISSED_GAIN,
    "allowing a draw": Kind.ALLOWED_DRAW,
    "missing a draw": Kind.MISSED_DRAW,
    "material, in the long run": Kind.SLOW_MATERIAL,
    "misjudging an exchange": Kind.EXCHANGE,
    "letting the king's safety slip": Kind.KING,
    "misjudging a passed pawn": Kind.PASSED_PAWN,
    "misplacing pieces or pawns": Kind.POSITIONAL,
}
ONLY_MOVES_OF_VERSION_3 = {"holds": "holds", "keeps_advantage": "keeps the advantage"}


def _in_words(text: str | None) -> dict[str, str] | None:
    return {"type": "words", "text": text} if text else None


def _from_version_2(old: dict[str, Any]) -> dict[str, Any]:
    """Or from version 1, which had a best line only in a fault."""
    new: dict[str, Any] = old | {"praise": _in_words(old.get("praise"))}
    if fault := old["fault"]:
        new |= {name: fault[name] for name in ("best", "best_score") if name in fault}
        reason = {"kind": KINDS_BY_WORDS.get(fault["kind"], Kind.UNCLEAR), "claim": _in_words(fault["why"])}
        new["fault"] = {
            "verdict": fault["verdict"].lower().replace(" ", "_"),
            "reason": reason if fault["why"] else None,
            "played": fault["played"],
            "good": fault.get("good", new["best"][:1]),
        }
    return new


def _praise_of_version_3(praise: str | dict[str, Any]) -> str:
    if isinstance(praise, str):
        return f"the only move that {ONLY_MOVES_OF_VERSION_3[praise]}"
    return f"a sound sacrifice of the {chess.piece_name(praise['man'])}"


def _from_version_3(old: dict[str, Any]) -> dict[str, Any]:
    """Its scores, verdicts and lines stand. Its reasons could be false, so they are found again."""
    praise, fault = old["praise"], old["fault"]
    return old | {
        "praise": praise and _in_words(_praise_of_version_3(praise)),
        "fault": fault and fault | {"reason": None, "refutations": []},
    }


MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: _from_version_2,
    2: _from_version_2,
    3: _from_version_3,
    FORMAT_VERSION: dict,
}


class StoredReview(NamedTuple):
    findings: list[Finding]
    version: int

    def is_lacking(self, needs_refutations: bool) -> bool:
        """Then `Reviewer.completed` adds what is missing."""
        faults = [finding.fault for finding in self.findings if finding.fault]
        lacks_refutations = needs_refutations and not any(fault.refutations for fault in faults)
        return self.version < FORMAT_VERSION or lacks_refutations


def _in_data_folder(source: Path) -> Path | None:
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        rescue_from_cache("review-*.jsonl")
    name = f"review-{unordered_fingerprint([source.absolute()])}.jsonl"
    return data_folder() / name if can_write(data_folder()) else None


class ReviewJournal:
    """A game's findings are found by a hash of the game and the settings."""

    def __init__(self, source: Path, output: Path | None, settings: object) -> None:
        is_beside = output and not is_special(output)
        self._path = output.with_name(f"{output.name}.progress") if output and is_beside else _in_data_folder(source)
        self._settings, self._lock = settings, threading.Lock()
        records = Journal(self._path).replay() if self._path else ()
        self._records = {record["key"]: record for record in records if record.get("version") in MIGRATIONS}

    def _key(self, text: GameText) -> str:
        return unordered_fingerprint([text.lines, self._settings])

    def recall(self, text: GameText) -> StoredReview | None:
        if not (record := self._records.get(self._key(text))):
            return None
        findings = map(MIGRATIONS[record["version"]], record["findings"])
        return StoredReview(FINDINGS.validate_python(list(findings)), record["version"])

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
