"""A weight's endgame value is packed above its middlegame value, so one addition sums both."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.jit.decorators import inline

ENDGAME_SHIFT = 32
HALF = 1 << (ENDGAME_SHIFT - 1)


@inline
def middlegame_part(packed: int) -> int:
    return packed << ENDGAME_SHIFT >> ENDGAME_SHIFT


@inline
def endgame_part(packed: int) -> int:
    return (packed + HALF) >> ENDGAME_SHIFT


def pack(phases: NDArray[Any], shift: int) -> NDArray[np.int64]:
    wide = phases.astype(np.int64)
    return wide[..., 0] + (wide[..., 1] << shift)


def unpack(packed: NDArray[Any], shift: int) -> NDArray[np.int64]:
    endgame = (packed.astype(np.int64) + (1 << (shift - 1))) >> shift
    return np.stack([packed - (endgame << shift), endgame], axis=-1)
