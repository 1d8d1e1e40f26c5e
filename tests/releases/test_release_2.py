"""Files that release 2 wrote. Every later release must open them: add to these, never edit them."""

import json

import numpy as np
import pytest

import uci_engine
from chess_core.notation import read_games, read_positions
from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from tuning.data.formats.sources import read_labelled, read_unlabelled
from tuning.match.engines.limits import Limits
from tuning.texel.checkpoint import CHECKPOINT_FILE

from helpers import LAB, PLYWOOD, ROOT, long, refusal, run, slow
from matches import results
from releases import check_tuned_from, restore, resume

VERSION_2 = ROOT / "tests" / "formats" / "2"
VERSION_1 = VERSION_2.with_name("1")
ITS_DEFAULT = "release2"
GAMES = ["--nodes", 300, "--openings", VERSION_1 / "openings.epd"]
MATCH = ["match", "plywood", "plywood", "--draw", "1,8,999", *GAMES]
KNOBS = ["--param", "material_knight_mg", "razoring_margin", *GAMES]
TEXEL = ["texel", VERSION_1 / "positions.epd", "--freeze", "absolute_pairs,wing_pairs", "--epochs", 8]


@pytest.fixture
def stored(tmp_path):
    return lambda name: restore(VERSION_2 / name, tmp_path / name)


def test_its_exports():
    assert all(hasattr(uci_engine, name) for name in (VERSION_2 / "exports.txt").read_text().split())


def test_its_weights_score_as_they_did():
    evaluate, entries = Evaluator(load_weights(ITS_DEFAULT)), list(read_positions(VERSION_2 / "scores.epd"))
    assert [evaluate(entry.board) for entry in entries] == [entry.operations["ce"] for entry in entries]


@pytest.mark.parametrize(("name", "count"), [("positions", 150), ("unfinished/positions", 20_040)])
def test_positions(name, count, stored):
    resume(out := stored(name), "*.npz", "positions", "--count", count)
    assert len(read_unlabelled(out)) == count


@pytest.mark.parametrize(
    ("name", "more", "count"),
    [("label", [], 150), ("unfinished/label", [VERSION_1 / "openings.epd", "--depth", 1], 154)],
)
def test_labels(name, more, count, stored):
    resume(out := stored(name), "*.npz", "label", VERSION_2 / "positions", *more, "--engine", "plywood")
    assert len(read_labelled(out)) == count


@pytest.mark.parametrize(
    ("name", "command", "batches"),
    [
        ("selfplay", ["selfplay", "--games", 1, "--nodes", 30], 1),
        ("unfinished/selfplay", ["selfplay", "--games", 21, "--nodes", 30], 2),
        ("extract", ["extract", VERSION_2 / "match/games.pgn"], 1),
        ("unfinished/extract", ["extract", VERSION_2 / "games.pgn"], 2),
    ],
)
def test_positions_from_games(name, command, batches, stored):
    said = resume(out := stored(name), "*.epd", *command)
    assert len(list(out.glob("*.epd"))) == batches and said.startswith(f"{len(read_labelled(out)):,} positions")


def test_a_match_keeps_the_names_of_its_games(stored):
    assert resume(stored("match"), "games.*", *MATCH, "--games", 2).startswith(
        "Plywood 1.0.0 against Plywood 1.0.0 (2)"
    )
    out = stored("unfinished/match")
    assert "--allow-changed" in refusal(LAB, *MATCH, "--games", 8, "--out", out)
    resume(out, "games.*", *MATCH, "--games", 8, "--allow-changed")
    assert [engine["games"] for engine in results(out)["engines"]] == [8, 8] and results(out)["mixed_builds"]


@pytest.mark.usefixtures("undrawn")
def test_fits(stored):
    def losses(folder):
        with np.load(folder / CHECKPOINT_FILE) as checkpoint:
            return checkpoint["training_losses"].tolist()

    finished, unfinished = stored("texel"), stored("unfinished/texel")
    theirs = load_weights(finished / "weights.toml")
    (finished / "weights.toml").unlink()
    begun = losses(unfinished)
    for out in (finished, unfinished):
        run(LAB, *TEXEL, "--out", out)
    assert load_weights(finished / "weights.toml") == theirs
    assert 1 < len(begun) < len(losses(unfinished)) and losses(unfinished)[: len(begun)] == begun


@slow
@pytest.mark.usefixtures("undrawn")
def test_spsa(stored):
    theirs = load_weights((out := stored("spsa")) / "weights.toml")
    resume(out, "*.jsonl", "spsa", *KNOBS, "--rate", 1, "--start", "classic", "--iterations", 2)
    assert load_weights(out / "weights.toml") == theirs
    said = resume(out := stored("unfinished/spsa"), "*.jsonl", "spsa", *KNOBS, "--rate", 1, "--iterations", 4)
    check_tuned_from(load_weights(ITS_DEFAULT), out / "weights.toml", said, 2)
    assert (out / "pairs.jsonl").read_text().count("\n") == 4


@long
def test_its_unfinished_bayes(stored):
    resume(out := stored("unfinished/bayes"), "out.pgn", "bayes", *KNOBS, "--iterations", 3, "--rounds", 1)
    with np.load(VERSION_2 / "unfinished/bayes/data.npz") as before, np.load(out / "data.npz") as after:
        assert after["arr_0"][:-1].tolist() == before["arr_0"].tolist()


@slow
@pytest.mark.usefixtures("undrawn")
def test_improve(stored):
    theirs = load_weights((out := stored("improve")) / "weights.toml")
    assert "+10 =4 -6" in resume(out, "match/games.*", "improve", "--minutes", 0.001, "--teacher", "plywood")
    assert load_weights(out / "weights.toml") == theirs


@slow
@pytest.mark.usefixtures("undrawn")
def test_unfinished_improve(stored, monkeypatch):
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 10)
    monkeypatch.setattr("tuning.improve.plywood.MATCH_LIMITS", Limits(nodes=100))  # Its match has not begun.
    out = stored("unfinished/improve")
    resume(out, "data/*.npz", "improve", "--minutes", 0.001, "--teacher", "plywood")
    assert results(out / "match")["finished"]


@slow
def test_an_unfinished_review(stored):
    out = stored("unfinished/analyse")
    record = json.loads((out / "out.pgn.progress").read_text())
    record["findings"][0]["score"] = 1234
    (out / "out.pgn.progress").write_text(json.dumps(record) + "\n")
    run(PLYWOOD, "analyse", out / "games.pgn", "--nodes", 30_000, "--out", out / "out.pgn")
    first, second = read_games(out / "out.pgn")
    assert first.next().eval().white().score() == 1234 and second.next().eval()


def test_what_it_extracted_should_be_made_again(capsys):
    read_labelled(VERSION_2 / "selfplay")
    assert "again" not in capsys.readouterr().err
    read_labelled(VERSION_2 / "extract")
    assert capsys.readouterr().err.count("extract its games again") == 1
