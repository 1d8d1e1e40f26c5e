"""`plywood-lab match`: playing a schedule's games, or those that an earlier run left."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plywood_base.errors import InputError, quoted
from plywood_base.terminal import ProgressBar, warn
from tuning.match.builds import BUILDS_FILE, Builds
from tuning.match.engines.pool import check_engine
from tuning.match.engines.spec import PLYWOOD, EngineSpec
from tuning.match.game.openings import Opening, as_begun, book_fingerprint
from tuning.match.game.record import GameRecord
from tuning.match.game.referee import Pairing, Reporting, Rules, play_game
from tuning.match.ledger import OUTPUTS, Ledger, recorded_games
from tuning.match.pgn_out import PgnFile
from tuning.match.schedules import Duel, Gauntlet, Leg, Rounds, Schedule, Swiss
from tuning.match.scores.standings import Standings
from tuning.match.scores.statistics import Sprt
from tuning.match.scores.wording import illegal_line, status
from tuning.runs.folder import RunFolder, stored_settings
from tuning.runs.settings import Added
from tuning.runs.workers import WorkerConfig, Workers
from uci_engine.search.parameters import by_todays_names

EARLIER_FIELDS = "earlier fields"
FEWEST_REPEATS, MOST_REPEATS = 8, 40  # So many running end a match: a lap of the book, within these bounds.


def _pairs_in(games: int) -> int:
    return math.ceil(games / 2)


@dataclass(frozen=True)
class Tournament:
    engines: list[EngineSpec]
    games: int  # For each pairing.
    openings: Sequence[Opening]
    rules: Rules
    schedule: Schedule = field(default_factory=Schedule)
    sprt: Sprt | None = None
    reporting: Reporting = Reporting()  # noqa: RUF009
    shared_options: Mapping[str, str] = field(default_factory=dict)  # An engine may lack these.
    earlier_fields: Sequence[Sequence[int]] = ()  # The number of engines and of games, each time before more joined.
    pgn_out: PgnFile | None = None
    repeats_openings: bool = True  # Each opening is played with both colours. Otherwise each game has its own.

    def __post_init__(self) -> None:
        if len(self.engines) < 2:
            raise InputError("a match needs at least two engines")
        if self.games < 1:
            raise InputError(f"--games must be positive; not {self.games}")
        if self.games % 2 and (self.repeats_openings or self.schedule.extensible != "games"):
            raise InputError(f"--games must be even, since engines play both colours equally; not {self.games}")
        if self.sprt and len(self.engines) > 2:
            raise InputError("--sprt compares exactly two engines")
        for engine in self.engines:
            if not engine.limits:
                raise InputError(
                    f"engine {quoted(engine.label)} has no limit: give --tc, --movetime, --nodes or --depth"
                )
        self.schedule.check(len(self.engines))

    @property
    def total_games(self) -> int:
        """Without tie-breaks."""
        return self.games * self.schedule.duel_count(len(self.engines))

    def is_decided(self, standings: Standings) -> bool:
        """By its test, or because its games only repeat. A Swiss or a knock-out needs the points even so."""
        lap = 2 * len(self.openings) * self.schedule.duel_count(len(self.engines))
        is_stuck = standings.repeats_running >= min(max(lap, FEWEST_REPEATS), MOST_REPEATS)
        return bool(standings.test and standings.test.is_over) or (is_stuck and self.schedule.extensible == "games")

    def pairings(self, leg: Leg | None = None, games_before: int = 0, openings_before: int = 0) -> Iterator[Pairing]:
        """Opening by opening, so that an unfinished leg is fair too."""
        leg = leg or Leg(self.schedule.duels(len(self.engines)), _pairs_in(self.games))
        numbers = itertools.count(games_before)
        for turn, (first, second) in self._turns(leg):
            for half, (white, black) in enumerate(((first, second), (second, first))):
                number = next(numbers)
                if self.games % 2 and 2 * turn + half == self.games:
                    continue  # The last pair is left open, and its number is kept for a longer match.
                opening = self._opening(openings_before + turn, half)
                yield Pairing(number, self.engines[white], self.engines[black], opening, self.rules, self.reporting)

    def _opening(self, pair: int, half: int) -> Opening:
        number = pair if self.repeats_openings else 2 * pair + half
        return self.openings[number % len(self.openings)]

    def _turns(self, leg: Leg) -> Iterator[tuple[int, Duel]]:
        """The games of an earlier field come first, so that they keep their numbers."""
        engines_before = pairs_before = 0
        for engines, games in (*self.earlier_fields, (len(self.engines), 2 * leg.pairs)):
            for turn in range(_pairs_in(games)):
                first_newcomer = engines_before if turn < pairs_before else 0
                yield from ((turn, duel) for duel in leg.duels if first_newcomer <= max(duel) < engines)
            engines_before, pairs_before = engines, _pairs_in(games)

    def resuming(self, stored: dict[str, Any]) -> tuple["Tournament", "Tournament"]:
        """As a folder with these settings has it, and with any engines that now join."""
        asked = replace(self, openings=as_begun(self.openings, stored), earlier_fields=stored.get(EARLIER_FIELDS) or ())
        known = stored.get("engine count", len(self.engines))
        if known >= len(self.engines) or self.schedule.extensible != "games":
            return asked, asked
        earlier = [*asked.earlier_fields, (known, stored["games"])]
        return replace(asked, engines=self.engines[:known]), replace(asked, earlier_fields=earlier)

    def with_played_duels(self, games: Iterable[GameRecord]) -> "Tournament":
        """In a Swiss the first round shows who is who, but for the last seed if that sits out."""
        if not isinstance(self.schedule, Swiss):
            return self
        players = {
            game.number: (game.black, game.white) if game.number % 2 else (game.white, game.black) for game in games
        }
        duels = next(self.schedule.legs([""] * len(self.engines), self.games // 2, Rounds())).duels
        places = defaultdict[str, int](lambda: len(self.engines) - 1)
        for number in players.keys() & range(self.games * len(duels)):
            places.update(zip(players[number], duels[number // 2 % len(duels)], strict=True))
        played = {number: (places[first], places[second]) for number, (first, second) in players.items()}
        return replace(self, schedule=replace(self.schedule, played=played))

    def with_todays_options(self) -> "Tournament":
        """A folder's Plywood may have been given parameters that are no more."""
        engines = [
            replace(engine, options=by_todays_names(engine.options)) if engine.command == PLYWOOD else engine
            for engine in self.engines
        ]
        return replace(self, engines=engines)

    def legs(self, points: Mapping[int, float], rounds: Rounds) -> Iterator[Iterator[Pairing]]:
        """Each leg's games. The next leg follows if by then `points` has White's for all of them."""
        games_before = openings_before = 0
        legs = self.schedule.legs([engine.name for engine in self.engines], _pairs_in(self.games), rounds)
        with suppress(StopIteration):
            leg = next(legs)
            while True:
                yield self.pairings(leg, games_before, openings_before)
                numbers = range(games_before, games_before + leg.games)
                if not all(number in points for number in numbers):
                    return
                games_before += leg.games
                openings_before += leg.pairs if leg.duels else 0
                leg = legs.send(leg.duel_points([points[number] for number in numbers]))

    def settings(self) -> dict[str, object]:
        return {
            **{f"engine {number}": engine.settings() for number, engine in enumerate(self.engines, 1)},
            "engine count": len(self.engines),
            "games": self.games,
            "openings": book_fingerprint(self.openings),
            "repeat": Added(self.repeats_openings, absence=True),
            **self.schedule.settings(),
            "sprt": self.sprt and self.sprt.settings(),
            **self.rules.settings(),
            EARLIER_FIELDS: self.earlier_fields or None,
        }

    def with_names(self, names: Iterable[str]) -> "Tournament":
        engines = [replace(engine, name=name) for engine, name in zip(self.engines, names, strict=True)]
        return replace(self, engines=engines)

    def with_options_that_exist(self, workers: Workers) -> "Tournament":
        """An engine that lacks a shared option is named, and plays without it."""
        if not self.shared_options:
            return self
        engines, lacks = [], dict[str, list[str]]()
        for engine in self.engines:
            own = {name: value for name, value in engine.options.items() if self.shared_options.get(name) != value}
            (found,) = workers.run(check_engine, [(replace(engine, options=own), False)])
            missing = [name for name in engine.options if " ".join(name.lower().split()) not in found.options]
            for name in missing:
                lacks.setdefault(name, []).append(engine.name or found.name)
            options = {name: value for name, value in engine.options.items() if name not in missing}
            engines.append(replace(engine, options=options))
        for option, names in lacks.items():
            if len(names) == len(engines):
                raise InputError(f"no engine has the option {quoted(option)}")
            warn(f"{' and '.join(names)} will play without the option {quoted(option)}, which it lacks")
        return replace(self, engines=engines)

    def own_names(self, workers: Workers) -> list[str]:
        """Starts each engine. One that the user has not named is called what it says."""
        found = list(workers.run(check_engine, [(engine, self.openings[0].chess960) for engine in self.engines]))
        return [engine.name or next(one.name for one in found if one.spec == engine) for engine in self.engines]

    def names_in(self, games: Iterable[GameRecord]) -> dict[int, str]:
        """What the engines were called in these games, by their places. A new version may give another name."""
        points, players, names = {}, {}, {}
        for game in games:
            points[game.number], players[game.number] = game.white_points, (game.white, game.black)
        numbered = self.with_names(map(str, range(len(self.engines))))
        for pairing in itertools.chain.from_iterable(numbered.legs(points, Rounds())):
            if not players:
                break
            if pairing.number in players:
                names[int(pairing.white.name)], names[int(pairing.black.name)] = players.pop(pairing.number)
        return names


