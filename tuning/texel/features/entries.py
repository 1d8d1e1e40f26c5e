"""The compiled code of a fit to a file of features. Weights are as ours: for each cell, its two phases in turn."""

from eval.terms import ENDGAME, MIDDLEGAME, PHASE_COUNT
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Table
from tuning.texel.features.records import Count, Line
from tuning.texel.features.scanner import scan
from tuning.texel.loss import error_and_slope

__all__ = ["scan", "visit"]


@entry
def visit(
    lines: Table[Line],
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
