"""The running totals of a tournament."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import chess
import numpy as np

from chess_core.facts.outcome import Termination
from plywood_base.fingerprints import fingerprint
from tuning.match.game.record import GameRecord
from tuning.match.game.wording import by_category
from tuning.match.schedules import Rounds
from tuning.match.scores.engine_stats import EngineStats
from tuning.match.scores.likelihood import PAIR_SCORES
from tuning.match.scores.ratings import enter_games, ratings
from tuning.match.scores.sequential import RunningTest
from tuning.match.scores.statistics import Estimate, Sprt, estimate

MOST_PLOTTED = 512


@dataclass
class Scorecard:
    """One engine's results against another, or against all."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pairs: list[int] = field(default_factory=lambda: [0] * len(PAIR_SCORES))
    earned_pairs: list[int] = field(default_factory=lambda: [0] * len(PAIR_SCORES))  # Those without a forfeit.

    def add_game(self, points: float) -> None:
        if points == 1:
            self.wins += 1
        elif points == 0:
            self.losses += 1
        else:
            self.draws += 1

    def add_pair(self, points: float, is_earned: bool) -> None:
        self.pairs[round(2 * points)] += 1
        if is_earned:
            self.earned_pairs[round(2 * points)] += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def estimate(self) -> Estimate | None:
        return estimate(self.pairs)

    @property
    def rests_on_forfeits(self) -> bool:
        """Whether the pairs without a forfeit fail to show what all pairs together seem to show."""
        if not (found := self.estimate):
            return False
        earned = estimate(self.earned_pairs)
        return earned is None or found.sign not in (0, earned.sign)

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses} ({self.points / max(self.games, 1):.1%})"

    def as_json(self) -> dict[str, Any]:
        found = self.estimate
        numbers = (found.elo, found.low, found.high, found.superiority) if found else (math.nan,) * 4
        finite = (round(number, 4) if math.isfinite(number) else None for number in numbers)
        totals = {"games": self.games, "points": self.points, **vars(self)}
        totals["decided_by_forfeits"] = self.rests_on_forfeits
        return totals | dict(zip(("elo", "elo_low", "elo_high", "los"), finite, strict=True))


class _HalfPair(NamedTuple):
    white_points: float
    is_repeat: bool
    is_forfeit: bool


