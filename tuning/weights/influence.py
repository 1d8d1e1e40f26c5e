"""How much each weight moves the score, in positions from play."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from eval.listing import FeatureLister
from eval.terms import NO_CELL, PHASES, TERMS, WEIGHT_COUNT
from eval.weights.file import Weights
from eval.weights.sources import load_weights
from eval.weights.vector import groupings, to_vector
from tuning.data.making.player import QuickGame
from tuning.data.quiet import is_quiet_board

GAMES, RANDOM_PLIES, NODES, LONGEST_GAME, PLIES_APART = 80, 4, 500, 160, 5

CANCELLED = 1e-9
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
            if ply > RANDOM_PLIES and ply % PLIES_APART == 0 and is_quiet_board(before, game.board.peek()):
                yield before


def as_summed(weights: Weights) -> Floats:
    """By cell and phase, in the unit that the slopes are for."""
    return to_vector(weights).reshape(-1, len(PHASES)).astype(np.float64)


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


def measure_influence(weights: Weights, boards: list[chess.Board]) -> Influence:
    """The scale is that of these weights."""
    batch = FeatureLister(weights)(boards)
    rows, cells, slopes = [batch.rows], [batch.items["cell"]], [batch.slopes]
    for coarse, fine, parents, signs in groupings():
        chosen = (cells[0] >= fine.offset) & (cells[0] < fine.span.stop)
        within = cells[0][chosen] - fine.offset
        rows.append(rows[0][chosen])
        cells.append(coarse.offset + parents[within])
        slopes.append(slopes[0][chosen] * signs[within, None])
    scaled, places = np.nonzero(batch.scalings["scale_cells"] != NO_CELL)
    rows.append(scaled)
    cells.append(batch.scalings["scale_cells"][scaled, places])
    slopes.append(batch.scalings["scale_slopes"][scaled])
    return _netted(len(batch.scalings), np.concatenate(rows), np.concatenate(cells), np.concatenate(slopes))


def _netted(position_count: int, rows: Cells, cells: Cells, slopes: Floats) -> Influence:
    keys, places = np.unique(rows * WEIGHT_COUNT + cells, return_inverse=True)
    net = np.stack([np.bincount(places, phase) for phase in slopes.T], axis=1)
    kept = np.abs(net).max(axis=1) > CANCELLED
    return Influence(position_count, keys[kept] // WEIGHT_COUNT, keys[kept] % WEIGHT_COUNT, net[kept])
