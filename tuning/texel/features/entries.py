"""The compiled code of a fit to a file of features. Weights are as ours: for each cell, its two phases in turn."""

from eval.terms import ENDGAME, MIDDLEGAME, PHASE_COUNT
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Table
from tuning.texel.features.records import Count, FeatureLine
from tuning.texel.features.scanner import scan
from tuning.texel.loss import error_and_slope

__all__ = ["add_products", "scan", "visit"]

LEFT_OUT = -1
BOTH_MIDDLEGAME, ONE_OF_EACH, BOTH_ENDGAME, PHASE_PAIRS = range(4)


@entry
def visit(
    lines: Table[FeatureLine],
    starts: Table[int],
    counts: Table[Count],
    weights: Table[Float32],
    steepness: float,
    scores: Table[float],
    gradient: Table[Float32],
) -> float:
    """Write the scores, and return the sum of squared errors. Unless `gradient` is empty, add theirs to it."""
    loss = 0.0
    for row in range(len(lines)):
        line = lines[row]
        middlegame = endgame = 0.0
        for at in range(starts[row], starts[row] + line.length):
            middlegame += counts[at].value * weights[PHASE_COUNT * counts[at].cell + MIDDLEGAME]
            endgame += counts[at].value * weights[PHASE_COUNT * counts[at].cell + ENDGAME]
        scores[row] = line.middlegame * middlegame + line.endgame * endgame
        error, slope = error_and_slope(scores[row], steepness, line.result)
        loss += error * error
        if len(gradient):
            for at in range(starts[row], starts[row] + line.length):
                slot, change = PHASE_COUNT * counts[at].cell, slope * counts[at].value
                gradient[slot + MIDDLEGAME] += change * line.middlegame
                gradient[slot + ENDGAME] += change * line.endgame
    return loss


@entry
def add_products(
    lines: Table[FeatureLine],
    starts: Table[int],
    counts: Table[Count],
    line_weights: Table[float],
    places: Table[int],
    size: int,
    sums: Table[float],
) -> None:
    """Add the product of every two counts of a line to half of a symmetric matrix. `places` has each cell's row."""
    for row in range(len(lines)):
        line = lines[row]
        middlegames = line_weights[row] * line.middlegame * line.middlegame
        mixed = line_weights[row] * line.middlegame * line.endgame
        endgames = line_weights[row] * line.endgame * line.endgame
        for first in range(starts[row], starts[row] + line.length):
            first_place = places[counts[first].cell]
            if first_place == LEFT_OUT or counts[first].value == 0:
                continue
            for second in range(starts[row], first + 1):
                second_place = places[counts[second].cell]
                if second_place == LEFT_OUT:
                    continue
                product = counts[first].value * counts[second].value * (0.5 if first == second else 1.0)
                at = PHASE_PAIRS * (first_place * size + second_place)
                sums[at + BOTH_MIDDLEGAME] += product * middlegames
                sums[at + ONE_OF_EACH] += product * mixed
                sums[at + BOTH_ENDGAME] += product * endgames
