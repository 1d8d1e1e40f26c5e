"""The way from Python to the list of a position's features."""

from typing import Annotated

from chess_core.constants import SQUARES
from eval.board.sinks import NO_MEN, Ledger
from eval.entries import Weighing
from eval.evaluate import WHOLE, collect_features, factors
from eval.pairs.totals import list_men
from eval.terms import PHASES
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Record, Table


class Features(Record):
    ledger: Ledger
    factors: Annotated[Table[float], len(PHASES)]  # What each phase's weights are multiplied by.
    contested: bool
    # For the pair terms, in the order of their squares. There are none against a lone king.
    layout: int
    men: Annotated[Table[int], SQUARES]
    man_count: int


@entry
def list_features(features: Features, weighing: Weighing) -> None:
    """Of the position that has just been scored."""
    features.ledger.length, features.ledger.men = 0, NO_MEN
    features.contested = collect_features(features.ledger, weighing.pos, weighing.maps)
    for phase, factor in enumerate(factors(weighing.tally, weighing.maps.balance, features.contested)):
        features.factors[phase] = factor / WHOLE
    features.layout, count = list_men(weighing.pos, features.men)
    features.man_count = count * features.contested
