"""Who plays whom. A schedule asks for duels leg by leg, and hears each leg's points before the next.

Engines are numbers here, in the order in which they were given, which is also their seeding.
"""

import itertools
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from plywood_base.errors import InputError

Duel = tuple[int, int]
Met = set[frozenset[int]]
MOST_TIE_BREAKS = 10  # Game pairs.
MOST_PAIRING_TRIES = 100_000
SMALL_FIELD, ROUNDS_AHEAD = 8, 2  # Up to that size a Swiss looks ahead to the last possible round.


@dataclass(frozen=True)
class Leg:
    """Games that can all be paired at once: a whole round robin, a round, or a tie-break."""

    duels: list[Duel]
    pairs: int  # Game pairs in each.

    @property
    def games(self) -> int:
        return 2 * self.pairs * len(self.duels)

    def duel_points(self, white_points: list[float]) -> list[float]:
        """The first engine's in each duel, from White's in each of the leg's games."""
        pairs = [first + 1 - second for first, second in zip(white_points[::2], white_points[1::2], strict=True)]
        return [sum(pairs[duel :: len(self.duels)]) for duel in range(len(self.duels))]


@dataclass
class Rounds:
    """What a Swiss or a knock-out has come to."""

    lines: list[str] = field(default_factory=list)
    opposition: dict[str, float] = field(default_factory=dict)  # The points of each engine's opponents.
    reached: Counter[str] = field(default_factory=Counter)  # The rounds that each has got through.
    bye_points: Counter[str] = field(default_factory=Counter)


Legs = Generator[Leg, list[float], None]  # It is sent the first engine's points in each duel.


@dataclass(frozen=True)
class Schedule:
    """A round robin, and the base of the others."""

    # The setting that may be raised later, as that only adds games at the end.
    extensible: ClassVar[str | None] = "games"

    def check(self, count: int) -> None:
        """Refuse a number of engines that cannot play this way."""

    def duels(self, count: int) -> list[Duel]:
        return list(itertools.combinations(range(count), 2))

    def duel_count(self, count: int) -> int:
        return len(self.duels(count))

    def settings(self) -> dict[str, object]:
        return {"gauntlet": False, "swiss": None, "knockout": None}

    def legs(self, names: list[str], pairs: int, rounds: Rounds) -> Legs:
        """`rounds` is kept up to date."""
        yield Leg(self.duels(len(names)), pairs)


class Gauntlet(Schedule):
    def duels(self, count: int) -> list[Duel]:
        return [(0, other) for other in range(1, count)]

    def settings(self) -> dict[str, object]:
        return super().settings() | {"gauntlet": True}


def _pairings(order: list[int], met: Met, tries: Iterator[int]) -> Iterator[list[Duel]]:
    """Those without a rematch. First come the ones in which each engine from the top has its nearest opponent."""
    if not order:
        yield []
    for other, _ in zip(order[1:], tries, strict=False):
        if frozenset((order[0], other)) not in met:
            for rest in _pairings([engine for engine in order[1:] if engine != other], met, tries):
                yield [(order[0], other), *rest]


def _leaving_rounds(order: list[int], met: Met, ahead: int, tries: Iterator[int]) -> list[Duel] | None:
    """The first pairing after which so many more rounds can be paired."""
    for duels in _pairings(order, met, tries):
        if not ahead or _leaving_rounds(order, met | set(map(frozenset, duels)), ahead - 1, tries):
            return duels
    return None


def _score_line(names: list[str], duel: Duel, points: float, games: int) -> str:
    return f"{names[duel[0]]} {points:g} - {games - points:g} {names[duel[1]]}"


