"""The logistic curve, which turns a lead into a chance."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Logits = TypeVar("Logits", float, NDArray[Any])


def sigmoid(logits: Logits) -> Logits:
    """For numbers, arrays and kernels alike. In this form no input overflows."""
    return (1 + np.tanh(logits / 2)) / 2  # type: ignore[no-any-return]


def logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
