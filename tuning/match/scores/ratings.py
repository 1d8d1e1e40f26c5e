"""Bradley-Terry ratings from the results between many players.

The plain fit is infinite after a sweep, and a prior that cures this shrinks all ratings. So the prior is a normal
curve as wide as the field turns out to be, and each rating is then divided by the share of it that its games decided.
With many games the result is the plain fit's.

Where a player's mean score would be p, White's advantage a makes it p ± a p (1 - p). So it changes no rating
if each pairing had both colours equally.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywood_base.logistic import sigmoid
from tuning.match.scores.statistics import ELO_PER_LOGIT

Matrix = NDArray[np.float64]

MOST_STEPS, LONGEST_STEP, SETTLED = 100, 1.0, 1e-3
# The field's variance, in logits: a first guess that counts as much as so many players, and its bounds.
USUAL_VARIANCE, USUAL_PLAYERS, VARIANCE_RANGE = 0.8, 6, (0.2, 12)
MADE_UP_GAMES, LEAST_DECISIVENESS = 2, 0.02  # Decisive ones, so that a few draws do not look certain.
ADVANTAGE_VARIANCE = 0.1  # Of its prior, in logits. That decides where each player had one colour only.
DAMPING = 0.32  # How much less an uncertain lead counts. Set by simulation, for the least bias.


class Colours(NamedTuple):
    games: Matrix  # By White and Black.
    white_points: float


class RatingFit(NamedTuple):
    """In Elo, with mean zero."""

    ratings: Matrix
    covariance: Matrix
    advantage: float = 0  # White's.

    @property
    def errors(self) -> Matrix:
        """Standard errors, against the mean or the anchors."""
        return np.asarray(np.sqrt(np.maximum(self.covariance.diagonal(), 0)))

    def anchored(self, anchors: dict[int, float]) -> "RatingFit":
        """The likeliest ratings, by the normal approximation, that give these players these ratings."""
        first, *others = anchors
        ratings = self.ratings - self.ratings[first] + anchors[first]
        with_first = self.covariance[first]
        covariance = self.covariance - with_first - with_first[:, None] + with_first[first]
        if others:
            gains = np.linalg.solve(covariance[np.ix_(others, others)], covariance[others]).T
            ratings = ratings + gains @ ([anchors[other] for other in others] - ratings[others])
            covariance = covariance - gains @ covariance[others]
        return RatingFit(ratings, covariance, self.advantage)


def enter_games(wins: Matrix, draws: Matrix, white: int, black: int, white_points: float, count: int = 1) -> None:
    if white_points == 1:
        wins[white, black] += count
    elif white_points == 0:
        wins[black, white] += count
    else:
        draws[[white, black], [black, white]] += count


def groups(games: Matrix) -> list[list[int]]:
    """The players who are linked by games, largest group first."""
    unseen, found = np.ones(len(games), bool), []
    while unseen.any():
        group = [int(unseen.argmax())]
        unseen[group] = False
        for player in group:
            met = np.flatnonzero(unseen & (games[player] > 0))
            unseen[met] = False
            group += met.tolist()
        found.append(sorted(group))
    return sorted(found, key=len, reverse=True)


def _laplacian(links: Matrix) -> Matrix:
    return np.asarray(np.diag(links.sum(axis=1)) - links)


def _evidence(
    logits: Matrix, covariance: Matrix, wins: Matrix, draws: Matrix, colours: Colours | None
) -> tuple[Matrix, Matrix, float]:
    """The gradient of the log-likelihood and the information matrix, at the likeliest advantage, and that."""
    games, points, variances = wins + wins.T + draws, wins + draws / 2, covariance.diagonal()
    damping = 1 / np.sqrt(1 + DAMPING * (variances[:, None] + variances - 2 * covariance))
    expected = sigmoid((logits[:, None] - logits) * damping)
    slopes = games * expected * (1 - expected) * damping
    # A game's variance is its slope less a quarter of the chance of a draw, so draws narrow the error.
    decisiveness = max(1 - draws.sum() / (4 * slopes.sum() + 2 * MADE_UP_GAMES), LEAST_DECISIVENESS)
    gradient, information = (points - games * expected).sum(axis=1) / decisiveness, _laplacian(slopes) / decisiveness
    if colours is None:
        return gradient, information, 0
    as_white = colours.games * expected * (1 - expected) / decisiveness
    imbalance, precision = (as_white - as_white.T).sum(axis=1), as_white.sum() + 1 / ADVANTAGE_VARIANCE
    advantage = (colours.white_points - (colours.games * expected).sum()) / decisiveness / precision
    damped = ((as_white - as_white.T) * damping).sum(axis=1)
    return gradient - imbalance * advantage, information - np.outer(damped, damped) / precision, float(advantage)


def fit(wins: Matrix, draws: Matrix, colours: Colours | None = None) -> RatingFit:
    """For one group of two or more."""
    count, centring, variance = len(wins), 1 / len(wins), USUAL_VARIANCE
    logits: Matrix = np.zeros(count)
    covariance: Matrix = np.zeros((count, count))
    for _ in range(MOST_STEPS):  # Newton's method.
        gradient, information, advantage = _evidence(logits, covariance, wins, draws, colours)
        covariance = np.asarray(np.linalg.inv(information + np.eye(count) / variance))
        step = covariance @ (gradient - logits / variance)
        logits += step / max(np.abs(step).max() / LONGEST_STEP, 1)
        decided = (1 - covariance.diagonal() / variance) / (1 - centring)
        if np.abs(step).max() < SETTLED:
            break
        squares = logits @ logits + USUAL_PLAYERS * USUAL_VARIANCE
        variance = float(np.clip(squares / (decided.sum() * (1 - centring) + USUAL_PLAYERS), *VARIANCE_RANGE))
    ratings = ELO_PER_LOGIT * logits / decided
    covariance = ELO_PER_LOGIT**2 * (np.linalg.inv(information + centring) - centring)
    return RatingFit(ratings - ratings.mean(), covariance, ELO_PER_LOGIT * advantage)


def ratings(wins: Matrix, draws: Matrix) -> list[float]:
    """Each group has mean zero."""
    found = np.zeros(len(wins))
    for group in groups(wins + wins.T + draws):
        if len(group) > 1:
            among = np.ix_(group, group)
            found[group] = fit(wins[among], draws[among]).ratings
    return list(found.tolist())
