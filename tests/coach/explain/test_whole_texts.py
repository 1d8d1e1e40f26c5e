"""The whole output for ordinary positions, so that each change shows as a diff.

The first fourteen are from well-known games and textbooks, and the others from games of level 1500 against itself.

After a change to the search, the weights or the words, write the file again, and read its diff against the boards:

    PLYWOOD_TEST_ALL=1 PLYWOOD_REWRITE=1 python -m pytest tests/coach/explain/test_whole_texts.py
"""

import os
import random
import re
from pathlib import Path

import chess
import pytest

from benchmarks.auditor.positions import VerdictFault, contradictions, judged
from benchmarks.auditor.stockfish import Stockfish
from coach.explain import account, text
from coach.explain.concepts import concepts_of
from coach.explain.data import claims_as_json
from coach.explain.move import explain_move
from coach.explain.position import explain_position
from uci_engine import Engine

from helpers import debian_engine, slow

pytestmark = slow

TEXTS = Path(__file__).with_name("whole_texts.txt")
NODES = 20_000
COMMAND = re.compile(r'^\$ plywood explain "(.*)" --nodes \d+(?: --move (.*))?$', re.M)


@pytest.fixture(scope="module")
def outputs():
    """For each command of the file: its text, and its claims."""
    found = []
    with Engine() as engine:
        for command in COMMAND.finditer(TEXTS.read_text()):
            board = chess.Board(command[1])
            if command[2]:
                move = board.parse_san(command[2])
                explanation, static = explain_move(engine, board, move, NODES), account.of_move(engine, board, move)
                lines = text.explanation_lines(explanation, static, [])
            else:
                explanation, static = explain_position(engine, board, NODES), account.of_position(engine, board)
                lines = text.explanation_lines(explanation, static, concepts_of(engine.evaluator(), board))
            found.append(("\n".join([command[0], *lines, ""]), claims_as_json(explanation)))
    return found


def test_the_texts_are_those_that_were_read(outputs):
    whole = "\n".join(printed for printed, _ in outputs)
    if os.environ.get("PLYWOOD_REWRITE"):
        TEXTS.write_text(whole)
    assert len(outputs) >= 60 and whole.splitlines() == TEXTS.read_text().splitlines()


def test_the_auditor_finds_nothing_false_in_them(outputs):
    claims = [claim for _, claims in outputs for claim in claims]
    assert {claim["text"]: faults for claim in claims if (faults := contradictions(claim))} == {}
    assert {"threat", "balance", "assets", "move"} <= {claim["type"] for claim in claims}


def test_stockfish_bears_out_a_sample_of_the_verdicts_and_catches_a_false_one(outputs, tmp_path):
    debian_engine("stockfish")
    verdicts = [claims[0] for _, claims in outputs if claims[0]["type"] == "standing"]
    sample = random.Random(1).sample(verdicts, 15)
    won = next(verdict for verdict in sample if verdict["advantage"] == "winning")
    loser = "black" if won["leader"] == "white" else "white"
    with Stockfish(tmp_path / "answers.jsonl") as stockfish:
        assert [verdict["text"] for verdict in sample if judged(stockfish, verdict)] == []
        assert judged(stockfish, won | {"leader": loser}) == VerdictFault.WRONG_SIDE