def _distinct_names(own: list[str], settled: dict[int, str]) -> list[str]:
    """Equal names get a number."""
    names = dict(settled)
    for place, name in enumerate(own):
        choices = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        names.setdefault(place, next(choice for choice in choices if choice not in names.values()))
    return [names[place] for place in range(len(own))]


def run_tournament(
    asked: Tournament,
    out: Path,
    where: WorkerConfig,
    allow_changed: bool = False,
    on_start: Callable[[], None] | None = None,
) -> Standings:
    """`on_start` is called once nothing can refuse the run."""
    stored = stored_settings(out)
    known, asked = asked.resuming(stored)
    with where.open() as workers:
        checked = (asked.with_todays_options() if stored else asked).with_options_that_exist(workers)
        own_names = checked.own_names(workers)
        with RunFolder(out, "match", known.settings(), [*OUTPUTS, BUILDS_FILE], asked.schedule.extensible) as folder:
            checked = checked.with_played_duels(recorded_games(out))
            names = _distinct_names(own_names, checked.names_in(recorded_games(out)))
            tournament = checked.with_names(names)
            standings = Standings(names, asked.sprt, isinstance(asked.schedule, Gauntlet))
            ledger = Ledger(out, tournament.engines, standings, tournament.total_games, asked.pgn_out)
            if not where.scheduler:
                reporting = replace(asked.reporting, live_folder=ledger.scripts.folder.absolute())
                tournament = replace(tournament, reporting=reporting)
            builds = Builds(out, tournament.engines, workers)
            will_play = _has_games_left(tournament, ledger)
            if will_play:
                builds.check(bool(ledger.points), allow_changed)
            folder.extend(None if known is asked else asked.settings())
            if on_start:
                on_start()
            standings.mixed_builds = builds.mixed()
            try:
                _play(tournament, ledger, workers)
                standings.finished = True
                if will_play:  # One may have been rebuilt meanwhile.
                    builds.check(has_games=True, allow_changed=True)
                    standings.mixed_builds = builds.mixed()
            except BaseException:
                with suppress(OSError):
                    ledger.close()
                raise
            ledger.close()
    return standings


