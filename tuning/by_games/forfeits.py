"""The games of a tuning run that were lost by a crash, on time or the like. They say nothing of chess."""

from collections.abc import Mapping
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.journal import Journal
from tuning.match.game.record import GameRecord

FORFEIT_FILES = JOURNAL_FILE, LOG_PATTERN = "forfeits.jsonl", "forfeit-*.log"
FEWEST_GAMES = 8  # Before a run is stopped early.
MOST_NAMED = 5


class Forfeits:
    def __init__(self, folder: Path) -> None:
        self._folder, self._journal = folder, Journal(folder / JOURNAL_FILE)
        self._notes = [str(record["note"]) for record in self._journal.replay()]

    def __len__(self) -> int:
        return len(self._notes)

    def add(self, game: GameRecord, values: Mapping[str, object]) -> str:
        """`values` are those of the side that forfeited. Returns a note of it."""
        log = self._folder / LOG_PATTERN.replace("*", f"{len(self) + 1:05d}")
        write_atomically(log, game.log)
        named = ", ".join(f"{name}={value}" for name, value in values.items())
        self._notes.append(f"forfeit with {named}: {game.reason}; see {log}")
        self._journal.append({"note": self._notes[-1]})
        return self._notes[-1]

    def check(self, games: int, is_over: bool = False) -> None:
        if 2 * len(self) > games and (is_over or games >= FEWEST_GAMES):
            raise InputError(
                f"{len(self)} of {games} games were forfeited, so nothing can be tuned; mend that, or narrow the "
                f"ranges, and choose another --out. The last was a {self._notes[-1]}"
            )

    def clause(self, games: int) -> str:
        """For the end of any sentence that gives a value."""
        return f"; {len(self)} of {games} games were forfeited" if self._notes else ""

    def lines(self) -> list[str]:
        rest = [f"{self._folder / JOURNAL_FILE} has all forfeits"] if len(self) > MOST_NAMED else []
        return [f"A {note}" for note in self._notes[:MOST_NAMED]] + rest
