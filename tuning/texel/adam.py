"""The optimiser's step."""

import math

from plywood_base.jit.build import Build
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Float32, Int32, Table

ADAM_BUILD = Build("optimiser", __name__)
MOMENTUM, VARIANCE_DECAY, EPSILON = 0.9, 0.999, 1e-12


@entry
def adam_step(
    gradient: Table[Float32],
    positions: int,
    step: int,
    pace: float,
    anchor: Table[Float32],
    pulls: Table[Float32],
    rates: Table[Float32],
    momentum: Table[Float32],
    variance: Table[Float32],
    weights: Table[Float32],
    last_steps: Table[Int32],
) -> None:
    """`gradient` is summed over so many positions, and `pace` is the share of the rates that still applies.

    Only the weights that those positions have move. Each then gets the pull of all steps since its last.
    """
    pace *= math.sqrt(1 - VARIANCE_DECAY**step) / (1 - MOMENTUM**step)
    share = 1 / positions
    for at in range(len(gradient)):
        if gradient[at] == 0:
            continue
        slope = gradient[at] * share + (step - last_steps[at]) * pulls[at] * (weights[at] - anchor[at])
        last_steps[at] = step
        momentum[at] += (1 - MOMENTUM) * (slope - momentum[at])
        variance[at] += (1 - VARIANCE_DECAY) * (slope * slope - variance[at])
        weights[at] -= pace * rates[at] * momentum[at] / (math.sqrt(variance[at]) + EPSILON)
