"""`plywood-lab match`: the schedule of games, and the folder that records them."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from plywood_base.errors import InputError, quoted
from plywood_base.terminal import ProgressBar, warn
from tuning.match.engines import EngineSpec
from tuning.match.openings import Opening
from tuning.match.referee import FORFEITS, GameRecord, Pairing, Rules, play_game
from tuning.match.report import write_report
from tuning.match.stable import check_engine
from tuning.match.standings import Standings
from tuning.match.statistics import Sprt
from tuning.runs.folder import RunFolder, fingerprint, write_json
from tuning.runs.journal import Journal, append_durably
from tuning.runs.workers import Site, Workers

JOURNAL_FILE, PGN_FILE, RESULTS_FILE, REPORT_FILE = "games.jsonl", "games.pgn", "results.json", "report.html"
RESULTS_SECONDS = 5.0


@dataclass(frozen=True)
class Tournament:
    engines: list[EngineSpec]
    games: int  # For each pairing.
    openings: list[Opening]
    rules: Rules
    gauntlet: bool = False
    sprt: Sprt | None = None

    def __post_init__(self) -> None:
        if len(self.engines) < 2:
            raise InputError("a match needs at least two engines")
        if self.games < 2 or self.games % 2:
            raise InputError(
                f"--games must be even and positive, since each opening is played with both colours; not {self.games}"
            )
        if self.sprt and len(self.engines) > 2:
            raise InputError("--sprt compares exactly two engines")
        for engine in self.engines:
            if not engine.limits:
                raise InputError(
                    f"engine {quoted(engine.label)} has no limit: give --tc, --movetime, --nodes or --depth"
                )
        repeatable = any(not (first.limits.is_timed or second.limits.is_timed) for first, second in self.pairings)
        if repeatable and self.games > 2 * len(self.openings):
            raise InputError(
                f"{self.games} games need {self.games // 2} openings and there are {len(self.openings)} distinct ones; "
                "under node or depth limits a reused opening would repeat its games exactly"
            )

    @property
    def pairings(self) -> list[tuple[EngineSpec, EngineSpec]]:
        pairs = list(itertools.combinations(self.engines, 2))
        return pairs[: len(self.engines) - 1] if self.gauntlet else pairs

    @property
    def total_games(self) -> int:
        return self.games * len(self.pairings)

    def schedule(self) -> Iterator[Pairing]:
        """Round by round, so that an unfinished tournament is fair too."""
        numbers = itertools.count()
        for opening in itertools.islice(itertools.cycle(self.openings), self.games // 2):
            for pair in self.pairings:
                for white, black in (pair, pair[::-1]):
                    yield Pairing(next(numbers), white, black, opening, self.rules)

    def settings(self) -> dict[str, object]:
        return {
            **{f"engine {number}": asdict(engine) for number, engine in enumerate(self.engines, 1)},
            "engine count": len(self.engines),
            "games": self.games,
            "openings": fingerprint(f"{opening.fen} {opening.moves} {opening.chess960}" for opening in self.openings),
            "gauntlet": self.gauntlet,
            "sprt": self.sprt and asdict(self.sprt),
            **asdict(self.rules),
        }

    def with_checked_engines(self, workers: Workers) -> "Tournament":
        """Starts each engine, and gives each a name of its own."""
        reported = list(workers.run(check_engine, [(engine, self.openings[0].chess960) for engine in self.engines]))
        engines: list[EngineSpec] = []
        for engine in self.engines:
            name = engine.name or next(name for spec, name in reported if spec == engine)
            choices = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
            engines.append(
                replace(engine, name=next(new for new in choices if all(new != old.name for old in engines)))
            )
        return replace(self, engines=engines)


class Ledger:
    """The journal is the record. The PGN file and the totals are rebuilt from it on resuming."""

    def __init__(self, folder: RunFolder, tournament: Tournament) -> None:
        self._folder, self._tournament = folder, tournament
        self._journal = Journal(folder / JOURNAL_FILE)
        self._saved = 0.0
        self.standings = Standings([engine.name for engine in tournament.engines], tournament.sprt)
        self.played: set[int] = set()  # Before this run.
        draft = folder / f".{PGN_FILE}.tmp"
        with draft.open("wb") as pgn:
            for fields in self._journal.replay():
                game = GameRecord(**fields)
                for name in {game.white, game.black} - set(self.standings.names):
                    raise InputError(f"{folder.path} has games of {quoted(name)}, and no engine has that name now")
                if game.number not in self.played:
                    self.played.add(game.number)
                    self.standings.add(game)
                    pgn.write(f"{game.pgn}\n\n".encode())
        draft.replace(folder / PGN_FILE)

    def add(self, game: GameRecord) -> None:
        self._journal.append(asdict(game))
        self.standings.add(game)
        append_durably(self._folder / PGN_FILE, f"{game.pgn}\n\n")
        if time.monotonic() > self._saved + RESULTS_SECONDS:
            self.save_results()

    def save_results(self) -> None:
        finished = self.standings.verdict is not None or self.standings.games == self._tournament.total_games
        write_json(self._folder / RESULTS_FILE, {"finished": finished, **self.standings.as_json()})
        self._saved = time.monotonic()

    def save_all(self) -> None:
        self.save_results()
        write_report(self._folder / REPORT_FILE, self.standings, self._tournament.engines, self._tournament.total_games)


def run_tournament(asked: Tournament, out: Path, site: Site) -> Standings:
    with site.open() as workers:
        tournament = asked.with_checked_engines(workers)
        with RunFolder(out, "match", asked.settings(), [JOURNAL_FILE, PGN_FILE, RESULTS_FILE, REPORT_FILE]) as folder:
            ledger = Ledger(folder, tournament)
            try:
                _play(tournament, ledger, workers)
            except BaseException:
                with suppress(OSError):
                    ledger.save_all()
                raise
            ledger.save_all()
    return ledger.standings


def _play(tournament: Tournament, ledger: Ledger, workers: Workers) -> None:
    standings = ledger.standings
    waiting = (pairing for pairing in tournament.schedule() if pairing.number not in ledger.played)
    with ProgressBar("Games", tournament.total_games, standings.games) as bar:
        for game in workers.run(play_game, () if standings.verdict else waiting):
            ledger.add(game)
            if game.termination in FORFEITS:
                warn(f"game {game.number + 1}, {game.white} against {game.black}: {game.reason}")
            bar.update(standings.games, standings.status())
            if standings.verdict:
                return
