"""A match's folder. The journal is the record: the PGN file, the totals and the report are rebuilt from it."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.files import atomic_file, write_atomically
from plywood_base.journal import Journal, append_durably
from plywood_base.terminal import warn
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.record import GameRecord
from tuning.match.game.stored import for_journal, from_journal
from tuning.match.pgn_out import APPENDED_FILE, PgnFile, PgnOut
from tuning.match.scores.page_scripts import SCRIPTS_FOLDER, PageScripts
from tuning.match.scores.report import write_report
from tuning.match.scores.standings import Standings
from tuning.match.scores.wording import sentence
from tuning.runs.folder import write_json

JOURNAL_FILE, PGN_FILE, RESULTS_FILE, REPORT_FILE = "games.jsonl", "games.pgn", "results.json", "report.html"
LOG_PATTERN = "game-*.log"
OUTPUTS = (JOURNAL_FILE, PGN_FILE, RESULTS_FILE, REPORT_FILE, LOG_PATTERN, SCRIPTS_FOLDER, APPENDED_FILE)
RESULTS_SECONDS = 5.0
REPORT_SHARE = 0.01  # Of the time. Drawing it takes a core from the games.


def recorded_games(folder: Path) -> Iterator[GameRecord]:
    seen = set[int]()
    for fields in Journal(folder / JOURNAL_FILE).replay():
        if fields["number"] not in seen:
            seen.add(fields["number"])
            yield from_journal(fields)


class Ledger:
    def __init__(
        self,
        folder: Path,
        engines: list[EngineSpec],
        standings: Standings,
        planned: int,
        pgn_out: PgnFile | None = None,
    ) -> None:
        self._folder, self._engines, self._planned = folder, engines, planned
        self._journal = Journal(folder / JOURNAL_FILE)
        self._results_due, self._report_due = 0.0, time.monotonic() + RESULTS_SECONDS
        self._held: set[str] = set()  # Files that another program would not let go of.
        self.standings = standings
        self.points: dict[int, float] = {}  # White's, by the game's number.
        self.scripts = PageScripts(folder, standings.names)
        self._pgn_out = PgnOut(pgn_out, folder) if pgn_out else None
        for game in recorded_games(self._folder):
            self._count(game, is_new=False)
        pgn = folder / PGN_FILE
        if not self.points and pgn.exists() and pgn.stat().st_size:
            raise InputError(
                f"{folder / JOURNAL_FILE}, the record of the games in {pgn}, is missing or empty; "
                "put it back, or choose another --out"
            )
        self._try_writing(PGN_FILE, self._rebuild_pgn)

    def _count(self, game: GameRecord, is_new: bool) -> None:
        self.points[game.number] = game.white_points
        self.standings.add(game)
        self.scripts.add(game, self.log_path(game), is_new)
        if self._pgn_out:
            self._pgn_out.add(game)

    def log_path(self, game: GameRecord) -> Path:
        return self._folder / LOG_PATTERN.replace("*", f"{game.number + 1:05d}")

    def open(self) -> None:
        """The report is there before the first game ends."""
        self._try_writing(REPORT_FILE, lambda path: self._write_report(path, running=True))

    def add(self, game: GameRecord) -> None:
        if game.log:
            write_atomically(self.log_path(game), game.log)
        self._journal.append(for_journal(game))
        self._count(game, is_new=True)
        self.scripts.announce(sentence(self.standings))
        if PGN_FILE not in self._held:
            self._try_writing(PGN_FILE, lambda path: append_durably(path, game.exported))
        now = time.monotonic()
        if now >= self._results_due:
            self._try_writing(RESULTS_FILE, self._write_results)
            self._results_due = now + RESULTS_SECONDS
        if now >= self._report_due:
            began = time.process_time()
            self._try_writing(REPORT_FILE, lambda path: self._write_report(path, running=True))
            self._report_due = now + max((time.process_time() - began) / REPORT_SHARE, RESULTS_SECONDS)

    def close(self) -> None:
        if PGN_FILE in self._held:
            self._try_writing(PGN_FILE, self._rebuild_pgn)
        self._try_writing(RESULTS_FILE, self._write_results)
        self._try_writing(REPORT_FILE, lambda path: self._write_report(path, running=False))
        self.scripts.close()
        if self._pgn_out:
            self._pgn_out.close()
        for name in sorted(self._held):
            warn(f"{self._folder / name} is out of date, as another program holds it; close that, and run this again")

    def _try_writing(self, name: str, write: Callable[[Path], None]) -> None:
        try:
            write(self._folder / name)
            self._held.discard(name)
        except PermissionError:
            self._held.add(name)

    def _rebuild_pgn(self, path: Path) -> None:
        with atomic_file(path) as pgn:
            pgn.writelines(game.exported.encode() for game in recorded_games(self._folder))

    def _write_results(self, path: Path) -> None:
        write_json(path, {"finished": self.standings.finished, **self.standings.as_json()})

    def _write_report(self, path: Path, running: bool) -> None:
        planned = max(self._planned, self.standings.games)
        write_report(path, self.standings, self._engines, self.scripts, planned, running)
