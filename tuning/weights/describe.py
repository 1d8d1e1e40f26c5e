"""What matters most in a set of weights, or in the difference between two, as tables."""

from typing import NamedTuple

import chess
import numpy as np

from eval.evaluator import Evaluator
from eval.terms import MATERIAL, PAIR_TERMS, SCALE_TERMS, TERMS, Theme, term_of
from eval.weights.cells import cells_of, for_each_cell
from eval.weights.file import PER_CENT, Weights
from plywood_base.listings import Listing
from tuning.weights.calibration import measure_middlegame_scale
from tuning.weights.influence import Floats, Influence, as_summed
from tuning.weights.ordinary import ordinary_endings, ordinary_middlegames
from tuning.weights.worth import man_worth, passed_pawn_worths

MOST_ROWS = 15
EFFECT = "The effect is how far {} moves the score, in centipawns, on average over {:,} positions from quick games."


class Exhibit(NamedTuple):
    listing: Listing
    caption: str


def _largest(effects: Floats) -> list[int]:
    return [at for at in np.argsort(-effects, kind="stable")[:MOST_ROWS].tolist() if effects[at] > 0]


def _both_phases(weights: Weights, cell: int) -> str:
    term = term_of(cell)
    return " / ".join(f"{value:z.0f}" for value in weights.centipawns(term)[cell - term.offset])


def _men(evaluator: Evaluator) -> Exhibit:
    stages, rows = (ordinary_middlegames(), ordinary_endings()), []
    for cell, kind in enumerate(range(chess.PAWN, chess.KING), MATERIAL.offset):
        worths = (f"{man_worth(evaluator, boards, kind):z.0f}" for boards in stages)
        rows.append([chess.piece_name(kind), *worths, _both_phases(evaluator.weights, cell)])
    return Exhibit(
        Listing("What a man is worth", ["man", "middlegame", "endgame", "material"], rows),
        "In centipawns: what the whole score drops by, on average, when such a man is taken off a level position. "
        "Without any one piece the game is about equally lost, so fitted weights put the pieces close together here. "
        "The last column is the term material alone, for the middlegame / the endgame.",
    )


def _passed_pawns(evaluator: Evaluator, boards: list[chess.Board]) -> Exhibit:
    rows = [
        [chess.RANK_NAMES[rank], f"{whole:z.0f}", f"{for_being_passed:z.0f}", f"{pawns:,} pawns"]
        for rank, whole, for_being_passed, pawns in passed_pawn_worths(evaluator, boards)
    ]
    return Exhibit(
        Listing("What a passed pawn is worth", ["rank", "whole pawn", "for being passed", "measured"], rows),
        "In centipawns: what the whole score drops by, on average, when a passed pawn is taken off a position from "
        "quick games, and how much of that comes from the terms of passed pawns.",
    )


def _themes(influence: Influence, values: Floats) -> Exhibit:
    scale = for_each_cell(lambda term: term in SCALE_TERMS)
    groups = {theme.key: cells_of([theme]) & ~scale for theme in Theme} | {"(the scale tables)": scale}
    effects = sorted(((influence.of(values, cells), name) for name, cells in groups.items()), reverse=True)
    rows = [[name, f"{effect:.1f}"] for effect, name in effects if effect]
    return Exhibit(Listing("Themes", ["theme", "effect"], rows), EFFECT.format("a theme", influence.position_count))


def _terms(influence: Influence, values: Floats) -> Exhibit:
    effects = influence.by_term(values)
    rows = [[f"{TERMS[at].name}: {TERMS[at].meaning}", f"{effects[at]:.1f}"] for at in _largest(effects)]
    return Exhibit(Listing("Terms", ["term", "effect"], rows), EFFECT.format("a term", influence.position_count))


def _single_weights(influence: Influence, values: Floats, columns: dict[str, Weights]) -> Exhibit:
    effects, frequencies = influence.by_cell(values), influence.frequencies()
    effects[PAIR_TERMS[0].offset :] = 0  # Their cells have no names.
    rows = []
    for cell in _largest(effects):
        name = " ".join([term_of(cell).name, *term_of(cell).labels_of(cell)])
        shown = [_both_phases(weights, cell) for weights in columns.values()]
        rows.append([name, *shown, f"{frequencies[cell]:.0%}", f"{effects[cell]:.1f}"])
    return Exhibit(
        Listing("Single weights", ["weight", *columns, "positions", "effect"], rows),
        "Values are for the middlegame / the endgame, in centipawns; those of the scale tables are in per cent. "
        "Then come the share of positions in which the weight counts, and its effect in centipawns.",
    )


def _search(sets: dict[str, Weights]) -> Exhibit:
    names = sorted({name for weights in sets.values() for name in weights.search})
    rows = [[name, *(str(weights.search.get(name, "default")) for weights in sets.values())] for name in names]
    rows = [row for row in rows if len(sets) == 1 or row[1] != row[2]]
    return Exhibit(Listing("Search parameters", ["parameter", *sets], rows), "As the table [search] sets them.")


def headline(name: str, weights: Weights) -> str:
    bases = "".join(f", on {path}" for path in weights.files[1:])
    terms, count = len(weights.terms_in_use()), np.count_nonzero(weights.values)
    moved = PER_CENT * measure_middlegame_scale(weights) / weights.middlegame_scale
    return (
        f"{name}{bases}: {terms} of {len(TERMS)} terms are in use, with {count:,} weights that are not zero. "
        f"A weight of 100 moves the score of an ordinary middlegame by about {round(moved, -1):.0f}."
    )


def describe(influence: Influence, weights: Weights, boards: list[chess.Board]) -> list[Exhibit]:
    evaluator, values, columns = Evaluator(weights), as_summed(weights), {"value": weights}
    worths = [_men(evaluator), _passed_pawns(evaluator, boards)]
    effects = [_themes(influence, values), _terms(influence, values), _single_weights(influence, values, columns)]
    return [*worths, *effects, _search(columns)]


def compare(influence: Influence, first: Weights, second: Weights) -> list[Exhibit]:
    columns, change = {"first": first, "second": second}, as_summed(second) - as_summed(first)
    effects = [_themes(influence, change), _terms(influence, change), _single_weights(influence, change, columns)]
    return [*effects, _search(columns)]
