"""`plywood-lab concepts`, and which values are in force after it."""

import random

import chess
import chess.pgn
import pytest

from coach.concepts import store
from eval.weights.sources import load_weights
from uci_engine import Engine

from helpers import LAB, refusal, run, write

BOARD = chess.Board("r3r1k1/pppR1ppp/8/8/8/7P/PPP2PP1/5RK1 b")


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    rng, texts = random.Random(1), []
    for _ in range(160):
        board = chess.Board()
        while board.ply() < 30 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        texts.append(f"{chess.pgn.Game.from_board(board)}\n")
    return write(tmp_path_factory.mktemp("concepts") / "games.pgn", texts)


def concepts(weights):
    with Engine({"EvalFile": str(weights), "Hash": 1}) as engine:
        return engine.evaluate(BOARD).concepts


def test_a_trial_never_replaces_the_values_of_built_in_weights(games, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWOOD_DATA", str(tmp_path))
    before = concepts("default")
    assert "--out FILE" in refusal(LAB, "concepts", games, "--positions", 100)
    assert "middlegames" in run(LAB, "concepts", games, "--positions", 100, "--out", tmp_path / "trial.toml").stdout
    assert "[outpost]" in (tmp_path / "trial.toml").read_text() and concepts("default") == before


def test_values_for_ones_own_weights_come_into_force_only_if_they_do_better(games, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWOOD_DATA", str(tmp_path))
    mine = write(tmp_path / "mine.toml", ["version = 4", 'base = "classic"', "[tempo]", "mg = 30", "eg = 30"])
    fingerprint = store.fingerprint_of(load_weights(mine))
    poor = store.concept_values(load_weights("default"), fit_to=pytest.fail) * 5
    store.users_file(fingerprint).parent.mkdir()
    store.users_file(fingerprint).write_text(store.format_concepts(poor, fingerprint))
    before = concepts(mine)
    assert "Concepts: " in run(LAB, "concepts", games, "--weights", mine, "--positions", 400).stdout
    fitted = concepts(mine)
    assert fitted != before
    assert "values in force stay" in run(LAB, "concepts", games, "--weights", mine, "--positions", 100).stdout
    assert concepts(mine) == fitted
