import re

import numpy as np
import pytest

from eval.weights.sources import load_weights
from plywood_base.jit.records import dtype_of
from plywood_base.logistic import sigmoid
from tuning.bets import sampling
from tuning.bets.fit import fit_bet
from tuning.bets.report import missed_by
from tuning.match.game.openings import load_openings
from uci_engine.search.bets import tables
from uci_engine.search.bets.file import load_bets, shipped_bets
from uci_engine.search.bets.samples import Sample

from helpers import LAB, refusal, run, slow


def test_the_fit_recovers_known_odds_from_thinned_samples():
    rng, samples = np.random.default_rng(1), np.zeros(300_000, dtype_of(Sample))
    truth = np.zeros(tables.CELL_COUNT)
    truth[tables.CORRECTION.span] = np.linspace(-4, -1, tables.CORRECTION.size)
    truth[tables.PARENT.span] = rng.normal(0, 0.7, tables.PARENT.size)
    for column, table in enumerate((tables.CORRECTION, tables.PARENT)):
        samples["cells"][:, column] = rng.integers(table.span.start, table.span.stop, len(samples))
    samples["surprise"] = rng.random(len(samples)) < sigmoid(truth[samples["cells"]].sum(axis=1))
    samples = sampling.thinned(samples, rng)
    fitted = fit_bet(samples, [tables.CORRECTION, tables.PARENT])
    assert np.abs((fitted - truth)[samples["cells"]].sum(axis=1)).mean() < 0.07


def test_a_rule_misses_the_surprises_among_the_longest_odds():
    samples = np.zeros(4, dtype_of(Sample))
    samples["cells"][:, 0], samples["nodes"], samples["surprise"] = [4, 3, 2, 1], 1, [True, False, True, False]
    logits, kept = np.arange(5.0), sampling.THINNING
    assert [missed_by(logits, samples, nodes) for nodes in (kept, kept + 1, 2 * kept + 2)] == [0, 0.5, 1]


@pytest.mark.parametrize("name", ["default", "classic"])
def test_the_shipped_odds_foresee_what_fresh_trials_find(name, monkeypatch, tmp_path):
    """This fails when the search or the weights have changed so much that the bets need a new fit."""
    monkeypatch.setattr(sampling, "LONGEST_GAME", 50)
    monkeypatch.setattr(sampling, "TRIAL_NODES", 60_000)
    weights = load_weights(name)
    bets = shipped_bets(weights.has_pairs)
    _, content = sampling.sample_games(sampling.SampleTask("", list(load_openings(None, 9)[:2]), weights, bets, (9, 0)))
    (tmp_path / "samples").write_bytes(content)
    found = sampling.read_samples(tmp_path / "samples")
    for bet in range(tables.BETS):
        samples = found[found["bet"] == bet]
        chances = sigmoid(bets.weights[bet][samples["cells"]].sum(axis=1) / tables.LOGIT)
        counts, surprises = sampling.counts_of(samples), sampling.is_surprise(samples)
        assert surprises.sum() == pytest.approx(counts @ chances, rel=0.35)
        assert chances[surprises].mean() > 1.8 * chances[~surprises].mean()


@slow
def test_a_run_resumes_and_its_tables_beat_margins(tmp_path):
    command = ["bets", "--games", 8, "--out", tmp_path]
    said = run(LAB, *command).stdout
    fitted = (tmp_path / "bets.json").read_bytes()
    assert load_bets(tmp_path).weights.any()
    by_tables, by_margins = map(
        float, re.search(r"Reverse futility.*\n.*\n.*\n +2 .* ([\d.]+)% +([\d.]+)%", said).groups()
    )
    assert by_tables < by_margins

    kept = (tmp_path / "samples-0000.npz").stat().st_mtime_ns
    (tmp_path / "samples-0001.npz").unlink()
    assert run(LAB, *command).stdout == said and (tmp_path / "bets.json").read_bytes() == fitted
    assert (tmp_path / "samples-0000.npz").stat().st_mtime_ns == kept
    assert "holds a different run" in refusal(LAB, *command, "--weights", "classic")
