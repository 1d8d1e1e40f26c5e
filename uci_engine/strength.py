"""Playing below full strength: fewer nodes, and a small error in every evaluation."""

from typing import NamedTuple

import numpy as np

# Elo, nodes a move, and the largest error in centipawns. docs/figures.md has the matches that spaced them.
LEVELS = (
    (600, 20, 520),
    (900, 40, 370),
    (1200, 80, 260),
    (1500, 160, 185),
    (1800, 330, 130),
    (2100, 700, 85),
    (2400, 1600, 50),
    (2700, 3600, 20),
    (3000, 10_000, 0),
    (3300, 32_000, 0),
    (3600, 110_000, 0),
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
