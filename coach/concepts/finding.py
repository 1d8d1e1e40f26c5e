"""The concepts that a position shows, and what they are worth."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from coach.concepts.kings import king_concepts
from coach.concepts.pawns import pawn_concepts
from coach.concepts.pieces import piece_concepts
from coach.concepts.side import Side, Sighting
from coach.concepts.table import GRADE_COUNT

Floats = NDArray[np.float64]


class Found(NamedTuple):
    side: chess.Color  # That has it.
    seen: Sighting
    value: float  # In centipawns for White.


def sightings(board: chess.Board) -> Iterator[tuple[chess.Color, Sighting]]:
    for colour in chess.COLORS:
        side = Side(board, colour)
        for seen in chain(piece_concepts(side), pawn_concepts(side), king_concepts(side)):
            if colour == chess.BLACK:
                seen = seen._replace(men=chess.flip_vertical(seen.men), squares=chess.flip_vertical(seen.squares))
            yield colour, seen


def _for_white(colour: chess.Color, seen: Sighting) -> float:
    return seen.concept.sign * seen.amount * (1 if colour == chess.WHITE else -1)


def counts_of(board: chess.Board) -> Floats:
    """For each grade, signed so that its weights are never negative."""
    counts = np.zeros(GRADE_COUNT)
    for colour, seen in sightings(board):
        counts[seen.concept.first + seen.grade] += _for_white(colour, seen)
    return counts


def valued(board: chess.Board, weights: Floats, factors: Floats) -> list[Found]:
    """`weights` are by grade and phase, and `factors` are the evaluation's own for this board."""
    each = (weights @ factors).tolist()
    return [
        Found(colour, seen, _for_white(colour, seen) * each[seen.concept.first + seen.grade])
        for colour, seen in sightings(board)
    ]
