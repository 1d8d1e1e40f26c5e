"""The way from Python into the compiled evaluation."""

from typing import Annotated

from chess_core.constants import SIDES
from chess_core.makemove import complete
from chess_core.position import Position
from eval.attack_maps import AttackMaps
from eval.endings import TAPER
from eval.evaluate import blend, evaluate
from eval.sinks import Tally
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Record, Table


class Scales(Record):
    """All that it takes to weigh one position."""

    tally: Tally
    maps: AttackMaps
    pos: Position
    shares: Annotated[Table[float], SIDES]  # What each side's own features are worth to it.


@entry
def static_score(scales: Scales) -> int:
    """Score the position that the bridge put on the scales."""
    complete(scales.pos)
    score = evaluate(scales.tally, scales.pos, scales.maps)
    for side in range(SIDES):
        scales.shares[side] = blend(scales.pos, scales.tally.total[side]) / TAPER
    return score
