"""A running SPRT, which forfeits cannot decide."""

from collections.abc import Sequence

from tuning.match.scores.likelihood import PAIR_SCORES
from tuning.match.scores.statistics import Sprt

LEAST_EARNED_SHARE = 0.5  # Of the way to a bound. With that much from whole games, the test plays on for the rest.


class RunningTest:
    def __init__(self, sprt: Sprt) -> None:
        self.sprt = sprt
        self.verdict: str | None = None
        self.is_void = False  # The forfeits decided it.
        self._earned = [0] * len(PAIR_SCORES)  # The pairs without a forfeit.

    @property
    def is_over(self) -> bool:
        return bool(self.verdict) or self.is_void

    def add(self, pairs: Sequence[int], outcome: int, is_earned: bool) -> None:
        """`pairs` are all so far, with this one."""
        self._earned[outcome] += is_earned
        if self.is_over or not (verdict := self.sprt.verdict(pairs)):
            return
        share = self.sprt.llr(self._earned) / self.sprt.bounds[verdict == "H1"]
        if share >= 1:
            self.verdict = verdict
        self.is_void = share < LEAST_EARNED_SHARE
