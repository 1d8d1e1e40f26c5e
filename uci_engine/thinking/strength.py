"""Playing below full strength: fewer nodes, and a small error in every evaluation."""

from typing import NamedTuple

import numpy as np

# Elo, nodes a move, and the largest error in centipawns. docs/figures.md has the matches that spaced them.
LEVELS = (
    (600, 18, 550),
    (900, 36, 394),
    (1200, 77, 273),
    (1500, 157, 194),
    (1800, 327, 135),
    (2100, 680, 89),
    (2400, 1350, 56),
    (2700, 2570, 34),
    (3000, 4900, 0),
    (3300, 11_500, 0),
    (3600, 25_000, 0),
    (3900, 110_000, 0),
)
SKILL_ELOS = (1350, 3250)  # Of Skill Level 0 and 19. Stockfish's levels span about as much.
FULL_SKILL = 20


class Handicap(NamedTuple):
    nodes: int
    noise: int


def handicap_for(elo: int) -> Handicap | None:
    """None at the top of the scale, which is full strength."""
    elos, nodes, noise = zip(*LEVELS, strict=True)
    if elo >= elos[-1]:
        return None
    return Handicap(round(np.exp(np.interp(elo, elos, np.log(nodes)))), round(np.interp(elo, elos, noise)))


def elo_of_skill(level: int) -> int:
    return LEVELS[-1][0] if level == FULL_SKILL else round(np.interp(level, (0, FULL_SKILL - 1), SKILL_ELOS))
