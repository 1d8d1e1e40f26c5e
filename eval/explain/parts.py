"""From a position's features to named parts of its score."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess
import numpy as np

from chess_core.constants import KINDS, SIDES, SQUARES, WHITE
from eval.explain.entries import Features
from eval.explain.wording import name_feature, name_men, name_pair
from eval.pairs.shares import PairShares, men_of
from eval.terms import ALL_PAIRS, PHASES, Theme, pair_theme, term_of
from eval.weights.file import Weights
from eval.weights.packing import sum_pair_terms
from plywood_base.jit.records import view

DIGITS = 4  # Of a value. With fewer, the errors of a thousand terms would show in their sum.


class Share(NamedTuple):
    """What each side's features are worth to that side, in centipawns."""

    white: float
    black: float

    @property
    def net(self) -> float:
        return self.white - self.black


@dataclass(frozen=True)
class Part:
    """One reason for a score."""

    theme: str  # As a weights file spells it.
    name: str
    squares: tuple[str, ...]  # Those of the men that it is about come first.
    value: float  # In centipawns for White.
    table: str  # The first in a weights file that it comes from, or "pairs".


class Explainer:
    def __init__(self, weights: Weights) -> None:
        self._cells = weights.values.reshape(-1, len(PHASES))
        self._pairs = PairShares(sum_pair_terms(weights)) if weights.has_pairs else None

    def explain(self, board: chess.Board, features: Features) -> tuple[dict[str, Share], list[Part]]:
        """Each theme's share, and the parts that are not zero, by theme and largest first."""
        shares = {theme.key: np.zeros(SIDES) for theme in Theme}
        parts: dict[str, Part] = {}
        for side, part in self._theme_parts(board, features):
            shares[part.theme][side] += part.value if side == WHITE else -part.value
            parts[part.name] = _joined(parts[part.name], part) if part.name in parts else part
        if self._pairs:
            men = men_of(features.lineup)
            for theme, *sides in self._pairs.split(features.lineup.layout, men, view(features.factors)):
                shares[theme.key] += sides
            parts |= {part.name: part for part in _pair_parts(board, features, self._pairs)}
        kept = [replace(part, value=value) for part in parts.values() if (value := round(part.value, DIGITS))]
        order = {key: place for place, key in enumerate(shares)}
        kept.sort(key=lambda part: (order[part.theme], -abs(part.value)))
        return {theme.value: Share(*shares[theme.key].tolist()) for theme in Theme}, kept

    def _theme_parts(self, board: chess.Board, features: Features) -> Iterator[tuple[int, Part]]:
        mentions = view(features.ledger.mentions)[: features.ledger.length]
        steps = self._cells[mentions["cell"]] @ view(features.factors)
        for (side, cell, times, men, squares), weight in zip(mentions.tolist(), steps.tolist(), strict=True):
            term = term_of(cell)
            assert term.theme
            men, squares = men & chess.BB_ALL, squares & chess.BB_ALL  # They were signed.
            name = name_feature(board, term, cell, side == WHITE, times, men, squares)
            value = weight * times / term.steps_per_centipawn
            names = (*_square_names(men), *_square_names(squares & ~men))
            yield side, Part(term.theme.key, name, names, value if side == WHITE else -value, term.name)


def _square_names(squares: int) -> list[str]:
    return [chess.square_name(square) for square in chess.SquareSet(squares)]


def _joined(first: Part, second: Part) -> Part:
    squares = tuple(dict.fromkeys(first.squares + second.squares))
    return replace(first, squares=squares, value=first.value + second.value)


def _pair_parts(board: chess.Board, features: Features, pairs: PairShares) -> Iterator[Part]:
    men = men_of(features.lineup)
    values = (pairs.phases(features.lineup.layout, men, men) @ view(features.factors)).tolist()
    kinds, squares = (men // SQUARES % KINDS).tolist(), list(chess.SquareSet(board.occupied))
    names = [name_men(board, chess.SquareSet([square])) for square in squares]
    for lower, higher in itertools.combinations(sorted(range(len(men)), key=kinds.__getitem__), 2):
        name = name_pair(names[lower], names[higher], chess.square_distance(squares[lower], squares[higher]))
        where = (chess.square_name(squares[lower]), chess.square_name(squares[higher]))
        yield Part(pair_theme(kinds[lower], kinds[higher]).key, name, where, values[lower][higher], ALL_PAIRS)
