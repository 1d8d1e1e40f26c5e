"""Which weights a fit may move, and how it settles what the data leaves open."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import PIECE_NAMES
from eval.terms import (
    ALL_PAIRS,
    EACH_ROW,
    GENERAL_SCALE_TERMS,
    MATERIAL,
    PAIR_TERMS,
    PHASES,
    TERMS,
    TERMS_BY_NAME,
    THEMES_BY_NAME,
)
from eval.weights.cells import cells_of, for_each_cell
from eval.weights.vector import Vector
from plywood_base.errors import InputError, quoted

NEVER_SEEN = 1e-12


def _named(flag: str, names: list[str]) -> NDArray[np.bool_]:
    """The weights of these terms and themes. `material` is the term."""
    wanted = {name.strip().lower().replace(" ", "_") for text in names for name in text.split(",")}
    themes = [THEMES_BY_NAME[name] for name in wanted - TERMS_BY_NAME.keys() if name in THEMES_BY_NAME]
    known = {ALL_PAIRS, *TERMS_BY_NAME, *THEMES_BY_NAME}
    for name in wanted - known:
        raise InputError(f"{flag}: no term or theme is called {quoted(name)}")
    if ALL_PAIRS in wanted:
        wanted |= {term.name for term in PAIR_TERMS}
    cells = for_each_cell(lambda term: term.name in wanted)
    return np.repeat(cells | cells_of(themes), len(PHASES))


def frozen_mask(freeze: list[str], only: list[str] | None = None) -> NDArray[np.bool_]:
    """The weights that stay as they are, the preset ones among them."""
    frozen = _named("--freeze", freeze + [term.name for term in TERMS if term.preset is not None])
    return frozen | ~_named("--only", only) if only else frozen


def with_presets(weights: Vector) -> Vector:
    pairs = weights.reshape(-1, 2).copy()
    for term in TERMS:
        if term.preset is not None and not pairs[term.span].any():
            pairs[term.span] = term.preset
    return pairs.ravel()


def _redundant_tables() -> Iterator[tuple[slice, int | None]]:
    """Each table that holds every piece of a kind once, with the material weight that it overlaps.

    The general scale tables overlap all weights, as a larger scale does what larger weights do.
    """
    yield from ((term.span, None) for term in GENERAL_SCALE_TERMS)
    for term in TERMS:
        pieces = term.axes[0].labels if term.once_per == EACH_ROW else [term.once_per] if term.once_per else []
        for row, piece in enumerate(pieces):
            size, kind = term.size // len(pieces), PIECE_NAMES.index(str(piece))
            start = term.offset + row * size
            yield slice(start, start + size), MATERIAL[kind] if kind < MATERIAL.size else None


def centre(weights: Vector, occurrences: Vector, frozen: NDArray[np.bool_]) -> None:
    """Move each redundant table's mean into the piece's value, or drop it if that is frozen."""
    pairs, seen, fixed = weights.reshape(-1, 2), occurrences.reshape(-1, 2), frozen[::2]
    for cells, material in _redundant_tables():
        if not fixed[cells.start]:
            mean = (pairs[cells] * seen[cells]).sum(axis=0) / np.maximum(seen[cells].sum(axis=0), NEVER_SEEN)
            pairs[cells] -= mean * (seen[cells] > 0)
            if material is not None and not fixed[material]:
                pairs[material] += mean
