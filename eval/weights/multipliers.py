"""The `[themes]` table of a weights file."""

import math
from typing import Any

import numpy as np

from eval.terms import PHASES, SCALE_TERMS, TERMS, THEMES_BY_NAME, WEIGHT_COUNT
from eval.weights.cells import cells_of
from eval.weights.file import Weights
from plywood_base.errors import InputError, quoted


def _factor(name: str, value: Any) -> float:
    if name not in THEMES_BY_NAME:
        raise InputError(f"[themes]: unknown theme {quoted(name)}; there are {', '.join(THEMES_BY_NAME)}")
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise InputError(f"[themes] {name}: expected a number, found {quoted(value)}")
    return value


def multiply_themes(weights: Weights, table: Any) -> None:
    if not isinstance(table, dict):
        raise InputError("[themes] must be a table")
    factors = np.ones(WEIGHT_COUNT)
    for name, value in table.items():
        factor = _factor(name, value)
        factors[cells_of([THEMES_BY_NAME[name]])] = factor
    for term in SCALE_TERMS:
        factors[term.span] = 1
    products = np.rint(weights.values.reshape(-1, len(PHASES)) * factors[:, None])
    for term in TERMS:
        step = 1 / term.steps_per_centipawn if term.is_large else weights.step(term)
        if np.abs(products[term.span] * step).max() > term.limit:
            raise InputError(f"[themes] overflows: it takes a weight of [{term.name}] beyond {term.limit} centipawns")
    weights.values[:] = products.ravel()
