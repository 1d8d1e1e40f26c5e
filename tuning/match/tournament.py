"""`plywood-lab match`: playing a schedule's games, or those that an earlier run left."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from plywood_base.errors import InputError, quoted
from plywood_base.terminal import ProgressBar, warn
from tuning.match.builds import BUILDS_FILE, Builds
from tuning.match.engines.spec import EngineSpec
from tuning.match.engines.stable import check_engine
from tuning.match.game.openings import Opening
from tuning.match.game.record import FORFEITS
from tuning.match.game.referee import Pairing, Rules, play_game
from tuning.match.ledger import OUTPUTS, Ledger
from tuning.match.schedules import Schedule, Stage
from tuning.match.scores.standings import Standings
from tuning.match.scores.statistics import Sprt
from tuning.runs.folder import RunFolder, fingerprint
from tuning.runs.workers import Site, Workers


@dataclass(frozen=True)
class Tournament:
    engines: list[EngineSpec]
    games: int  # For each pairing.
    openings: list[Opening]
    rules: Rules
    schedule: Schedule = field(default_factory=Schedule)
    sprt: Sprt | None = None
    logged: bool = False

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
        self.schedule.check(len(self.engines))
        timed = [engine.limits.is_timed for engine in self.engines]
        repeatable = any(not (timed[first] or timed[second]) for first, second in self.schedule.duels(len(timed)))
        if repeatable and self.games > 2 * len(self.openings):
            raise InputError(
                f"{self.games} games need {self.games // 2} openings and there are {len(self.openings)} distinct ones; "
                "under node or depth limits a reused opening would repeat its games exactly"
            )

    @property
    def total_games(self) -> int:
        """Without tie-breaks."""
        return self.games * self.schedule.duel_count(len(self.engines))

    def pairings(
        self, stage: Stage | None = None, games_before: int = 0, openings_before: int = 0
    ) -> Iterator[Pairing]:
        """Opening by opening, so that an unfinished stage is fair too."""
        stage = stage or Stage(self.schedule.duels(len(self.engines)), self.games // 2)
        numbers = itertools.count(games_before)
        for turn in range(openings_before, openings_before + stage.pairs):
            opening = self.openings[turn % len(self.openings)]
            for white, black in (sides for duel in stage.duels for sides in (duel, duel[::-1])):
                yield Pairing(next(numbers), self.engines[white], self.engines[black], opening, self.rules, self.logged)

    def settings(self) -> dict[str, object]:
        return {
            **{f"engine {number}": engine.settings() for number, engine in enumerate(self.engines, 1)},
            "engine count": len(self.engines),
            "games": self.games,
            "openings": fingerprint(f"{opening.fen} {opening.moves} {opening.chess960}" for opening in self.openings),
            **self.schedule.settings(),
            "sprt": self.sprt and self.sprt.settings(),
            **asdict(self.rules),
        }

    def with_checked_engines(self, workers: Workers) -> "Tournament":
        """Starts each engine, and gives each a name of its own."""
        reported = list(workers.run(check_engine, [(engine, self.openings[0].chess960) for engine in self.engines]))
        engines: list[EngineSpec] = []
        for engine in self.engines:
            name = engine.name or next(found.name for found in reported if found.spec == engine)
            choices = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
            engines.append(
                replace(engine, name=next(new for new in choices if all(new != old.name for old in engines)))
            )
        return replace(self, engines=engines)


def run_tournament(asked: Tournament, out: Path, site: Site, allow_changed: bool = False) -> Standings:
    with site.open() as workers:
        tournament = asked.with_checked_engines(workers)
        with RunFolder(out, "match", asked.settings(), [*OUTPUTS, BUILDS_FILE], asked.schedule.extensible):
            ledger = Ledger(out, tournament.engines, tournament.sprt, tournament.total_games)
            builds = Builds(out, tournament.engines, workers)
            ledger.standings.mixed_builds = builds.check(bool(ledger.points), allow_changed)
            try:
                _play(tournament, ledger, workers)
                ledger.finished = True
                ledger.standings.mixed_builds = builds.check(True, True)  # One may have been rebuilt meanwhile.
            except BaseException:
                with suppress(OSError):
                    ledger.close()
                raise
            ledger.close()
    return ledger.standings


def _play(tournament: Tournament, ledger: Ledger, workers: Workers) -> None:
    standings, games_before, openings_before = ledger.standings, 0, 0
    stages = tournament.schedule.stages(standings.names, tournament.games // 2, standings.rounds)
    stage = next(stages)
    with ProgressBar("Games", tournament.total_games, standings.games) as bar, suppress(StopIteration):
        while not standings.verdict:
            pairings = tournament.pairings(stage, games_before, openings_before)
            for game in workers.run(play_game, (game for game in pairings if game.number not in ledger.points)):
                ledger.add(game)
                if game.termination in FORFEITS:
                    where = f"game {game.number + 1}, {game.white} against {game.black}"
                    warn(f"{where}: {game.reason}; see {ledger.log_path(game)}")
                bar.update(standings.games, standings.status())
                if standings.verdict:
                    return
            points = [
                sum(ledger.pair_points(games_before + first) for first in stage.first_games(duel))
                for duel in range(len(stage.duels))
            ]
            games_before += stage.games
            openings_before += stage.pairs if stage.duels else 0
            stage = stages.send(points)
