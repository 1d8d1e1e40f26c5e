"""What `Engine.evaluate` returns."""

from dataclasses import InitVar, dataclass, field
from functools import cached_property

import chess

from coach.concepts.sighting import Sighting
from coach.explain.assessment import assess, concepts_of
from coach.explain.summary import summarise
from eval.evaluator import Evaluator, StaticScore
from eval.explain.parts import DIGITS


def rest_of(total: float, concepts: list[Sighting]) -> float:
    return round(total - sum(concept.value for concept in concepts), DIGITS)


@dataclass(frozen=True)
class Evaluation(StaticScore):
    """The concepts and the summary take far longer than the rest, so they are worked out when they are first read."""

    board: InitVar[chess.Board] = field(kw_only=True)
    evaluator: InitVar[Evaluator] = field(kw_only=True)

    def __post_init__(self, board: chess.Board, evaluator: Evaluator) -> None:
        # No fields, so that `asdict`, `repr` and `==` see only the figures.
        vars(self).update(_subject=(evaluator, board.copy(stack=False)))

    @staticmethod
    def of(evaluator: Evaluator, board: chess.Board) -> "Evaluation":
        return Evaluation(**vars(evaluator.explain(board)), board=board, evaluator=evaluator)

    def __getstate__(self) -> dict[str, object]:
        """The evaluator cannot be pickled, so what needs it is worked out first."""
        _ = self.concepts, self.summary
        return {name: value for name, value in vars(self).items() if name != "_subject"}

    @cached_property
    def concepts(self) -> list[Sighting]:
        evaluator, board = vars(self)["_subject"]
        return concepts_of(evaluator, board)

    @property
    def rest(self) -> float:
        """The finer points: what the concepts leave of `total`."""
        return rest_of(self.total, self.concepts)

    @cached_property
    def summary(self) -> str:
        return summarise(assess(*vars(self)["_subject"]))
