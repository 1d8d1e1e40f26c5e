"""A position, explained."""

import chess

from coach.explain.evaluation import Evaluation
from uci_engine.engine import Engine


def explain_in_sentences(engine: Engine, board: chess.Board) -> list[str]:
    """The verdict comes first."""
    return [Evaluation.of(engine.evaluator(), board).summary]
