"""A score's components as the API gives them: by theme, and with names."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import chess

from eval.explain.components import Component
from eval.explain.wording import name_component, squares_in_order
from eval.terms import Theme

DIGITS = 4  # Of a value. With fewer, the errors of a thousand terms would show in their sum.
THEME_ORDER = {theme: place for place, theme in enumerate(Theme)}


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


def shares_of(components: Iterable[Component]) -> dict[str, Share]:
    shares = {theme.value: Share(0.0, 0.0) for theme in Theme}
    for component in components:
        white, black = shares[component.theme]
        shares[component.theme] = Share(white + component.white, black + component.black)
    return shares


def ranked(components: Iterable[Component]) -> list[Component]:
    """Those that are not zero, by theme and largest first."""
    kept = (component for component in components if round(component.value, DIGITS))
    return sorted(kept, key=lambda component: (THEME_ORDER[component.theme], -abs(round(component.value, DIGITS))))


def part_of(board: chess.Board, component: Component, earlier_figure: int | None = None) -> Part:
    name = name_component(board, component, earlier_figure)
    squares = tuple(map(chess.square_name, squares_in_order(board, component)))
    return Part(component.theme.key, name, squares, round(component.value, DIGITS), component.table)
