"""Which weights a fit may move, and how it settles what the data leaves open."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chess_core.constants import PIECE_NAMES
from eval.terms import (
    ALL_IDLE,
    ALL_PAIRS,
    EACH_ROW,
    GENERAL_SCALE_TERMS,
    IDLE_TERMS,
    MATERIAL,
    PAIR_TERMS,
    PHASES,
    TERMS,
    TERMS_BY_NAME,
    THEMES_BY_NAME,
)
from eval.weights.cells import cells_of, for_each_cell
from eval.weights.file import Weights
from eval.weights.vector import Vector
from plywood_base.errors import InputError, quoted
from tuning.texel.recipe import Recipe

NEVER_SEEN = 1e-12
GROUPS = {ALL_PAIRS: PAIR_TERMS, ALL_IDLE: IDLE_TERMS}


def _wanted(names: list[str]) -> set[str]:
    return {name.strip().lower().replace(" ", "_") for text in names for name in text.split(",")}


def named_weights(flag: str, names: list[str]) -> NDArray[np.bool_]:
    """Those of these terms, groups and themes. `material` is the term."""
    wanted = _wanted(names)
    themes = [THEMES_BY_NAME[name] for name in wanted - TERMS_BY_NAME.keys() if name in THEMES_BY_NAME]
    for name in wanted - {*GROUPS, *TERMS_BY_NAME, *THEMES_BY_NAME}:
        raise InputError(f"{flag}: no term or theme is called {quoted(name)}")
    wanted |= {term.name for name in wanted & GROUPS.keys() for term in GROUPS[name]}
    cells = for_each_cell(lambda term: term.name in wanted)
    return np.repeat(cells | cells_of(themes), len(PHASES))


def without(weights: Weights, drop: list[str]) -> Weights:
    return replace(weights, values=np.where(named_weights("--drop", drop), 0, weights.values))


def frozen_mask(start: Weights, recipe: Recipe) -> NDArray[np.bool_]:
    """The weights that stay as they are. Among them are the preset ones, and idle terms if the start uses none."""
    only = _wanted(recipe.only or [])
    kept = [term.name for term in TERMS if term.preset is not None]
    if not start.has_idle_terms and ALL_IDLE not in only:
        kept += [term.name for term in IDLE_TERMS if term.name not in only]
    frozen = named_weights("--freeze", recipe.freeze + (recipe.drop or []) + kept)
    return frozen | ~named_weights("--only", recipe.only) if recipe.only else frozen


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
        if not term.once_per:
            continue
        pieces = term.axes[0].labels if term.once_per == EACH_ROW else [term.once_per]
        for row, piece in enumerate(pieces):
            size = term.size // len(pieces)
            kind = PIECE_NAMES.index(str(piece))
            start = term.offset + row * size
            yield slice(start, start + size), MATERIAL[kind] if kind < MATERIAL.size else None


def centre(weights: Vector, occurrences: Vector, frozen: NDArray[np.bool_]) -> None:
    """Move each redundant table's mean into the piece's value, or drop it if that is frozen."""
    pairs, seen, fixed = weights.reshape(-1, 2), occurrences.reshape(-1, 2), frozen[::2]
    for cells, material in _redundant_tables():
        if not fixed[cells.start]:
            mean = (pairs[cells] * seen[cells]).sum(axis=0) / np.maximum(seen[cells].sum(axis=0), NEVER_SEEN)
            pairs[cells] -= np.where(seen[cells] > 0, mean, 0)
            if material is not None and not fixed[material]:
                pairs[material] += mean
