"""What the concepts are worth."""

import chess
import numpy as np
import pytest

from coach.concepts import store, table
from coach.concepts.valuing import examples_of
from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from plywood_base.text import numbered_lines
from uci_engine import Engine

OUTPOST = chess.Board("r2q1rk1/pp2bppp/3p4/3Np3/4P3/8/PPP2PPP/R2Q1RK1 w")


def test_the_shipped_values_are_found_and_account_for_the_shipped_scores():
    weights = load_weights("default")
    values = store.concept_values(weights, fit_to=pytest.fail)
    boards = [chess.Board(line) for _, line in numbered_lines(store.SHIPPED_POSITIONS)][::20]
    examples = examples_of(Evaluator(weights), boards)
    examples = examples.rows(examples.is_close)
    explained = examples.explained(values)
    slope = explained @ examples.scores / (explained @ explained)
    assert slope == pytest.approx(1, abs=0.1) and np.median(np.abs(examples.scores - explained)) < 60


def test_a_stored_trial_does_not_hide_the_shipped_values(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWOOD_DATA", str(tmp_path))
    weights = load_weights("default")
    shipped, fingerprint = store.concept_values(weights, fit_to=pytest.fail), store.fingerprint_of(weights)
    store.users_file(fingerprint).parent.mkdir()
    store.users_file(fingerprint).write_text(store.format_concepts(shipped / 7, fingerprint))
    assert np.array_equal(store.concept_values(weights, fit_to=pytest.fail), shipped)


def test_a_value_has_the_books_sign_for_either_colour(engine):
    for board in (OUTPOST, OUTPOST.mirror()):
        concepts = engine.evaluate(board).concepts
        assert {"outpost", "backward"} <= {seen.key for seen in concepts}
        assert all(seen.value_for(seen.colour) * table.CONCEPTS[seen.key].sign > 0 for seen in concepts)


def test_other_weights_get_values_of_their_own(engine):
    def outpost(engine):
        return sum(seen.value for seen in engine.evaluate(OUTPOST).concepts if seen.key == "outpost")

    with Engine({"EvalFile": "classic"}) as classic:  # It knows no outposts.
        assert outpost(classic) < 10 < 20 < outpost(engine)
