import chess
import numpy as np
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from eval.weights.vector import to_vector
from plywood_base.errors import InputError
from plywood_base.logistic import sigmoid
from tuning.data.formats.text import samples_of
from tuning.texel import dataset, fit
from tuning.texel.adam import ADAM_BUILD, adam_step
from tuning.texel.constraints import centre, frozen_mask, with_presets
from tuning.texel.objective import THEMES_PART, SampleObjective
from tuning.texel.recipe import Recipe
from tuning.texel.run import run_texel
from tuning.texel.targets import fit_label_scale
from tuning.wdl import fit_model

from helpers import ROOT, long, random_weights, slow, write


@pytest.fixture(scope="module")
def samples(boards):
    return samples_of(boards)


@pytest.fixture
def objective():
    return SampleObjective()


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("tuning.texel.run.write_report", lambda *_: None)


def frozen(start="classic", **choices):
    return frozen_mask(load_weights(start), Recipe(**choices))


def test_the_dot_product_is_the_engines_score(boards, samples, objective):
    weights = random_weights(2)
    evaluate = Evaluator(weights)
    scores = [evaluate(board) * (1 if board.turn else -1) for board in boards]
    assert objective.scores(samples, to_vector(weights)) == pytest.approx(scores, abs=0.501)


def test_the_gradient_matches_finite_differences(samples, objective):
    samples, weights, rng = samples[::4].copy(), to_vector(random_weights(3, 30, 3)), np.random.default_rng(4)
    for term in terms.SCALE_TERMS:  # Clear of the scale's bounds, where the slope is not the true one.
        weights.reshape(-1, 2)[term.span] /= 4
    objective.steepness, samples["result"] = np.array([1 / 200]), 0.8
    loss, gradient = objective.gradient(samples, weights)
    assert loss == pytest.approx(objective.squared_error(samples, weights))
    for span in (THEMES_PART, *(term.slots for term in terms.PAIR_TERMS)):
        for index in span.start + rng.choice(np.flatnonzero(gradient[span]), 8):
            step = np.eye(1, len(weights), index, np.float32)[0] / 8
            slope = 4 * (
                objective.squared_error(samples, weights + step) - objective.squared_error(samples, weights - step)
            )
            assert gradient[index] == pytest.approx(slope, rel=2e-3, abs=1e-7)


def test_centring_changes_no_score(boards, samples, objective):
    weights = to_vector(random_weights(5))
    for term in terms.SCALE_TERMS:
        weights.reshape(-1, 2)[term.span] = 0
    centred, occurrences = weights.copy(), objective.occurrences(samples)
    centre(centred[THEMES_PART], np.ones(THEMES_PART.stop), frozen())
    contested = samples[[min(map(chess.popcount, board.occupied_co)) > 1 for board in boards]]
    assert objective.scores(contested, centred) == pytest.approx(objective.scores(contested, weights), abs=0.01)
    centre(centred[THEMES_PART], occurrences, frozen())
    seen, values = (array.reshape(-1, 2)[terms.KNIGHT_MOBILITY.span] for array in (occurrences, centred))
    assert np.average(values, axis=0, weights=seen) == pytest.approx([0, 0], abs=1e-3)


@long
@pytest.mark.usefixtures("no_report")
def test_planted_weights_are_recovered_and_frozen_ones_stay(boards, samples, objective, tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "FEWEST_STEPS", 1200)  # Bishops and their pair are slow to come apart.
    boards, samples = boards[::4], samples[::4].copy()
    start = load_weights("classic")
    planted = with_presets(to_vector(start)).reshape(-1, 2)
    planted[terms.MATERIAL.span] = [(80, 120), (330, 280), (350, 320), (450, 550), (950, 940)]
    planted[terms.BISHOP_PAIR.span], planted[terms.TEMPO.span] = (25, 60), (20, 5)
    labels = sigmoid(objective.scores(samples, planted.ravel()) / 400)
    lines = (f"{board.shredder_fen()} [{label:.6f}]" for board, label in zip(boards, labels, strict=True))
    data, free = write(tmp_path / "data", lines), (terms.MATERIAL, terms.BISHOP_PAIR, terms.TEMPO)
    recipe = Recipe(only=[term.name for term in free], regularisation=0, scale=400)
    fitted = run_texel([data], start, recipe, tmp_path / "a").after
    for term in (*free, terms.KNIGHT_MOBILITY):
        assert np.reshape(fitted.values, (-1, 2))[term.span] == pytest.approx(planted[term.span], abs=4)
    assert load_weights(tmp_path / "a" / "weights.toml") == fitted and not fitted.has_pairs

    kept = run_texel([data], start, Recipe(["material"], epochs=5), tmp_path / "b").after
    assert kept.table(terms.MATERIAL, 0) == kept.table(terms.MATERIAL, 1) == [100, 300, 300, 500, 900]
    assert any(kept.table(terms.BISHOP_PAIR, 1))
    assert kept.table(terms.LONE_KING_EDGE, 1) == [terms.LONE_KING_EDGE.preset]


def test_only_is_the_opposite_of_freeze():
    for name in ("tempo", "king_safety", "pawn structure", "pairs", "wing_pairs", "idle"):
        moved, kept = ~frozen(only=[name]), ~frozen(freeze=[name])
        assert moved.any() and not (moved & kept).any() and ((moved | kept) == ~frozen()).all()
    by_theme = sum(~frozen(only=[theme])[THEMES_PART.stop :] for theme in terms.Theme)
    assert (by_theme == 1).all()
    with pytest.raises(InputError, match="--only: no term or theme is called 'temp'"):
        frozen(only=["temp"])


