"""What a fit expects before it sees the data: a weight stays near its start, and changes as its neighbours do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from eval.terms import ENDGAME, MIDDLEGAME, PHASE_COUNT
from eval.weights.vector import Vector
from tuning.texel.features.names import NO_CELL, TermIndex, as_boards
from tuning.texel.fit import pull_of
from tuning.texel.targets import Floats

SHORTEST_ROW = 7  # A shorter last axis may go by the kind of piece, where a neighbour tells nothing.

Slots = NDArray[np.int64]  # Places in the vector of weights.


class Pull(Enum):
    START = auto()  # Of each weight toward its starting value.
    ROW = auto()  # Between neighbours in a table such as mobility[14].
    BOARD = auto()  # Between neighbouring squares.
    MIRROR = auto()  # Between a square and its image on the other wing.


Strengths = Mapping[Pull, float]  # Each as that of so many positions.


@dataclass(frozen=True)
class Links:
    """Pairs of weights that should change alike."""

    first: Slots
    second: Slots


def _linked_cells(cells: Slots) -> Iterator[tuple[Pull, Slots, Slots]]:
    boards = as_boards(cells)
    if boards is not None:
        yield Pull.BOARD, boards[:, :, :-1], boards[:, :, 1:]
        yield Pull.BOARD, boards[:, :-1], boards[:, 1:]
        queenside, kingside = np.split(boards, 2, axis=-1)
        yield Pull.MIRROR, queenside, kingside[:, :, ::-1]
    elif cells.ndim and cells.shape[-1] >= SHORTEST_ROW:
        yield Pull.ROW, cells[..., :-1], cells[..., 1:]


def _links(index: TermIndex, is_free: NDArray[np.bool_]) -> dict[Pull, Links]:
    found: dict[Pull, list[Slots]] = {}
    for cells in index.tables().values():
        for pull, first, second in _linked_cells(cells):
            exist = (first != NO_CELL) & (second != NO_CELL)
            pairs = np.stack([first[exist], second[exist]])
            for phase in (MIDDLEGAME, ENDGAME):
                slots = PHASE_COUNT * pairs + phase
                found.setdefault(pull, []).append(slots[:, is_free[slots].all(axis=0)])
    joined = {pull: np.hstack(parts) for pull, parts in found.items()}
    return {pull: Links(*slots) for pull, slots in joined.items() if slots.size}


class Prior:
    """A quadratic penalty on the change from the start, which is added to the summed loss."""

    def __init__(
        self, index: TermIndex, start: Vector, is_free: NDArray[np.bool_], typical_counts: Floats, steepness: float
    ) -> None:
        """Both arrays have an item for each weight."""
        self.start, self.is_free = start, is_free
        self.links = _links(index, is_free)
        self._stiffness = pull_of(1, steepness, 1) * typical_counts**2

    def gradient(self, vector: Vector, strengths: Strengths) -> Floats:
        change = vector - self.start
        gradient = strengths[Pull.START] * change.astype(float)
        for pull, links in self.links.items():
            tension = strengths[pull] * (change[links.first] - change[links.second])
            gradient += np.bincount(links.first, tension, len(vector)) - np.bincount(links.second, tension, len(vector))
        return np.asarray(gradient * self._stiffness)

    def curvatures(self, slots: Slots) -> dict[Pull, Floats]:
        """The matrix of each pull at a strength of 1, among these weights alone."""
        rows = np.full(len(self.start), NO_CELL)
        rows[slots] = np.arange(len(slots))
        matrices = {Pull.START: np.eye(len(slots))}
        for pull, links in self.links.items():
            first, second = rows[links.first], rows[links.second]
            are_inside = (first != NO_CELL) & (second != NO_CELL)
            adjacency = np.zeros((len(slots), len(slots)))
            adjacency[first[are_inside], second[are_inside]] = 1
            adjacency += adjacency.T
            matrices[pull] = np.diag(adjacency.sum(axis=0)) - adjacency
        return {pull: matrix * self._stiffness[slots] for pull, matrix in matrices.items()}
