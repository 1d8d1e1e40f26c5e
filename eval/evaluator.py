"""Scoring a `chess.Board`, whole and in parts."""

from dataclasses import dataclass, field
from functools import cached_property

import chess

from chess_core.bridge import fill_position
from eval import entries, network_entries
from eval.board.balance import Balance
from eval.build import EVALUATION_BUILD, EXPLANATION_BUILD, NETWORK_BUILD
from eval.explain.entries import Features, list_features
from eval.explain.parts import Explainer, Part, Share
from eval.network.file import install_network
from eval.network.layout import Network, NetworkState
from eval.weights.file import Weights
from eval.weights.packing import pack_weights
from plywood_base.jit.records import allocate, mirror


@dataclass(frozen=True)
class Evaluation:
    """The static evaluation from White's side. The themes' nets sum to `total` up to rounding, as do the terms."""

    total: int
    themes: dict[str, Share]
    final: int  # What the search takes: `total`, or the network's score on the same scale.
    network: int | None = None  # In Stockfish's centipawns.
    terms: list[Part] = field(default_factory=list, repr=False)


class Evaluator:
    """For one thread at a time. The board must be playable."""

    def __init__(self, weights: Weights, network: Network | None = None) -> None:
        EVALUATION_BUILD.load()
        self._weights, self._packed = weights, pack_weights(weights)
        self._weighing = allocate(entries.Weighing)
        self._pos = mirror(self._weighing).pos
        self._packed.install(self._weighing.tally)
        self._network, self._network_state = network, allocate(NetworkState)
        install_network(self._network_state, network)

    def __call__(self, board: chess.Board) -> int:
        """The linear score, in centipawns for the side to move."""
        fill_position(self._pos, board)
        return entries.static_score(self._weighing)

    def for_white(self, board: chess.Board) -> int:
        return self(board) if board.turn == chess.WHITE else -self(board)

    def features(self, board: chess.Board) -> Features:
        """Valid until the next call."""
        EXPLANATION_BUILD.load()
        self(board)
        list_features(self._features, self._weighing)
        return self._features

    @property
    def balance(self) -> Balance:
        """Of the last board."""
        return self._weighing.maps.balance

    def explain(self, board: chess.Board) -> Evaluation:
        total = self.for_white(board)
        themes, terms = self._explainer.explain(board, self.features(board))
        if self._network is None:
            return Evaluation(total, themes, total, None, terms)
        NETWORK_BUILD.load()
        printed, final = network_entries.score_for_white(self._network_state, self._weighing.pos, total)
        return Evaluation(total, themes, final, printed, terms)

    @cached_property
    def _features(self) -> Features:
        return allocate(Features)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._weights)
