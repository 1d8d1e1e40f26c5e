"""The running totals of a tournament. They take the same memory however many games it has."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tuning.match.game.record import FORFEITS, GameRecord
from tuning.match.scores.ratings import ratings
from tuning.match.scores.statistics import PAIR_SCORES, EloModel, Estimate, Sprt, estimate

MOST_PLOTTED = 512


@dataclass
class Tally:
    """One engine's results against another, or against all."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pairs: list[int] = field(default_factory=lambda: [0] * len(PAIR_SCORES))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def estimate(self) -> Estimate | None:
        return estimate(self.pairs)

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses} ({self.points / max(self.games, 1):.1%})"

    def as_json(self) -> dict[str, Any]:
        found = self.estimate
        numbers = (found.elo, found.low, found.high, found.superiority) if found else (math.nan,) * 4
        finite = (round(number, 4) if math.isfinite(number) else None for number in numbers)
        totals = {"games": self.games, "points": self.points, **vars(self)}
        return totals | dict(zip(("elo", "elo_low", "elo_high", "los"), finite, strict=True))


class Standings:
    def __init__(self, names: list[str], sprt: Sprt | None) -> None:
        self.names, self.sprt = names, sprt
        self.totals = {name: Tally() for name in names}
        self.duels = {(name, other): Tally() for name in names for other in names if name != other}
        self.terminations: Counter[str] = Counter()
        self.forfeits: dict[str, Counter[str]] = {name: Counter() for name in names}
        self.verdict: str | None = None
        self.rounds: list[str] = []  # What a Swiss or a knock-out has come to, line by line.
        self.mixed_builds: list[str] = []  # The engines that changed between games.
        self.history: list[tuple[int, list[int]]] = []  # The first engine's pairs, after so many games.
        self._history_step = 1
        self._half_pairs: dict[int, float] = {}

    @property
    def games(self) -> int:
        return self.terminations.total()

    @property
    def first(self) -> Tally:
        return self.totals[self.names[0]]

    def add(self, game: GameRecord) -> None:
        """Games 2n and 2n + 1 are a pair."""
        self.terminations[game.termination] += 1
        if game.termination in FORFEITS:
            self.forfeits[game.white if game.reason.startswith("White") else game.black][game.termination] += 1
        as_black = self._half_pairs.pop(game.number ^ 1, None)
        if as_black is None:
            self._half_pairs[game.number] = 1 - game.white_points
        self._credit(game.white, game.black, game.white_points, as_black)
        self._credit(game.black, game.white, 1 - game.white_points, None if as_black is None else 1 - as_black)
        if as_black is not None:
            self.verdict = self.verdict or (self.sprt.verdict(self.first.pairs) if self.sprt else None)
            self._note_history()

    def _credit(self, name: str, opponent: str, points: float, other_game: float | None) -> None:
        for tally in (self.totals[name], self.duels[name, opponent]):
            tally.wins += points == 1
            tally.draws += 0 < points < 1
            tally.losses += points == 0
            if other_game is not None:
                tally.pairs[round(2 * (points + other_game))] += 1

    def _note_history(self) -> None:
        if sum(self.first.pairs) and sum(self.first.pairs) % self._history_step == 0:
            self.history.append((self.games, list(self.first.pairs)))
        if len(self.history) > MOST_PLOTTED:
            self.history, self._history_step = self.history[1::2], 2 * self._history_step

    def ranking(self) -> list[tuple[str, float]]:
        points = [
            [self.duels[name, other].points if name != other else 0 for other in self.names] for name in self.names
        ]
        return sorted(zip(self.names, ratings(points), strict=True), key=lambda entry: -entry[1])

    def status(self) -> str:
        parts = [f"{self.names[0]} {self.first}", str(self.first.estimate or "").partition(", LOS")[0]]
        if self.sprt:
            parts.append(f"LLR {self.sprt.llr(self.first.pairs):.2f}")
        return "  ".join(filter(None, parts))

    def sprt_summary(self) -> str:
        if not self.sprt:
            return ""
        lower, upper = self.sprt.bounds
        outcome = {"H1": "H1 accepted (passed)", "H0": "H0 accepted (failed)", None: "undecided"}[self.verdict]
        llr = self.sprt.llr(self.first.pairs)
        model = "" if self.sprt.model == EloModel.LOGISTIC else f" {self.sprt.model}"
        return (
            f"SPRT [{self.sprt.elo0:g}, {self.sprt.elo1:g}]{model}: {outcome}, LLR {llr:.2f} ({lower:.2f}, {upper:.2f})"
        )

    def caveat(self) -> str:
        changed = " and ".join(self.mixed_builds)
        return changed and f"Builds were mixed: {changed} changed after some of these games."

    def headline(self) -> str:
        opponent = self.names[1] if len(self.names) == 2 else "the field"
        return f"{self.names[0]} against {opponent}: {self.first}" + (
            f", {self.first.estimate}" if self.first.estimate else ""
        )

    def as_json(self) -> dict[str, Any]:
        engines = [
            {"name": name, "rating": round(rating, 1), **self.totals[name].as_json(), "forfeits": self.forfeits[name]}
            for name, rating in self.ranking()
        ]
        pairings = [
            {"engine": name, "opponent": other, **tally.as_json()}
            for (name, other), tally in self.duels.items()
            if tally.games and self.names.index(name) < self.names.index(other)
        ]
        sprt = self.sprt and {**vars(self.sprt), "llr": self.sprt.llr(self.first.pairs), "verdict": self.verdict}
        return {
            "games": self.games,
            "engines": engines,
            "pairings": pairings,
            "sprt": sprt,
            "terminations": self.terminations,
            "rounds": self.rounds,
            "mixed_builds": self.mixed_builds,
        }
