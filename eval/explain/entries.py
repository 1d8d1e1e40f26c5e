"""The way from Python to the list of a position's features."""

from typing import Annotated

from eval.board.sinks import NO_MEN, Ledger
from eval.entries import Weighing
from eval.evaluate import WHOLE, collect_features, factors
from eval.pairs.totals import Lineup, list_men
from eval.terms import PHASES
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Record, Table


class Features(Record):
    ledger: Ledger
    factors: Annotated[Table[float], len(PHASES)]  # What each phase's weights are multiplied by.
    contested: bool
    lineup: Lineup  # It is empty against a lone king, where pair terms do not count.


@entry
def list_features(features: Features, weighing: Weighing) -> None:
    """Of the position that has just been scored."""
    features.ledger.length, features.ledger.men = 0, NO_MEN
    features.contested = collect_features(features.ledger, weighing.pos, weighing.maps)
    for phase, factor in enumerate(factors(weighing.tally, weighing.maps.balance, features.contested)):
        features.factors[phase] = factor / WHOLE
    list_men(weighing.pos, features.lineup)
    features.lineup.length *= features.contested
