"""What `Engine.evaluate` returns."""

from dataclasses import InitVar, dataclass, field
from functools import cached_property

import chess

from chess_core.bridge import plies_that_matter
from coach.concepts.sighting import Sighting
from coach.explain.concepts import concepts_of, rest_of
from eval.evaluator import Evaluator, StaticScore


@dataclass(frozen=True)
class Evaluation(StaticScore):
    """The concepts and the summary take far longer than the rest, so they are worked out when they are first read."""

    board: InitVar[chess.Board] = field(kw_only=True)
    evaluator: InitVar[Evaluator] = field(kw_only=True)

    def __post_init__(self, board: chess.Board, evaluator: Evaluator) -> None:
        # No fields, so that `asdict`, `repr` and `==` see only the figures.
        vars(self).update(_subject=(evaluator, board.copy(stack=plies_that_matter(board) + 1)))

    @staticmethod
    def of(evaluator: Evaluator, board: chess.Board) -> "Evaluation":
        return Evaluation(**vars(evaluator.explain(board)), board=board, evaluator=evaluator)

    def __getstate__(self) -> dict[str, object]:
        """The evaluator cannot be pickled, so what needs it is worked out first."""
        _ = self.concepts, self.summary
        return {name: value for name, value in vars(self).items() if name != "_subject"}

    @cached_property
    def concepts(self) -> list[Sighting]:
        return concepts_of(*vars(self)["_subject"])

    @property
    def rest(self) -> float:
        """The finer points: what the concepts leave of `total`."""
        return rest_of(self.total, self.concepts)

    @cached_property
    def summary(self) -> str:
        """What `plywood explain` says. It starts from a search, so its score is not `total`."""
        from coach.explain.position import sentences_about  # Late: it loads the review, which few programs need.

        evaluator, board = vars(self)["_subject"]
        return " ".join(sentences_about(board, evaluator))