def _unplayed(pairings: Iterable[Pairing], ledger: Ledger) -> Iterator[Pairing]:
    return (pairing for pairing in pairings if pairing.number not in ledger.points)


def _has_games_left(tournament: Tournament, ledger: Ledger) -> bool:
    pairings = itertools.chain.from_iterable(tournament.legs(ledger.points, Rounds()))
    return not tournament.is_decided(ledger.standings) and any(_unplayed(pairings, ledger))


def _play(tournament: Tournament, ledger: Ledger, workers: Workers) -> None:
    standings = ledger.standings
    if not _has_games_left(tournament, ledger):
        list(tournament.legs(ledger.points, standings.rounds))  # It tells the rounds.
        return
    ledger.open()
    with ledger.scripts.live(), ProgressBar("Games", tournament.total_games, standings.games) as bar:
        for pairings in tournament.legs(ledger.points, standings.rounds):
            for game in workers.run(play_game, _unplayed(pairings, ledger)):
                for name in game.illegal_lines.keys() - standings.illegal_lines.keys():
                    warn(illegal_line(name, game.illegal_lines[name]))
                ledger.add(game)
                if game.replays:
                    warn(f"game {game.number + 1} was played again, as the referee stood still during a late move")
                if game.forfeit:
                    which = f"game {game.number + 1}, {game.white} against {game.black}"
                    warn(f"{which}: {game.reason}; see {ledger.log_path(game)}")
                bar.update(standings.games, status(standings))
                if tournament.is_decided(standings):
                    return
