"""The concepts that a position shows, and what they are worth."""

from collections.abc import Iterator
from dataclasses import replace

import chess
import numpy as np
from numpy.typing import NDArray

from coach.concepts.kings import king_concepts
from coach.concepts.pawns import pawn_concepts
from coach.concepts.pieces import piece_concepts
from coach.concepts.side import Side
from coach.concepts.sighting import Sighting
from coach.concepts.table import GRADE_COUNT
from coach.concepts.threats import threat_concepts
from eval.explain.parts import DIGITS

Floats = NDArray[np.float64]


def sightings(board: chess.Board) -> Iterator[Sighting]:
    """Without their values."""
    board = board.copy(stack=False)  # Each sighting keeps it.
    for colour in chess.COLORS:
        side = Side(board, colour)
        for concepts_of in (piece_concepts, threat_concepts, pawn_concepts, king_concepts):
            yield from concepts_of(side)


def counts_of(board: chess.Board) -> Floats:
    """For each grade, signed so that its values are never negative."""
    counts = np.zeros(GRADE_COUNT)
    for seen in sightings(board):
        counts[seen.concept[seen.grade]] += seen.count_for_white
    return counts


def valued(board: chess.Board, values: Floats, factors: Floats) -> list[Sighting]:
    """`values` are by grade and phase, and `factors` are the evaluation's own for this board."""
    tapered = (values @ factors).tolist()
    return [
        replace(seen, value=round(seen.count_for_white * tapered[seen.concept[seen.grade]], DIGITS))
        for seen in sightings(board)
    ]