@dataclass(frozen=True)
class Swiss(Schedule):
    rounds: int
    played: Mapping[int, Duel] = field(default_factory=dict)  # By game number. These stand, however they were paired.
    extensible = "swiss"

    def check(self, count: int) -> None:
        if self.rounds > count - 1 + count % 2:
            raise InputError(f"{count} engines cannot play {self.rounds} Swiss rounds without meeting twice")

    def duel_count(self, count: int) -> int:
        return count // 2 * self.rounds

    def settings(self) -> dict[str, object]:
        return super().settings() | {"swiss": self.rounds}

    def _keeping_played(self, order: list[int], met: Met, number: int, count: int, pairs: int) -> list[Duel]:
        """The round's duels in the order of their games, and then any bye."""
        slots = count // 2
        games = 2 * pairs * slots
        begun = {game % games // 2 % slots: duel for game, duel in self.played.items() if game // games == number - 1}
        duels = sorted(self._pair(order, met, number), key=lambda duel: count in duel)
        if all(duels[slot] == duel for slot, duel in begun.items()):
            return duels
        waiting = [engine for engine in order if not any(engine in duel for duel in begun.values())]
        rest = iter(sorted(self._pair(waiting, met, len(waiting) - 1), key=lambda duel: count in duel))
        return [begun.get(slot) or next(rest) for slot in range(len(duels))]

    def _pair(self, order: list[int], met: Met, number: int) -> list[Duel]:
        """It does not depend on the rounds asked for, so that more can be added later."""
        possible = len(order) - 1 - number
        ahead = possible if len(order) <= SMALL_FIELD else min(possible, ROUNDS_AHEAD)
        for rounds_ahead in range(ahead, -1, -1):
            if duels := _leaving_rounds(order, met, rounds_ahead, iter(range(MOST_PAIRING_TRIES))):
                return duels
        return list(zip(order[::2], order[1::2], strict=True))

    def legs(self, names: list[str], pairs: int, rounds: Rounds) -> Legs:
        bye = len(names)  # With an odd number, it is one more engine, which is last and loses every game.
        points, met = [0.0] * (bye + 1), Met()
        for number in range(1, self.rounds + 1):
            order = sorted(range(bye + bye % 2), key=lambda engine: -points[engine])
            if number == 1:  # The upper half meets the lower, and the last seed sits out.
                half = bye // 2
                order = [engine for top in range(half) for engine in (top, top + half)] + order[2 * half :]
            duels = self._keeping_played(order, met, number, bye, pairs)
            if met & set(map(frozenset, duels)):
                rounds.lines.append(f"Round {number}: no pairing was left without a rematch or a second bye")
            met |= set(map(frozenset, duels))
            resting = [min(duel) for duel in duels if bye in duel]
            rounds.lines += [f"Round {number}: {names[engine]} has a bye" for engine in resting]
            duels = [duel for duel in duels if bye not in duel]
            results = yield Leg(duels, pairs)
            for engine in resting:  # Only now, or it would lead before the others have played.
                points[engine] += 2 * pairs
                rounds.bye_points[names[engine]] += 2 * pairs
            for duel, made in zip(duels, results, strict=True):
                points[duel[0]] += made
                points[duel[1]] += 2 * pairs - made
                rounds.lines.append(f"Round {number}: {_score_line(names, duel, made, 2 * pairs)}")
        opposition = [sum(points[other] for other in range(bye) if {engine, other} in met) for engine in range(bye)]
        rounds.opposition = dict(zip(names, opposition, strict=True))
        merits = list(zip(points, opposition, strict=False))
        for engine in sorted(range(bye), key=merits.__getitem__, reverse=True):
            place = 1 + sum(other > merits[engine] for other in merits)
            score = f"{points[engine]:g} points (opponents' {opposition[engine]:g})"
            rounds.lines.append(f"Place {place}: {names[engine]}, {score}")


class Knockout(Schedule):
    extensible = None

    def duel_count(self, count: int) -> int:
        return count - 1

    def settings(self) -> dict[str, object]:
        return super().settings() | {"knockout": True}

    def legs(self, names: list[str], pairs: int, rounds: Rounds) -> Legs:
        bracket = [0]
        while len(bracket) < len(names):  # The best seeds meet last. A seed beyond the field is a bye.
            bracket = [seed for top in bracket for seed in (top, 2 * len(bracket) - 1 - top)]
        for number in range(1, len(bracket).bit_length()):
            slots = [(min(pair), max(pair)) for pair in zip(bracket[::2], bracket[1::2], strict=True)]
            points = {duel: 0.0 for duel in slots if duel[1] < len(names)}
            games = dict.fromkeys(points, 0)
            for length in [pairs] + [1] * MOST_TIE_BREAKS:
                level = [duel for duel in points if 2 * points[duel] == games[duel]]
                for duel, made in zip(level, (yield Leg(level, length)), strict=True):
                    points[duel] += made
                    games[duel] += 2 * length
            for duel in points:
                rounds.lines.append(f"Round {number}: {_score_line(names, duel, points[duel], games[duel])}")
            upsets = {duel for duel in points if 2 * points[duel] < games[duel]}
            bracket = [duel[1] if duel in upsets else duel[0] for duel in slots]
            rounds.reached.update(names[engine] for engine in bracket)
        rounds.lines.append(f"Winner: {names[bracket[0]]}")