class Standings:
    def __init__(self, names: list[str], sprt: Sprt | None, is_gauntlet: bool = False) -> None:
        self.names, self.sprt, self.is_gauntlet = names, sprt, is_gauntlet
        self.totals = {name: Scorecard() for name in names}
        self.duels = {(name, other): Scorecard() for name in names for other in names if name != other}
        self.terminations = Counter[Termination]()
        self.forfeits = {name: Counter[Termination]() for name in names}
        self.engine_stats = {name: EngineStats() for name in names}
        self.test = RunningTest(sprt) if sprt else None
        self.rounds = Rounds()
        self.finished = False
        self.repeats = self.repeats_running = self.replays = 0
        self.illegal_lines: dict[str, str] = {}  # The first of each engine that has given one.
        self.mixed_builds: list[str] = []  # The engines that changed between games.
        self.history: list[tuple[int, list[int]]] = []  # The first engine's pairs, after so many games.
        self._history_step = 1
        self._half_pairs: dict[int, _HalfPair] = {}  # By the pair's number.
        self._plays: set[str] = set()
        self._wins, self._draws = np.zeros((2, len(names), len(names)))  # Without the repeats.

    @property
    def games(self) -> int:
        return self.terminations.total()

    @property
    def first(self) -> Scorecard:
        return self.totals[self.names[0]]

    @property
    def verdict(self) -> str | None:
        return self.test.verdict if self.test else None

    @property
    def is_void(self) -> bool:
        return bool(self.test and self.test.is_void)

    def _is_repeat(self, game: GameRecord) -> bool:
        key = fingerprint([game.white, game.black, game.outcome.winner, game.fen.split()[:4], game.moves])
        is_repeat = bool(game.moves) and key in self._plays
        self._plays.add(key)
        if is_repeat:
            self.repeats += 1
        self.repeats_running = self.repeats_running + 1 if is_repeat else 0
        return is_repeat

    def add(self, game: GameRecord) -> None:
        """Games 2n and 2n + 1 are a pair. One with a repeated game scores its points, but is no evidence."""
        self.terminations[game.outcome.termination] += 1
        if game.forfeited_by:
            self.forfeits[game.forfeited_by][game.outcome.termination] += 1
        self.replays += game.replays
        self.illegal_lines = game.illegal_lines | self.illegal_lines
        self.engine_stats[game.white].add(game, chess.WHITE)
        self.engine_stats[game.black].add(game, chess.BLACK)
        for scorecard in self._scorecards(game.white, game.black):
            scorecard.add_game(game.white_points)
        for scorecard in self._scorecards(game.black, game.white):
            scorecard.add_game(1 - game.white_points)
        half = _HalfPair(game.white_points, self._is_repeat(game), bool(game.forfeit))
        if not half.is_repeat:
            white, black = self.names.index(game.white), self.names.index(game.black)
            enter_games(self._wins, self._draws, white, black, game.white_points)
        other = self._half_pairs.pop(game.number // 2, None)
        if other is None:
            self._half_pairs[game.number // 2] = half
        elif not (half.is_repeat or other.is_repeat):
            points = half.white_points + 1 - other.white_points
            self._add_pair(game.white, game.black, points, is_earned=not (half.is_forfeit or other.is_forfeit))

    def _scorecards(self, name: str, opponent: str) -> tuple[Scorecard, Scorecard]:
        return self.totals[name], self.duels[name, opponent]

    def _add_pair(self, name: str, opponent: str, points: float, is_earned: bool) -> None:
        for scorecard in self._scorecards(name, opponent):
            scorecard.add_pair(points, is_earned)
        for scorecard in self._scorecards(opponent, name):
            scorecard.add_pair(2 - points, is_earned)
        self._note_history()
        if self.test:
            self.test.update(self.first.pairs, self.first.earned_pairs)

    def _note_history(self) -> None:
        if sum(self.first.pairs) and sum(self.first.pairs) % self._history_step == 0:
            self.history.append((self.games, list(self.first.pairs)))
        if len(self.history) > MOST_PLOTTED:
            self.history, self._history_step = self.history[1::2], 2 * self._history_step

    def points(self, name: str) -> float:
        return self.totals[name].points + self.rounds.bye_points[name]

    def ratings(self) -> dict[str, float]:
        return dict(zip(self.names, ratings(self._wins, self._draws), strict=True))

    def _merits(self) -> dict[str, tuple[float, ...]]:
        """What decides the places: points, but for a gauntlet and the end of a knock-out."""
        if self.is_gauntlet and len(self.names) > 2:
            return {name: (round(rating),) for name, rating in self.ratings().items()}
        ends = self.rounds if self.finished else Rounds()
        return {name: (ends.reached[name], self.points(name), ends.opposition.get(name, 0)) for name in self.names}

    def places(self) -> dict[str, int]:
        """Equals share one."""
        merits = self._merits()
        return {name: 1 + sum(other > merit for other in merits.values()) for name, merit in merits.items()}

    def ranking(self) -> list[tuple[str, float]]:
        """With ratings."""
        places, rated = self.places(), self.ratings()
        return sorted(rated.items(), key=lambda entry: (places[entry[0]], -round(entry[1])))

    def as_json(self) -> dict[str, Any]:
        places = self.places()
        engines = [
            {
                "name": name,
                "place": places[name],
                "rating": round(rating, 1),
                **self.totals[name].as_json(),
                "forfeits": by_category(self.forfeits[name]),
                **self.engine_stats[name].as_json(),
            }
            for name, rating in self.ranking()
        ]
        pairings = [
            {"engine": name, "opponent": other, **scorecard.as_json()}
            for (name, other), scorecard in self.duels.items()
            if scorecard.games and self.names.index(name) < self.names.index(other)
        ]
        outcome = {"verdict": self.verdict, "decided_by_forfeits": self.is_void}
        sprt = self.sprt and {**vars(self.sprt), "llr": self.sprt.llr(self.first.pairs), **outcome}
        return {
            "games": self.games,
            "engines": engines,
            "pairings": pairings,
            "sprt": sprt,
            "terminations": by_category(self.terminations),
            "rounds": self.rounds.lines,
            "bye_points": self.rounds.bye_points,
            "repeats": self.repeats,
            "replays": self.replays,
            "mixed_builds": self.mixed_builds,
        }
