"""The stored reviews of the person's games. They go by a game's moves, so a note in its file leaves them valid."""

from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn

from coach.play.folder import GamesFolder
from coach.play.library.index import Entry
from coach.review.journal import FORMAT_VERSION
from coach.review.judging.findings import Finding
from coach.review.judging.summary import Summary
from coach.review.judging.verdicts import Verdict
from coach.review.output.mistakes import Mistake, mistakes_of
from coach.wording import side_name
from plywood_base.stored import StoredFormat


@dataclass(frozen=True)
class LibraryGame:
    """A game to review, with the person's side. Where that is not known, both sides are judged."""

    entry: Entry
    side: chess.Color | None

    @property
    def sides(self) -> list[chess.Color]:
        return list(chess.COLORS) if self.side is None else [self.side]

    @property
    def key(self) -> str:
        return "-".join([f"{self.entry.play}", *(chess.COLOR_NAMES[side] for side in self.sides)])


@dataclass(frozen=True)
class StoredFindings:
    findings: list[Finding]


@dataclass(frozen=True)
class Digest:
    """The little of a review that the list of games and the drills need."""

    accuracy: float | None
    verdicts: dict[Verdict, int]
    mistakes: list[Mistake]


# A review of another version is simply made again.
FINDINGS, DIGEST = StoredFormat(StoredFindings, FORMAT_VERSION), StoredFormat(Digest, FORMAT_VERSION)


def summaries_of(game: chess.pgn.Game, findings: list[Finding], sides: list[chess.Color]) -> dict[chess.Color, Summary]:
    first = game.turn()
    by_side = {first: findings[::2], not first: findings[1::2]}
    return {side: Summary(game.headers[side_name(side)]).add_game(by_side[side]) for side in sides}


class Reviews:
    def __init__(self, folder: GamesFolder) -> None:
        self._folder = folder
        self._digests: dict[str, Digest | None] = {}
        self.changes = 0  # It rises whenever a review comes or goes.

    def _file(self, listed: LibraryGame, part: str) -> Path:
        return self._folder.reviews / f"{listed.key}.{part}.json"

    def digest(self, listed: LibraryGame) -> Digest | None:
        """None until the game has been reviewed."""
        if listed.key not in self._digests:
            self._digests.setdefault(listed.key, DIGEST.read_or_none(self._file(listed, "digest")))
        return self._digests[listed.key]

    def findings(self, listed: LibraryGame) -> list[Finding] | None:
        if not self.digest(listed):
            return None
        stored = FINDINGS.read_or_none(self._file(listed, "findings"))
        if stored is None:
            self._note(listed, None)
        return stored.findings if stored else None

    def _note(self, listed: LibraryGame, digest: Digest | None) -> None:
        self._digests[listed.key] = digest
        self.changes += 1

    def keep(self, listed: LibraryGame, game: chess.pgn.Game, findings: list[Finding]) -> None:
        summary = Summary("").add_game(findings)
        digest = Digest(summary.accuracy, dict(summary.verdicts), mistakes_of(game, findings))
        FINDINGS.write(self._file(listed, "findings"), StoredFindings(findings))
        DIGEST.write(self._file(listed, "digest"), digest)
        self._note(listed, digest)
