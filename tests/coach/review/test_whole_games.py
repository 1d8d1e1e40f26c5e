"""The whole review of six ordinary games, so that each change shows as a diff, and the auditor's word on it.

Five are between the engine's levels. After a change to the search, the weights or the words, write the texts again,
and read their diff against the boards:

    PLYWOOD_TEST_ALL=1 PLYWOOD_REWRITE=1 python -m pytest tests/coach/review/test_whole_games.py
"""

import copy
import json
import os
import random
from pathlib import Path

import chess
import pytest

from benchmarks.auditor.material import replayed
from benchmarks.auditor.reviews import Measure, contradictions, judged
from benchmarks.auditor.stockfish import Stockfish
from benchmarks.auditor.tactics import is_on_the_board
from coach.review.journal import ReviewJournal

from helpers import PLYWOOD, debian_engine, run, slow

pytestmark = slow

GAMES, TEXTS = Path(__file__).with_name("whole_games.pgn"), Path(__file__).with_name("whole_games.txt")


@pytest.fixture(scope="module")
def outputs():
    """The text and the JSON. The journal is left in place, so that the games are reviewed once for both."""
    command = [*PLYWOOD, "analyse", GAMES, "--nodes", 8000, "--concurrency", 1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ReviewJournal, "finish", lambda _: None)
        text = run(command).stdout
    return text, json.loads(run(command, "--json").stdout)


@pytest.fixture(scope="module")
def claimed(outputs):
    """Each move that has a claim, with the board before it."""
    found = []
    for game in outputs[1]["games"]:
        board = chess.Board()
        for move in game["moves"]:
            found += [(board.copy(), move)] if move["claim"] else []
            board.push_uci(move["move"])
    return found


@pytest.fixture(scope="module")
def stockfish(tmp_path_factory):
    debian_engine("stockfish")
    with Stockfish(tmp_path_factory.mktemp("audit") / "answers.jsonl") as judge:
        yield judge


def test_the_texts_are_those_that_were_read(outputs):
    text, data = outputs
    if os.environ.get("PLYWOOD_REWRITE"):
        TEXTS.write_text(text)
    assert len(data["games"]) == 6 and text.splitlines() == TEXTS.read_text().splitlines()


def test_the_board_contradicts_none_of_them(claimed):
    assert {move["comment"]: faults for board, move in claimed if (faults := list(contradictions(board, move)))} == {}
    assert {"gain", "mate", "pressure", "concept"} <= {move["claim"]["type"] for _, move in claimed}


def test_stockfish_bears_out_a_sample_of_the_mistakes(claimed, stockfish):
    mistakes = [(board, move) for board, move in claimed if move["verdict"] in ("mistake", "blunder")]
    results = [judged(stockfish, board, move) for board, move in random.Random(47).sample(mistakes, 16)]
    borne_out = [found[Measure.BORNE_OUT] for found in results if Measure.BORNE_OUT in found]
    assert len(borne_out) >= 5 and all(borne_out)
    assert not any(found[Measure.HIDES_TACTIC] for found in results)


def commented(claimed, words):
    board, move = next((board, move) for board, move in claimed if words in move["comment"])
    return board, copy.deepcopy(move)


@pytest.mark.parametrize(
    ("words", "change", "fault"),
    [
        ("loses the", lambda claim: claim.update(points=claim["points"] + 2), "points"),
        ("loses the", lambda claim: claim["taken"][0].update(square="a5"), "is taken on a5"),
        ("loses the", lambda claim: claim.update(line=[claim["line"][0], "a1h8"]), "illegal"),
        ("loses the", lambda claim: claim["other"].update(line=claim["line"]), "the other line"),
        ("allows mate in two", lambda claim: claim.update(moves=1), "mate in 1"),
        ("which forks", lambda claim: claim["tactic"].update(pattern="skewer"), "no such skewer"),
    ],
)
def test_the_auditor_catches_a_false_claim(claimed, words, change, fault):
    board, move = commented(claimed, words)
    change(move["claim"])
    assert fault in " ".join(contradictions(board, move | {"reason": None}))


def test_the_auditor_catches_words_that_the_claim_does_not_hold(claimed):
    board, move = commented(claimed, "loses the")
    faults = " ".join(contradictions(board, move | {"reason": "hangs the queen on a5"}))
    assert "no queen stands on a5" in faults and "counts 9 points" in faults


@pytest.mark.parametrize(("move", "holds"), [("f5g6", True), ("c3c4", False)])
def test_the_auditor_sees_a_line_that_en_passant_opens(move, holds):
    board = chess.Board("2k4r/1pp4p/r4p1n/p4Pp1/4PBb1/2PK2P1/P4N1P/1R5R w - g6")
    tactic = {"pattern": "discovered_attack", "ply": 0, "attacker": "f4", "targets": ["h6"]}
    assert is_on_the_board(replayed(board, [move]), tactic) == holds


def test_stockfish_catches_a_concept_that_hides_a_hung_piece(claimed, stockfish):
    board, move = commented(claimed, "Blunder: hangs the")
    concept = next(other["claim"] for _, other in claimed if other["claim"]["type"] == "concept")
    assert judged(stockfish, board, move | {"claim": concept})[Measure.HIDES_TACTIC]
