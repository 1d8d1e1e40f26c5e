"""What matters most in a set of weights, or in the difference between two, as tables."""

import numpy as np

from eval.terms import MATERIAL, PAIR_TERMS, SCALE_TERMS, TERMS, Theme, term_of
from eval.weights.cells import cells_of, for_each_cell
from eval.weights.file import Weights
from plywood_base.listings import Listing
from tuning.weights.influence import Floats, Influence, in_centipawns

MOST_ROWS = 15
METHOD = (
    "The effect is the mean size, in centipawns, of what a row adds to the score for White less Black, "
    "over {count:,} positions from quick games."
)


def _largest(effects: Floats) -> list[int]:
    return [at for at in np.argsort(-effects, kind="stable")[:MOST_ROWS].tolist() if effects[at] > 0]


def _both_phases(values: Floats, cell: int) -> str:
    return " / ".join(f"{value:z.4g}" for value in values[cell])


def _themes(influence: Influence, values: Floats) -> Listing:
    scale = for_each_cell(lambda term: term in SCALE_TERMS)
    groups = {theme.key: cells_of([theme]) & ~scale for theme in Theme} | {"(the scale tables)": scale}
    effects = sorted(((influence.of(values, cells), name) for name, cells in groups.items()), reverse=True)
    return Listing("Themes", ["theme", "effect"], [[name, f"{effect:.1f}"] for effect, name in effects if effect])


def _terms(influence: Influence, values: Floats) -> Listing:
    effects = influence.by_term(values)
    rows = [[f"{TERMS[at].name}: {TERMS[at].meaning}", f"{effects[at]:.1f}"] for at in _largest(effects)]
    return Listing("Terms", ["term", "effect"], rows)


def _cells(influence: Influence, values: Floats, columns: dict[str, Floats]) -> Listing:
    effects, frequencies = influence.by_cell(values), influence.frequencies()
    effects[PAIR_TERMS[0].offset :] = 0  # Their cells have no names.
    rows = []
    for cell in _largest(effects):
        name = " ".join([term_of(cell).name, *term_of(cell).labels_of(cell)])
        weights = [_both_phases(column, cell) for column in columns.values()]
        rows.append([name, *weights, f"{frequencies[cell]:.0%}", f"{effects[cell]:.1f}"])
    return Listing("Single weights, middlegame / endgame", ["weight", *columns, "counts in", "effect"], rows)


def headline(name: str, weights: Weights) -> str:
    terms, bases = weights.terms_in_use(), "".join(f", on {path}" for path in weights.files[1:])
    count = np.count_nonzero(weights.values)
    return f"{name}{bases}: {len(terms)} of {len(TERMS)} terms are in use, with {count:,} weights that are not zero."


def _search(sets: dict[str, Weights]) -> list[Listing]:
    names = sorted({name for weights in sets.values() for name in weights.search})
    rows = [[name, *(str(weights.search.get(name, "default")) for weights in sets.values())] for name in names]
    rows = [row for row in rows if len(sets) == 1 or row[1] != row[2]]
    return [Listing("Search parameters", ["parameter", *sets], rows)] if rows else []


def describe(influence: Influence, weights: Weights) -> list[Listing]:
    values = in_centipawns(weights)
    pieces = [[str(name), _both_phases(values, MATERIAL[at])] for at, name in enumerate(MATERIAL.axes[0].labels)]
    material = Listing("Material, middlegame / endgame", ["piece", "value"], pieces)
    cells = _cells(influence, values, {"value": values})
    return [material, _themes(influence, values), _terms(influence, values), cells, *_search({"value": weights})]


def compare(influence: Influence, first: Weights, second: Weights) -> list[Listing]:
    columns = {"first": in_centipawns(first), "second": in_centipawns(second)}
    change = columns["second"] - columns["first"]
    listings = [_themes(influence, change), _terms(influence, change), _cells(influence, change, columns)]
    return [listing for listing in listings if listing.rows] + _search({"first": first, "second": second})
