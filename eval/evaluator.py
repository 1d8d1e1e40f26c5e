"""Scoring a `chess.Board`, whole and in parts."""

import copy
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.bridge import fill_position, positions_of
from chess_core.constants import WHITE
from chess_core.position import Position
from eval import entries, network_entries
from eval.build import EVALUATION_BUILD, NETWORK_BUILD
from eval.explain.components import Component, components_of
from eval.explain.parts import Part, Share, part_of, ranked, shares_of
from eval.listing import FeatureLister
from eval.weights.file import Weights
from eval.weights.network import NetworkWeights
from eval.weights.packing import pack_weights
from plywood_base.jit.records import allocate, allocate_array, mirror


@dataclass(frozen=True)
class StaticScore:
    """The static evaluation from White's side. The themes' nets sum to `total` up to rounding, as do the terms."""

    total: int
    themes: dict[str, Share]
    final: int  # What the search takes: `total`, or the network's score on the same scale.
    network: int | None = None  # In Stockfish's centipawns.
    terms: list[Part] = field(default_factory=list, repr=False)


class Evaluator:
    """The board must be playable."""

    def __init__(self, weights: Weights, network: NetworkWeights | None = None) -> None:
        EVALUATION_BUILD.load()
        self.weights, self.packed, self._network = copy.deepcopy(weights), pack_weights(weights), network
        self._scorer, self._lock = allocate(entries.Scorer), threading.RLock()
        self._own_position, self._own_score = allocate_array(Position, 1), np.zeros(1, np.int64)
        self._pos = mirror(self._own_position[0])
        self.packed.install(self._scorer.state, network)

    def __call__(self, board: chess.Board) -> int:
        """The linear score, in centipawns for the side to move."""
        with self._lock:
            fill_position(self._pos, board)
            entries.static_scores(self._scorer, self._own_position, self._own_score)
            return int(self._own_score[0])

    def scores(self, boards: Sequence[chess.Board]) -> NDArray[np.int64]:
        """For White."""
        positions, scores = positions_of(boards), np.zeros(len(boards), np.int64)
        with self._lock:
            entries.static_scores(self._scorer, positions, scores)
        return np.where(positions["side"] == WHITE, scores, -scores)

    def for_white(self, board: chess.Board) -> int:
        return self(board) if board.turn == chess.WHITE else -self(board)

    @cached_property
    def lister(self) -> FeatureLister:
        return FeatureLister(self.weights, self.weights.has_pairs)

    def components(self, board: chess.Board) -> list[Component]:
        return components_of(self.lister, board)

    def factors(self, board: chess.Board) -> NDArray[np.float64]:
        """Of each phase. Their sum is the scale."""
        return np.asarray(self.lister([board]).scalings["factors"][0])

    def explain(self, board: chess.Board) -> StaticScore:
        total, components = self.for_white(board), self.components(board)
        themes, terms = shares_of(components), [part_of(board, component) for component in ranked(components)]
        if self._network is None:
            return StaticScore(total, themes, total, None, terms)
        NETWORK_BUILD.load()
        with self._lock:
            self(board)
            printed, final = network_entries.score_for_white(self._scorer.state, self._own_position[0], total)
        return StaticScore(total, themes, final, printed, terms)
