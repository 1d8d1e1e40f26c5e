"""All that the rest of Plywood knows of the evaluation: a position's features, and how they make its score.

Weights are a flat vector here: for each cell its phases in turn, in centipawns. `weights/vector.py` makes one.
"""

from typing import Annotated

from chess_core.bitboards import bit
from chess_core.constants import SQUARES
from chess_core.position import Position
from eval.board.attack_maps import AttackMaps
from eval.board.sinks import MOST_FEATURES, NO_MEN, Feature, FeatureList
from eval.evaluate import collect_features
from eval.pairs.cells import cell_of, pair_codes_at, sign_of
from eval.pairs.totals import PAIRS, PairSum, list_men
from eval.terms import ENDGAME, MIDDLEGAME, PHASE_COUNT, WING_PAIRS
from eval.themes.scale import LEAST_SCALE, MOST_SCALE, TAPER, UNCORRECTED
from plywood_base.jit.decorators import inline, kernel
from plywood_base.jit.records import Float32, Record, Table

__all__ = ["MOST_FEATURES", "Feature", "Features", "add_gradient", "list_features", "weigh"]


class Features(Record):
    """The score is the sum over the phases of factor x the sum over the list of count x weight."""

    listed: FeatureList
    taper: Annotated[Table[float], PHASE_COUNT]  # Each phase's factor, by the rules. The scale cells add per cents.
    # From `weigh`: each phase's factor, and what one more per cent of its scale would add to the score.
    factors: Annotated[Table[float], PHASE_COUNT]
    scale_slopes: Annotated[Table[float], PHASE_COUNT]
    pair_codes: int  # Their address, or 0 to leave the pairs out.
    maps: AttackMaps
    pairs: PairSum


@inline
def list_pairs(features: Features, pos: Position) -> None:
    """A pair's cell is in the finest pair term. It stands for the coarser terms' too."""
    listed, pairs, codes = features.listed, features.pairs, pair_codes_at(features.pair_codes).codes
    list_men(pos, pairs)
    length = listed.length
    for first in range(pairs.length):
        row, square = PAIRS[pairs.layout, pairs.men[first], 0], pairs.men[first] % SQUARES ^ pairs.mirror
        for second in range(first + 1, pairs.length):
            code, feature = codes[row + pairs.men[second]], listed.items[length]
            if code == 0:
                continue
            feature.cell, feature.for_white = WING_PAIRS[0] + cell_of(code), sign_of(code)
            feature.men, feature.squares = bit(square) | bit(pairs.men[second] & (SQUARES - 1) ^ pairs.mirror), 0
            length += 1
    listed.length = length


@kernel
def list_features(features: Features, pos: Position) -> None:
    listed, balance = features.listed, features.maps.balance
    listed.length, listed.scale_length, listed.men, listed.squares = 0, 0, NO_MEN, 0
    is_contested = collect_features(listed, pos, features.maps)
    if is_contested and features.pair_codes:
        list_pairs(features, pos)
    features.taper[MIDDLEGAME], features.taper[ENDGAME] = balance.middlegame / TAPER, balance.endgame / TAPER


@inline
def scale_of(features: Features, weights: Table[Float32], phase: int) -> float:
    per_cent = float(UNCORRECTED)
    for index in range(features.listed.scale_length):
        per_cent += weights[PHASE_COUNT * features.listed.scale_cells[index] + phase]
    return min(max(per_cent, LEAST_SCALE), MOST_SCALE) / UNCORRECTED


@kernel
def weigh(features: Features, weights: Table[Float32]) -> float:
    """Centipawns for White."""
    middlegame = endgame = 0.0
    for index in range(features.listed.length):
        feature = features.listed.items[index]
        middlegame += weights[PHASE_COUNT * feature.cell + MIDDLEGAME] * feature.for_white
        endgame += weights[PHASE_COUNT * feature.cell + ENDGAME] * feature.for_white
    score = 0.0
    for phase, total in ((MIDDLEGAME, middlegame), (ENDGAME, endgame)):
        features.factors[phase] = features.taper[phase] * scale_of(features, weights, phase)
        # Past a bound the slope is kept, or a cell that strayed there could never come back.
        features.scale_slopes[phase] = features.taper[phase] * total / UNCORRECTED
        score += features.factors[phase] * total
    return score


@kernel
def add_gradient(features: Features, times: float, gradient: Table[Float32]) -> None:
    """Add so many times the gradient of the score that `weigh` has just given."""
    middlegame, endgame = times * features.factors[MIDDLEGAME], times * features.factors[ENDGAME]
    for index in range(features.listed.length):
        feature = features.listed.items[index]
        slot, count = PHASE_COUNT * feature.cell, feature.for_white
        gradient[slot + MIDDLEGAME] += middlegame * count
        gradient[slot + ENDGAME] += endgame * count
    for index in range(features.listed.scale_length):
        for phase in (MIDDLEGAME, ENDGAME):
            gradient[PHASE_COUNT * features.listed.scale_cells[index] + phase] += times * features.scale_slopes[phase]
