"""Elo, its error, and the sequential test, from game pairs.

The two games of an opening are not independent, so the unit is the pair. `pairs[n]` counts the
pairs in which the first engine made n half points: the pentanomial model.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import add, mul
from statistics import NormalDist

from plywood_base.errors import InputError, quoted
from plywood_base.logistic import logit, sigmoid
from tuning.match.scores.likelihood import PAIR_SCORES, Chances, frequencies, log_ratio, with_mean, with_t_value
from tuning.runs.settings import Added

ELO_PER_LOGIT = 400 / math.log(10)
SQUARED_SCORES = tuple(score**2 for score in PAIR_SCORES)
# Added to the counts for the variance, so that a run of equal results does not look certain.
PRIOR_PAIRS = (0.25, 0, 0, 0, 0.25)
Z_95 = NormalDist().inv_cdf(0.975)
# Normalized Elo is the lead in standard deviations of a game's score, on a scale that is like Elo's without draws.
NORMALIZED_PER_DEVIATION = 2 * ELO_PER_LOGIT
SPRT_ELO_LIMIT = 1000


class EloModel(StrEnum):
    LOGISTIC = "logistic"
    NORMALIZED = "normalized"


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return ELO_PER_LOGIT * logit(score)


def score_of(elo: float) -> float:
    return float(sigmoid(elo / ELO_PER_LOGIT))


def _mean(pairs: Sequence[float], values: Sequence[float] = PAIR_SCORES) -> float:
    return float(sum(map(mul, pairs, values)) / sum(pairs))


def _smoothed(pairs: Sequence[float]) -> tuple[float, float]:
    """The mean and variance of one pair's score, with the prior."""
    padded = list(map(add, pairs, PRIOR_PAIRS))
    mean = _mean(padded)
    return mean, _mean(padded, SQUARED_SCORES) - mean**2


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` bound the 95% interval. After a clean sweep, `elo` and one bound are infinite."""

    elo: float
    low: float
    high: float
    superiority: float  # The likelihood that the first engine is the stronger.

    @property
    def sign(self) -> int:
        """1 if the first engine is shown to be the stronger, -1 if the other is, and else 0."""
        if self.low > 0:
            return 1
        return -1 if self.high < 0 else 0

    @property
    def interval(self) -> str:
        if math.isinf(self.elo) and self.low < 0 < self.high:
            return "too few games for an Elo"
        if math.isinf(self.elo):
            bound = f"at least {self.low:+.0f}" if self.elo > 0 else f"at most {self.high:+.0f}"
            return f"Elo {bound} (95%)"
        return f"Elo {self.elo:+z.0f} (95%: {self.low:+z.0f} to {self.high:+z.0f})"

    def __str__(self) -> str:
        return f"{self.interval}, LOS {self.superiority:.1%}"


def estimate(pairs: Sequence[int]) -> Estimate | None:
    if not sum(pairs):
        return None
    score, (smoothed, variance) = _mean(pairs), _smoothed(pairs)
    squared_error = variance / sum(pairs)
    # Wilson's interval, with as many coin tosses as would give this error. It stays between 0 and 1.
    tosses = smoothed * (1 - smoothed) / squared_error
    pull = Z_95**2 / tosses
    middle, reach = score + pull / 2, math.sqrt(pull * score * (1 - score) + pull**2 / 4)
    low = elo_of((middle - reach) / (1 + pull)) if score > 0 else -math.inf
    high = elo_of((middle + reach) / (1 + pull)) if score < 1 else math.inf
    superiority = NormalDist().cdf((2 * score - 1) * math.sqrt(tosses))  # The same test, so the two agree.
    return Estimate(elo_of(score), low, high, superiority)


@dataclass(frozen=True)
class Sprt:
    """Is the first engine `elo0` stronger (H0), or `elo1` (H1)? The error rates are `alpha` and `beta`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: EloModel = EloModel.LOGISTIC

    @staticmethod
    def parse(text: str, model: EloModel = EloModel.LOGISTIC) -> "Sprt":
        try:
            elo0, elo1, *rates = map(float, text.split(","))
            test = Sprt(elo0, elo1, *rates, model=model)  # type: ignore[misc, arg-type]
        except (ValueError, TypeError):
            test = None
        if not (test and test.elo0 < test.elo1):
            raise InputError(f"--sprt takes ELO0,ELO1[,ALPHA,BETA] with ELO0 below ELO1, as 0,5; not {quoted(text)}")
        if max(abs(test.elo0), abs(test.elo1)) >= SPRT_ELO_LIMIT:
            raise InputError(f"--sprt takes bounds between -{SPRT_ELO_LIMIT} and {SPRT_ELO_LIMIT}; not {quoted(text)}")
        if not (0 < test.alpha < 0.5 and 0 < test.beta < 0.5):
            raise InputError(f"--sprt takes an ALPHA and a BETA between 0 and 0.5; not {quoted(text)}")
        return test

    def settings(self) -> dict[str, object]:
        return vars(self) | {"model": Added(self.model, absence=EloModel.LOGISTIC)}

    def _likeliest(self, elo: float, seen: Chances) -> Chances:
        if self.model == EloModel.LOGISTIC:
            return with_mean(seen, score_of(elo))
        return with_t_value(seen, elo / NORMALIZED_PER_DEVIATION * math.sqrt(2))  # A pair's score is a mean of two.

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Sequence[int]) -> float:
        """The log-likelihood ratio, of the likeliest distributions that the two hypotheses allow."""
        if not sum(pairs):
            return 0.0
        seen = frequencies(pairs)
        return log_ratio(pairs, self._likeliest(self.elo0, seen), self._likeliest(self.elo1, seen))

    def describe(self, pairs: Sequence[int]) -> str:
        lower, upper = self.bounds
        return f"LLR {self.llr(pairs):.2f} ({lower:.2f}, {upper:.2f})"

    def verdict(self, pairs: Sequence[int]) -> str | None:
        llr, (lower, upper) = self.llr(pairs), self.bounds
        if llr >= upper:
            return "H1"
        return "H0" if llr <= lower else None
