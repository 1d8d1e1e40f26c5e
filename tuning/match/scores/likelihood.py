"""The likeliest pentanomial distribution under a hypothesis, as in Van den Bergh's notes on normalized Elo."""

import math
from collections.abc import Sequence
from operator import mul

PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
LEVEL = 0.5
UNSEEN = 1e-3  # The count of an outcome that has not occurred, so that a hypothesis may still give it a chance.
MOST_STEPS, MOST_ROUNDS, TOLERANCE = 100, 100, 1e-9
# First guesses at the deviation, as shares of the largest. Up to that t-value the likelihood has only one peak.
ONE_GUESS, MANY_GUESSES, MODEST_T_VALUE = (0.5,), (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.99), 0.2
T_VALUE_TOLERANCE = 1e-3

Chances = Sequence[float]


def frequencies(pairs: Sequence[int]) -> Chances:
    counts = [count or UNSEEN for count in pairs]
    total = sum(counts)
    return [count / total for count in counts]


def _centring(seen: Chances, values: Sequence[float]) -> Chances:
    """The likeliest chances under which the values have mean zero: seen / (1 + multiplier x value)."""
    low, high, multiplier = -1 / max(values), -1 / min(values), 0.0
    for _ in range(MOST_STEPS):  # Newton's method, kept between the two poles.
        slopes = [value / (1 + multiplier * value) for value in values]
        weighted = list(map(mul, seen, slopes))
        mean = sum(weighted)
        if abs(mean) < TOLERANCE:
            break
        low, high = (multiplier, high) if mean > 0 else (low, multiplier)
        multiplier += mean / sum(map(mul, weighted, slopes))
        multiplier = multiplier if low < multiplier < high else (low + high) / 2
    return [chance / (1 + multiplier * value) for chance, value in zip(seen, values, strict=True)]


def with_mean(seen: Chances, mean: float) -> Chances:
    return _centring(seen, [score - mean for score in PAIR_SCORES])


def _climbed(seen: Chances, t_value: float, deviation: float) -> Chances:
    """The peak nearest to a guess at the deviation. The t-value is linear in the chances only near the last guess."""
    mean, chances = LEVEL + t_value * deviation, seen
    for _ in range(MOST_ROUNDS):
        leads = [t_value * (deviation + (score - mean) ** 2 / deviation) / 2 for score in PAIR_SCORES]
        values = [score - LEVEL - lead for score, lead in zip(PAIR_SCORES, leads, strict=True)]
        if not min(values) < 0 < max(values):
            break
        chances, before = _centring(seen, values), deviation
        mean, deviation = _moments(chances)
        if abs(deviation - before) < math.sqrt(TOLERANCE) * deviation:
            break
    return chances


def _moments(chances: Chances) -> tuple[float, float]:
    """The mean and the deviation."""
    mean = sum(map(mul, chances, PAIR_SCORES))
    squares = ((score - mean) ** 2 for score in PAIR_SCORES)
    return mean, math.sqrt(sum(map(mul, chances, squares)))


def with_t_value(seen: Chances, t_value: float) -> Chances:
    """The likeliest chances whose mean lies so many deviations above level."""
    largest_deviation = LEVEL / math.hypot(1, t_value)
    guesses = ONE_GUESS if abs(t_value) <= MODEST_T_VALUE else MANY_GUESSES
    peaks = [_climbed(seen, t_value, share * largest_deviation) for share in guesses]

    def merit(chances: Chances) -> tuple[bool, float]:
        mean, deviation = _moments(chances)
        is_allowed = math.isclose((mean - LEVEL) / deviation, t_value, rel_tol=T_VALUE_TOLERANCE)
        return is_allowed, sum(map(mul, seen, map(math.log, chances)))

    return max(peaks, key=merit)


def log_ratio(pairs: Sequence[int], first: Chances, second: Chances) -> float:
    """How much likelier the pairs are under the second."""
    return sum((count or UNSEEN) * math.log(two / one) for count, one, two in zip(pairs, first, second, strict=True))
