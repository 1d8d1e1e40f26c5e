"""What every fit minimises."""

from plywood_base.jit.decorators import inline
from plywood_base.logistic import sigmoid

expected_result = inline(sigmoid)


@inline
def error_and_slope(score: float, steepness: float, target: float) -> tuple[float, float]:
    """The loss is the error's square, and the slope is that of the loss by the score."""
    predicted = expected_result(steepness * score)
    error = predicted - target
    return error, 2 * error * predicted * (1 - predicted) * steepness
