"""Playing below full strength: fewer nodes, and a small error in every evaluation."""

from typing import NamedTuple

import numpy as np

# Elo, nodes a move, and the largest error in centipawns. docs/figures.md has the matches that spaced them.
LEVELS = (
    (600, 20, 420),
    (900, 40, 270),
    (1200, 80, 180),
    (1500, 170, 125),
    (1800, 400, 85),
    (2100, 1000, 55),
    (2400, 2800, 30),
    (2700, 9000, 12),
    (3000, 36_000, 0),
    (3300, 200_000, 0),
)


class Handicap(NamedTuple):
    nodes: int
    noise: int


def handicap_for(elo: int) -> Handicap | None:
    """None at the top of the scale, which is full strength."""
    elos, nodes, noise = zip(*LEVELS, strict=True)
    if elo >= elos[-1]:
        return None
    return Handicap(round(np.exp(np.interp(elo, elos, np.log(nodes)))), round(np.interp(elo, elos, noise)))
