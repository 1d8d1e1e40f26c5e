"""Who plays whom. A schedule asks for duels stage by stage, and hears each stage's points before the next.

Engines are numbers here, in the order in which they were given, which is also their seeding.
"""

import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import ClassVar

from plywood_base.errors import InputError

Duel = tuple[int, int]
MOST_TIE_BREAKS = 10  # Game pairs.
MOST_PAIRING_TRIES = 100_000


@dataclass(frozen=True)
class Stage:
    duels: list[Duel]
    pairs: int  # Game pairs in each.

    @property
    def games(self) -> int:
        return 2 * self.pairs * len(self.duels)

    def duel_points(self, white_points: list[float]) -> list[float]:
        """The first engine's in each duel, from White's in each of the stage's games."""
        pairs = [first + 1 - second for first, second in zip(white_points[::2], white_points[1::2], strict=True)]
        return [sum(pairs[duel :: len(self.duels)]) for duel in range(len(self.duels))]


Stages = Generator[Stage, list[float], None]  # It is sent the first engine's points in each duel.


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

    def stages(self, names: list[str], pairs: int, notes: list[str]) -> Stages:
        """`notes` gets a line for each thing that is decided."""
        yield Stage(self.duels(len(names)), pairs)


class Gauntlet(Schedule):
    def duels(self, count: int) -> list[Duel]:
        return [(0, other) for other in range(1, count)]

    def settings(self) -> dict[str, object]:
        return super().settings() | {"gauntlet": True}


def _without_rematches(order: list[int], met: set[frozenset[int]], tries: Iterator[int]) -> list[Duel] | None:
    """Each engine from the top gets the nearest opponent that leaves the rest a pairing."""
    if not order:
        return []
    for other, _ in zip(order[1:], tries, strict=False):
        if frozenset((order[0], other)) not in met:
            rest = _without_rematches([engine for engine in order[1:] if engine != other], met, tries)
            if rest is not None:
                return [(order[0], other), *rest]
    return None


def _score_line(names: list[str], duel: Duel, points: float, games: int) -> str:
    return f"{names[duel[0]]} {points:g} - {games - points:g} {names[duel[1]]}"


@dataclass(frozen=True)
class Swiss(Schedule):
    rounds: int
    extensible = "swiss"

    def check(self, count: int) -> None:
        if self.rounds > count - 1 + count % 2:
            raise InputError(f"{count} engines cannot play {self.rounds} Swiss rounds without meeting twice")

    def duel_count(self, count: int) -> int:
        return count // 2 * self.rounds

    def settings(self) -> dict[str, object]:
        return super().settings() | {"swiss": self.rounds}

    def stages(self, names: list[str], pairs: int, notes: list[str]) -> Stages:
        bye = len(names)  # With an odd number, it is one more engine, which is last and loses every game.
        points, met = [0.0] * (bye + 1), set[frozenset[int]]()
        for number in range(1, self.rounds + 1):
            order = sorted(range(bye + bye % 2), key=lambda engine: -points[engine])
            if number == 1:  # The upper half meets the lower, and the last seed sits out.
                half = bye // 2
                order = [engine for top in range(half) for engine in (top, top + half)] + order[2 * half :]
            neighbours = list(zip(order[::2], order[1::2], strict=True))
            duels = _without_rematches(order, met, iter(range(MOST_PAIRING_TRIES))) or neighbours
            met |= set(map(frozenset, duels))
            for engine, _ in (duel for duel in duels if bye in duel):
                points[engine] += 2 * pairs
                notes.append(f"Round {number}: {names[engine]} has a bye")
            duels = [duel for duel in duels if bye not in duel]
            results = yield Stage(duels, pairs)
            for duel, made in zip(duels, results, strict=True):
                points[duel[0]] += made
                points[duel[1]] += 2 * pairs - made
                notes.append(f"Round {number}: {_score_line(names, duel, made, 2 * pairs)}")
        opposition = [sum(points[other] for other in range(bye) if {engine, other} in met) for engine in range(bye)]
        order = sorted(range(bye), key=lambda engine: (-points[engine], -opposition[engine]))
        notes += [
            f"Place {place}: {names[engine]}, {points[engine]:g} points (opponents' {opposition[engine]:g})"
            for place, engine in enumerate(order, 1)
        ]


class Knockout(Schedule):
    extensible = None

    def duel_count(self, count: int) -> int:
        return count - 1

    def settings(self) -> dict[str, object]:
        return super().settings() | {"knockout": True}

    def stages(self, names: list[str], pairs: int, notes: list[str]) -> Stages:
        bracket = [0]
        while len(bracket) < len(names):  # The best seeds meet last. A seed beyond the field is a bye.
            bracket = [seed for top in bracket for seed in (top, 2 * len(bracket) - 1 - top)]
        for number in range(1, len(bracket).bit_length()):
            slots = [(min(pair), max(pair)) for pair in zip(bracket[::2], bracket[1::2], strict=True)]
            points = {duel: 0.0 for duel in slots if duel[1] < len(names)}
            games = dict.fromkeys(points, 0)
            for length in [pairs] + [1] * MOST_TIE_BREAKS:
                level = [duel for duel in points if 2 * points[duel] == games[duel]]
                for duel, made in zip(level, (yield Stage(level, length)), strict=True):
                    points[duel] += made
                    games[duel] += 2 * length
            notes += [f"Round {number}: {_score_line(names, duel, points[duel], games[duel])}" for duel in points]
            bracket = [duel[duel in points and 2 * points[duel] < games[duel]] for duel in slots]
        notes.append(f"Winner: {names[bracket[0]]}")
