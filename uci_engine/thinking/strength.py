"""Playing below full strength: fewer nodes, and a small error in every evaluation."""

from typing import NamedTuple

import numpy as np

# Elo, nodes a move, and the largest error in centipawns. docs/figures.md has the matches that spaced them.
LEVELS = (
    (600, 20, 520),
    (900, 46, 345),
    (1200, 105, 230),
    (1500, 230, 155),
    (1800, 500, 105),
    (2100, 1100, 65),
    (2400, 2500, 35),
    (2700, 6000, 10),
    (3000, 16_000, 0),
    (3300, 42_000, 0),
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
