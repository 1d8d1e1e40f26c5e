"""A running SPRT, which forfeits cannot decide."""

from collections.abc import Sequence

from tuning.match.scores.statistics import Sprt

LEAST_EARNED_SHARE = 0.5  # Of the way to a bound. With that much from whole games, the test plays on for the rest.


class RunningTest:
    def __init__(self, sprt: Sprt) -> None:
        self.sprt = sprt
        self.verdict: str | None = None
        self.is_void = False  # The forfeits decided it.

    @property
    def is_over(self) -> bool:
        return bool(self.verdict) or self.is_void

    def update(self, pairs: Sequence[int], earned_pairs: Sequence[int]) -> None:
        """Take all the pairs so far, and those of them without a forfeit."""
        if self.is_over or not (verdict := self.sprt.verdict(pairs)):
            return
        lower, upper = self.sprt.bounds
        share = self.sprt.llr(earned_pairs) / (upper if verdict == "H1" else lower)
        if share >= 1:
            self.verdict = verdict
        self.is_void = share < LEAST_EARNED_SHARE