def test_idle_terms_are_fitted_only_if_the_start_uses_them_or_they_are_named():
    slots = terms.THREAT.slots
    assert frozen("default")[slots].all() and frozen("default", only=["threats"])[slots].all()
    assert not any(frozen("default", only=[name])[slots].any() for name in ("threat", "idle"))
    assert not frozen("release3")[slots].any()


@pytest.mark.usefixtures("no_report")
def test_what_is_dropped_is_zero_and_the_rest_makes_up_for_it(boards, samples, objective, tmp_path):
    start = load_weights("classic")
    labels = sigmoid(objective.scores(samples, with_presets(to_vector(start))) / 400)
    lines = (f"{board.shredder_fen()} [{label:.6f}]" for board, label in zip(boards, labels, strict=True))
    recipe = Recipe(drop=["idle"], only=["piece_square", "centre_pawns"], scale=400, epochs=20)
    fitted = run_texel([write(tmp_path / "data", lines)], start, recipe, tmp_path / "fit").after
    assert start.has_idle_terms and not fitted.has_idle_terms
    pawns = fitted.table(terms.PIECE_SQUARE, terms.MIDDLEGAME)
    assert min(pawns[chess.D4], pawns[chess.E4]) > max(pawns[chess.C4], pawns[chess.F4]) + 5


def test_a_step_leaves_unseen_weights_alone_and_makes_up_their_pull():
    ADAM_BUILD.load()
    anchor, momentum, variance = np.zeros((3, 3), np.float32)
    pulls, rates, weights = np.ones((3, 3), np.float32)
    gradient, last_steps = np.array([0, -2, -2], np.float32), np.array([0, 0, 3], np.int32)
    adam_step(gradient, 1, 4, 1.0, anchor, pulls, rates, momentum, variance, weights, last_steps)
    assert np.sign(weights - 1).tolist() == [0, -1, 1] and last_steps.tolist() == [0, 4, 4]


@pytest.mark.parametrize("factor", [0.2, 0.5, 3])
def test_a_teachers_units_do_not_matter(factor, samples, objective):
    ours, samples = objective.scores(samples, to_vector(load_weights("classic"))), samples.copy()
    samples["score"] = ours * factor
    scales = fit_label_scale(samples, ours, 0.6, None)
    assert scales.targets(samples) == pytest.approx(sigmoid(ours / scales.ours), abs=0.01)


@slow
@pytest.mark.usefixtures("undrawn")
def test_shards_hold_each_position_once_and_an_interrupted_fit_ends_alike(
    boards, samples, objective, tmp_path, monkeypatch
):
    monkeypatch.setattr(dataset, "SHARD_SIZE", 2000)
    scores = objective.scores(samples, to_vector(load_weights("release1")))
    lines = [f"{board.shredder_fen()},{score:.0f}" for board, score in zip(boards, scores, strict=True)]
    arguments = ([write(tmp_path / "data", ["fen,score", *lines])], load_weights("classic"), Recipe(epochs=6))
    step, sizes = fit.Fit._step, []

    def step_or_stop(self, batch, pace):
        sizes.append(len(batch))
        if len(sizes) == 11:
            raise KeyboardInterrupt
        assert len(self._training) + len(self._validation) == len(boards)
        return step(self, batch, pace)

    whole = run_texel(*arguments, tmp_path / "whole")
    monkeypatch.setattr("tuning.texel.fit.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fit.Fit, "_step", step_or_stop)
    with pytest.raises(KeyboardInterrupt):
        run_texel(*arguments, tmp_path / "cut")
    assert run_texel(*arguments, tmp_path / "cut").after == whole.after
    assert whole.after.has_pairs and max(sizes) <= 2000 and len(sizes) == 11 + 4 * 4
    assert '"pairs":"' in (tmp_path / "cut" / "report.html").read_text(encoding="utf-8")


@slow
@pytest.mark.usefixtures("no_report")
def test_on_small_data_the_pair_terms_do_no_harm(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "FEWEST_STEPS", 150)
    games, start = [ROOT / "tests/formats/1/improve/data"], load_weights("classic")
    with_pairs, without = (
        min(run_texel(games, start, Recipe(freeze, held_out=0.3), tmp_path / name).progress.validation_losses)
        for name, freeze in (("with", []), ("without", ["pairs"]))
    )
    assert with_pairs < 1.02 * without


def test_the_wdl_fit_recovers_a_planted_model():
    rng = np.random.default_rng(6)
    scores, material, luck = rng.normal(0, 250, 40_000), rng.random(40_000), rng.random(40_000)
    edge, spread = 200 - 80 * material, 60 + 50 * material
    results = np.where(
        luck < sigmoid((scores - edge) / spread), 1, np.where(1 - luck < sigmoid((-scores - edge) / spread), 0, 0.5)
    )
    assert fit_model(scores, material, results) == pytest.approx((200, 120, 60, 110), abs=8)


@pytest.mark.parametrize(("bonus", "taken"), [(15, 0), (100, 100)])
def test_what_a_search_gives_the_side_to_move_is_not_learnt(bonus, taken, samples, objective):
    ours, samples = objective.scores(samples, to_vector(load_weights("classic"))), samples.copy()
    samples["score"] = ours + bonus * (1 - 2 * samples["side"])
    assert fit_label_scale(samples, ours, 0.6, None).turn_bonus == pytest.approx(taken, abs=5)
