"""The compiled evaluation, called from Python one position at a time."""

import chess
import numpy as np

from chess_core.constants import BLACK, WHITE
from eval.terms import TERMS, Theme
from eval.weight_file import Weights
from uci_engine.results import Evaluation, Share
from uci_engine.search import entries
from uci_engine.searcher import ENGINE_BUILD, Searcher, pack_weights


class Evaluator:
    def __init__(self, weights: Weights) -> None:
        ENGINE_BUILD.load()
        self._weights = pack_weights(weights.values)
        self._searcher = Searcher()
        self._searcher.use_weights(self._weights)

    def __call__(self, board: chess.Board) -> int:
        """Centipawns for the side to move."""
        self._searcher.set_history(board, [])
        return entries.static_score(self._searcher.worker)

    def by_theme(self, board: chess.Board) -> Evaluation:
        """As the evaluation is linear, a theme's share is the score with all other weights at zero."""
        themes = {}
        for theme in Theme:
            weights = np.zeros_like(self._weights)
            for term in TERMS:
                if term.theme == theme:
                    weights[term.span] = self._weights[term.span]
            self._searcher.use_weights(weights)
            self(board)
            themes[theme.value] = Share(*(entries.side_share(self._searcher.worker, side) for side in (WHITE, BLACK)))
        self._searcher.use_weights(self._weights)
        return Evaluation(self(board) if board.turn == chess.WHITE else -self(board), themes)
