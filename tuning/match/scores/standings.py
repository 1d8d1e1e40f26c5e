"""The running totals of a tournament."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import chess
import numpy as np

from plywood_base.fingerprints import fingerprint
from tuning.match.game.record import GameRecord
from tuning.match.schedules import Rounds
from tuning.match.scores.engine_stats import EngineStats
from tuning.match.scores.ratings import enter_games, ratings
from tuning.match.scores.statistics import PAIR_SCORES, EloModel, Estimate, Sprt, estimate

MOST_PLOTTED = 512
MORE_OPENINGS = "For new games, give --openings a larger book; `plywood-lab openings` makes one."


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
    def __init__(self, names: list[str], sprt: Sprt | None, is_gauntlet: bool = False) -> None:
        self.names, self.sprt, self._is_gauntlet = names, sprt, is_gauntlet
        self.totals = {name: Tally() for name in names}
        self.duels = {(name, other): Tally() for name in names for other in names if name != other}
        self.terminations: Counter[str] = Counter()
        self.forfeits: dict[str, Counter[str]] = {name: Counter() for name in names}
        self.engine_stats = {name: EngineStats() for name in names}
        self.verdict: str | None = None
        self.rounds = Rounds()
        self.finished = False
        self.repeats = self.repeats_running = 0
        self.mixed_builds: list[str] = []  # The engines that changed between games.
        self.history: list[tuple[int, list[int]]] = []  # The first engine's pairs, after so many games.
        self._history_step = 1
        self._half_pairs: dict[int, float | None] = {}  # Black's points in a pair's first game, unless a repeat.
        self._plays: set[str] = set()
        self._wins, self._draws = np.zeros((2, len(names), len(names)))  # Without the repeats.

    @property
    def games(self) -> int:
        return self.terminations.total()

    @property
    def first(self) -> Tally:
        return self.totals[self.names[0]]

    def _is_repeat(self, game: GameRecord) -> bool:
        key = fingerprint([game.white, game.black, game.result, game.fen.split()[:4], game.moves])
        is_repeat = bool(game.moves) and key in self._plays
        self._plays.add(key)
        self.repeats += is_repeat
        self.repeats_running = self.repeats_running + 1 if is_repeat else 0
        return is_repeat

    def add(self, game: GameRecord) -> None:
        """Games 2n and 2n + 1 are a pair. One with a repeated game scores its points, but is no evidence."""
        self.terminations[game.termination] += 1
        if game.forfeited_by:
            self.forfeits[game.forfeited_by][game.termination] += 1
        self.engine_stats[game.white].add(game, chess.WHITE)
        self.engine_stats[game.black].add(game, chess.BLACK)
        is_repeat, is_second = self._is_repeat(game), game.number ^ 1 in self._half_pairs
        as_black = self._half_pairs.pop(game.number ^ 1, None)
        if not is_second:
            self._half_pairs[game.number] = None if is_repeat else 1 - game.white_points
        if is_repeat:
            as_black = None
        else:
            white, black = self.names.index(game.white), self.names.index(game.black)
            enter_games(self._wins, self._draws, white, black, game.white_points)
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

    def points(self, name: str) -> float:
        return self.totals[name].points + self.rounds.bye_points[name]

    def ranking(self) -> list[tuple[str, float]]:
        """With ratings. It is the schedule's order if it has one, by points after equal games, or else by rating."""
        rated = dict(zip(self.names, ratings(self._wins, self._draws), strict=True))
        order = sorted(self.names, key=lambda name: -rated[name])
        if len({tally.games for tally in self.totals.values()}) == 1:
            order.sort(key=lambda name: -self.points(name))
        return [(name, rated[name]) for name in self.rounds.order or order]

    def forfeit_clause(self) -> str:
        """For the end of any sentence that gives a verdict."""
        counts = [f"{kinds.total()} by {name} ({', '.join(kinds)})" for name, kinds in self.forfeits.items() if kinds]
        return f"; forfeited, of {self.games} games: {', '.join(counts)}" if counts else ""

    def status(self) -> str:
        parts = [f"{self.names[0]} {self.first}", self.first.estimate.interval if self.first.estimate else ""]
        if self.sprt:
            parts.append(self.sprt.describe(self.first.pairs))
        return "  ".join(filter(None, parts))

    def sprt_summary(self) -> str:
        if not self.sprt:
            return ""
        outcome = {"H1": "H1 accepted (passed)", "H0": "H0 accepted (failed)", None: "undecided"}[self.verdict]
        model = "" if self.sprt.model == EloModel.LOGISTIC else f" {self.sprt.model}"
        test = f"SPRT [{self.sprt.elo0:g}, {self.sprt.elo1:g}]{model}"
        return f"{test}: {outcome}, {self.sprt.describe(self.first.pairs)}{self.forfeit_clause()}"

    def pairs_summary(self) -> str:
        counts = ", ".join(map(str, self.first.pairs))
        return f"Pairs in which {self.names[0]} made 0, ½, 1, 1½ and 2 points: [{counts}]"

    def caveats(self) -> list[str]:
        lines = []
        if self.mixed_builds:
            lines.append(f"Builds were mixed: {' and '.join(self.mixed_builds)} changed after some of these games.")
        if self.repeats:
            lines.append(
                f"{self.repeats} of the games repeat earlier ones move for move, and add nothing to the Elo or a test. "
                f"{MORE_OPENINGS}"
            )
        elif self.sprt and self.finished and not self.verdict:
            lines.append(f"The games ran out before the test ended. Raise --games to go on. {MORE_OPENINGS}")
        return lines

    def _lead(self) -> str:
        (leader, _), (second, _), *_ = self.ranking()
        is_tie = not self.rounds.order and self.points(leader) == self.points(second)
        verb = "shares first place" if is_tie else "wins" if self.finished else "leads"
        return f"{leader} {verb}, with {self.points(leader):g} points: {self.totals[leader]}"

    def headline(self) -> str:
        if len(self.names) > 2 and not self._is_gauntlet:
            return self._lead() + self.forfeit_clause()
        opponent = self.names[1] if len(self.names) == 2 else "the field"
        elo = f", {self.first.estimate}" if self.first.estimate else ""
        return f"{self.names[0]} against {opponent}: {self.first}{elo}{self.forfeit_clause()}"

    def as_json(self) -> dict[str, Any]:
        engines = [
            {
                "name": name,
                "rating": round(rating, 1),
                **self.totals[name].as_json(),
                "forfeits": self.forfeits[name],
                **self.engine_stats[name].as_json(),
            }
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
            "rounds": self.rounds.lines,
            "bye_points": self.rounds.bye_points,
            "repeats": self.repeats,
            "mixed_builds": self.mixed_builds,
        }
