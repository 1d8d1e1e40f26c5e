"""How much each weight moves the score, in positions from play."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import WHITE
from eval.evaluator import Evaluator
from eval.pairs.shares import men_of
from eval.pairs.totals import PAIRS
from eval.terms import PAIR_TERMS, PHASES, TERMS, WEIGHT_COUNT
from eval.themes.scale import TAPER, UNCORRECTED
from eval.weights.cells import for_each_cell, pair_codes
from eval.weights.file import Weights
from eval.weights.sources import load_weights
from plywood_base.jit.records import view
from tuning.data.making.player import QuickGame

GAMES, RANDOM_PLIES, NODES, LONGEST_GAME, PLIES_APART = 80, 4, 500, 160, 5

Floats = NDArray[np.float64]
Cells = NDArray[np.int64]


def positions_from_play() -> Iterator[chess.Board]:
    """The same each time: quiet moments of quick games by the default weights."""
    game, rng = QuickGame(load_weights("default")), random.Random(1)
    for _ in range(GAMES):
        game.restart()
        while not game.result() and (ply := game.board.ply()) < LONGEST_GAME:
            before = game.board.copy(stack=False)
            game.push(rng.choice(game.legal_moves) if ply < RANDOM_PLIES else game.think(NODES)[0].moves[0])
            is_quiet = not before.is_check() and not before.is_capture(game.board.peek())
            if ply > RANDOM_PLIES and ply % PLIES_APART == 0 and is_quiet:
                yield before


def in_centipawns(weights: Weights) -> Floats:
    """By cell and phase."""
    steps = for_each_cell(lambda term: term.steps_per_centipawn)
    return np.asarray(weights.values.reshape(-1, len(PHASES)) / steps[:, None])


@dataclass(frozen=True)
class Influence:
    """A row for each feature of each position, where White's and Black's do not cancel."""

    position_count: int
    positions: Cells
    cells: Cells
    slopes: Floats  # By phase: what one more point of the weight would add to the score.

    def _effects(self, values: Floats) -> Floats:
        return np.asarray((values[self.cells] * self.slopes).sum(axis=1))

    def of(self, values: Floats, chosen: NDArray[np.bool_]) -> float:
        """The mean size of what the chosen cells add to a score together."""
        effects = self._effects(values) * chosen[self.cells]
        return float(np.abs(np.bincount(self.positions, effects)).sum() / self.position_count)

    def by_term(self, values: Floats) -> Floats:
        terms = np.searchsorted([term.offset for term in TERMS], self.cells, side="right") - 1
        sums = np.bincount(self.positions * len(TERMS) + terms, self._effects(values), self.position_count * len(TERMS))
        return np.asarray(np.abs(sums.reshape(-1, len(TERMS))).mean(axis=0))

    def by_cell(self, values: Floats) -> Floats:
        return np.bincount(self.cells, np.abs(self._effects(values)), WEIGHT_COUNT) / self.position_count

    def frequencies(self) -> Floats:
        return np.bincount(self.cells, minlength=WEIGHT_COUNT) / self.position_count


class _Meter:
    def __init__(self, weights: Weights) -> None:
        self._evaluator, self._values = Evaluator(weights), in_centipawns(weights)
        self._codes = [pair_codes(term).reshape(PAIRS.shape) for term in PAIR_TERMS]

    def slopes(self, board: chess.Board) -> tuple[Cells, Floats]:
        features = self._evaluator.features(board)
        mentions = view(features.ledger.mentions)[: features.ledger.length]
        cells, counts = [mentions["cell"]], [np.where(mentions["side"] == WHITE, 1, -1) * mentions["times"]]
        men = men_of(features.lineup)
        first, second = np.triu_indices(len(men), 1)
        for term, table in zip(PAIR_TERMS, self._codes, strict=True):
            codes = table[features.lineup.layout, men[first], men[second]]
            codes = codes[codes > 0]
            cells.append(term.offset + codes // 2 - 1)
            counts.append(1 - 2 * (codes % 2))
        distinct, places = np.unique(np.concatenate(cells), return_inverse=True)
        net = np.bincount(places, np.concatenate(counts))
        distinct, net = distinct[net != 0], net[net != 0]
        slopes = np.outer(net, view(features.factors))
        if not features.contested:
            return distinct, slopes
        balance = self._evaluator.balance
        per_cent = net @ self._values[distinct] * (balance.middlegame, balance.endgame) / (TAPER * UNCORRECTED)
        scale_cells = view(balance.scale_cells)
        return np.append(distinct, scale_cells), np.vstack([slopes, *[per_cent] * len(scale_cells)])


def measure_influence(weights: Weights) -> Influence:
    """The scale is that of these weights."""
    cells, slopes = zip(*map(_Meter(weights).slopes, positions_from_play()), strict=True)
    positions = np.repeat(np.arange(len(cells)), list(map(len, cells)))
    return Influence(len(cells), positions, np.concatenate(cells), np.concatenate(slopes))
