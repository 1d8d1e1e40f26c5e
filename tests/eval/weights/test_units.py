from dataclasses import replace

import chess
import numpy as np
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.weights.file import weight_slots
from eval.weights.sources import load_weights
from tuning.weights.calibration import calibrated
from tuning.weights.ordinary import ordinary_middlegames
from uci_engine import Engine

from helpers import write

# Openings after ten moves or so, none of which the unit was measured on.
MIDDLEGAMES = [
    chess.Board(fen)
    for fen in (
        "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 w - -",
        "r1b2rk1/pp1nqppp/2p1p3/3n4/2BP4/2N1PN2/PP3PPP/2RQK2R w K -",
        "2rq1rk1/pp1bppb1/3p1np1/4n2p/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - -",
        "r2q1rk1/pp2bppp/2n1b3/3p4/3P4/2N1BN2/PP3PPP/R2Q1RK1 w - -",
        "2r2rk1/pp2qppp/2n1p3/3p4/3P4/2PQ1N2/P4PPP/1R2R1K1 w - -",
    )
]


def test_a_weight_of_100_moves_an_ordinary_middlegame_by_about_100(tmp_path):
    style = write(tmp_path / "a.toml", ["version = 5", "base = 'default'", "[tempo]", "mg = 100", "eg = 100"])
    with Engine({"tempo_mg": 0, "tempo_eg": 0}) as engine:
        without = engine.scores(MIDDLEGAMES)
        engine.set_option("tempo_mg", 100)
        engine.set_option("tempo_eg", 100)
        by_option = engine.scores(MIDDLEGAMES)
        engine.set_option("EvalFile", style)
        assert engine.scores(MIDDLEGAMES).tolist() == by_option.tolist()
        features = engine.features(MIDDLEGAMES)
    gains = by_option - without
    assert np.mean(gains) == pytest.approx(100, abs=10) and gains == pytest.approx(100, abs=30)
    assert 100 * features.factors.sum(axis=1) == pytest.approx(gains, abs=1.5)
    assert features.weights[terms.TEMPO[0]] == pytest.approx([100, 100], abs=0.3)


def test_an_older_file_on_the_default_scores_as_release_4_scored_it(tmp_path):
    lines = ["version = 4", "base = 'default'", "[themes]", "mobility = 1.3", "[tempo]", "mg = 100"]
    evaluator = Evaluator(load_weights(write(tmp_path / "a.toml", lines)))
    assert evaluator.scores([chess.Board(), *MIDDLEGAMES]).tolist() == [58, 57, 93, 135, 29, -36]


def test_sending_back_the_values_that_were_shown_changes_nothing():
    weights = load_weights("default")
    for name in weight_slots():
        weights.set_single(name, weights.single(name))
    assert weights == load_weights("default")


def test_a_fit_whose_scale_has_drifted_gets_a_new_unit():
    start = load_weights("default")
    assert calibrated(start, start).middlegame_scale == start.middlegame_scale
    drifted = replace(start, values=start.values.copy())
    drifted.of(terms.SCALE_BY_PAWNS)[:, terms.MIDDLEGAME] += 70
    fitted = calibrated(drifted, start)
    assert fitted == drifted and fitted.middlegame_scale == start.middlegame_scale + 70
    before = Evaluator(fitted)
    fitted.set_single("tempo_mg", fitted.single("tempo_mg") + 100)
    fitted.set_single("tempo_eg", fitted.single("tempo_eg") + 100)
    after = Evaluator(fitted)
    assert np.mean([after(board) - before(board) for board in ordinary_middlegames()]) == pytest.approx(100, abs=10)
