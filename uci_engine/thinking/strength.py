"""Playing below full strength: fewer nodes, and a small error in every evaluation."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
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
FULL_STRENGTH = LEVELS[-1][0]
# Elo and nodes a move against a lone king. Everyone can mate with a queen or a rook, but bishop and knight take study.
EASY_MATES = ((600, 1000), (2400, 30_000))
MINOR_PIECE_MATES = ((600, 30), (1200, 80), (1800, 400), (2000, 3000), (2200, 10_000), (2400, 30_000))
SKILL_ELOS = (1350, 3250)  # Of Skill Level 0 and 19. Stockfish's levels span about as much.
FULL_SKILL = 20


class Handicap(NamedTuple):
    nodes: int
    noise: int


def _nodes_at(elo: int, table: Sequence[tuple[int, ...]]) -> int:
    """Each row starts with an Elo and its nodes. Between rows they grow by a constant factor."""
    elos, nodes, *_ = zip(*table, strict=True)
    return round(float(np.exp(np.interp(elo, elos, np.log(nodes)))))


def handicap_for(elo: int) -> Handicap:
    elos, _, noise = zip(*LEVELS, strict=True)
    return Handicap(_nodes_at(elo, LEVELS), round(np.interp(elo, elos, noise)))


def handicap_against_lone_king(elo: int, board: chess.Board) -> Handicap:
    has_easy_mate = board.queens or board.rooks or board.pawns
    nodes = _nodes_at(elo, EASY_MATES if has_easy_mate else MINOR_PIECE_MATES)
    return Handicap(max(nodes, handicap_for(elo).nodes), noise=0)


def elo_of_skill(level: int) -> int:
    return FULL_STRENGTH if level == FULL_SKILL else round(np.interp(level, (0, FULL_SKILL - 1), SKILL_ELOS))
