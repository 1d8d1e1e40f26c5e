"""Scoring a `chess.Board`, whole and by theme."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import chess

from chess_core.bridge import fill_position
from eval import entries, network_entries
from eval.build import EVALUATION_BUILD, NETWORK_BUILD
from eval.network.file import install_network
from eval.network.layout import Network, NetworkState
from eval.pairs.shares import PairShares
from eval.terms import Theme
from eval.weights.file import Weights
from eval.weights.packing import PackedWeights, pack_weights, sum_pair_terms
from plywood_base.jit.records import allocate, view


class Share(NamedTuple):
    """What each side's features are worth to that side, in centipawns."""

    white: float
    black: float

    @property
    def net(self) -> float:
        return self.white - self.black


@dataclass(frozen=True)
class Evaluation:
    """The static evaluation from White's side. The themes' nets sum to `total`, up to rounding."""

    total: int
    themes: dict[str, Share]
    final: int  # What the search takes: `total`, or the network's score on the same scale.
    network: int | None = None  # In Stockfish's centipawns.


class Evaluator:
    """For one thread at a time. The board must be playable."""

    def __init__(self, weights: Weights, network: Network | None = None) -> None:
        EVALUATION_BUILD.load()
        self._weights, self._packed = weights, pack_weights(weights)
        self._weighing = allocate(entries.Weighing)
        self._packed.install(self._weighing.tally)
        self._network, self._network_state = network, allocate(NetworkState)
        install_network(self._network_state, network)

    def __call__(self, board: chess.Board) -> int:
        """The linear score, in centipawns for the side to move."""
        fill_position(self._weighing.pos, board)
        return entries.static_score(self._weighing)

    def by_theme(self, board: chess.Board) -> Evaluation:
        """As the evaluation is linear, a theme's share is the score with all other weights at zero."""
        weighing, shares = self._weighing, {}
        for theme, packed in self._by_theme.items():
            packed.install(weighing.tally)
            self(board)
            shares[theme] = view(weighing.shares).copy()
        self._packed.install(weighing.tally)
        total = self(board) if board.turn == chess.WHITE else -self(board)
        if self._weights.has_pairs:
            men = view(weighing.men)[: weighing.man_count]
            for theme, *sides in self._pair_shares.split(weighing.layout, men, view(weighing.pair_factors)):
                shares[theme] += sides
        themes = {theme.value: Share(*sides.tolist()) for theme, sides in shares.items()}
        if self._network is None:
            return Evaluation(total, themes, total)
        NETWORK_BUILD.load()
        printed, final = network_entries.score_for_white(self._network_state, weighing.pos, total)
        return Evaluation(total, themes, final, printed)

    @cached_property
    def _by_theme(self) -> dict[Theme, PackedWeights]:
        return {theme: PackedWeights(self._weights.of_theme(theme)) for theme in Theme}

    @cached_property
    def _pair_shares(self) -> PairShares:
        return PairShares(sum_pair_terms(self._weights))
