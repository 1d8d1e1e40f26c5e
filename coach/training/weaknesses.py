"""The kinds of mistake that cost a player the most."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from coach.review.output.mistakes import Mistake, Motif
from coach.training.drills import MistakeKind, drills_of

LEAST_GAMES, MOST_GAMES = 10, 100  # Only the latest count, so that the advice follows the player's progress.
LEAST_CASES, MOST_NAMED = 3, 3


@dataclass(frozen=True)
class Weakness:
    kind: MistakeKind
    cases: int
    cost: float  # In points, of which a win is one.


@dataclass(frozen=True)
class Diagnosis:
    games: int
    weaknesses: list[Weakness]  # The costliest first.


def diagnose(games: Mapping[str, Sequence[Mistake]]) -> Diagnosis:
    """`games` are those that have been reviewed, the latest first."""
    latest = dict(islice(games.items(), MOST_GAMES))
    if len(latest) < LEAST_GAMES:
        return Diagnosis(len(latest), [])
    costs = defaultdict[MistakeKind, list[float]](list)
    for drill in drills_of(latest).values():
        if drill.kind.motif != Motif.UNCLEAR:
            costs[drill.kind].append(drill.mistake.cost)
    found = [Weakness(kind, len(own), sum(own)) for kind, own in costs.items() if len(own) >= LEAST_CASES]
    return Diagnosis(len(latest), sorted(found, key=lambda weakness: -weakness.cost)[:MOST_NAMED])
