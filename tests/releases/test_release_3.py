"""Files that release 3 wrote. Every later release must open them: add to these, never edit them."""

import contextlib
import json

import numpy as np
import pytest

from chess_core.notation import read_games, read_positions
from eval.evaluator import Evaluator
from eval.terms import TERMS_BY_NAME
from eval.weights.sources import load_weights
from tuning.data.formats.sources import read_labelled, read_unlabelled
from tuning.match.engines.limits import Limits

from helpers import LAB, PLYWOOD, long, refusal, run, slow
from interface import check_api
from matches import results
from releases import FORMATS, check_tuned_from, restore, resume

VERSION_1, VERSION_3 = FORMATS / "1", FORMATS / "3"
ITS_DEFAULT = "release3"
GAMES = ["--nodes", 300, "--openings", VERSION_1 / "openings.epd"]
KNOBS = ["--param", "material_knight_mg", "razoring_margin", *GAMES]


@pytest.fixture
def stored(tmp_path):
    return lambda name: restore(VERSION_3 / name, tmp_path / name)


def test_its_api():
    check_api(VERSION_3)


def test_its_weights_score_as_they_did():
    evaluate, records = Evaluator(load_weights(ITS_DEFAULT)), list(read_positions(VERSION_3 / "scores.epd"))
    assert [evaluate(record.board) for record in records] == [record.operations["ce"] for record in records]
    sizes = json.loads((VERSION_3 / "large_terms.json").read_bytes())
    assert {name: TERMS_BY_NAME[name].size for name in sizes} == sizes


def test_a_style_is_explained_as_it_was():
    fen = "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9"
    said = run(PLYWOOD, "explain", fen, "--move", "Na5", "--option", f"EvalFile={VERSION_3 / 'style.toml'}", "--json")
    now, released = json.loads(said.stdout), json.loads((VERSION_3 / "explain.json").read_bytes())
    for name in ("fen", "total", "worth", "move", "before", "after"):
        assert now[name] == released[name]
    assert now["terms"][0].keys() == released["terms"][0].keys() and "remainder" in now


def test_positions_and_labels(stored):
    resume(out := stored("positions"), "*.npz", "positions", "--count", 150)
    assert len(read_unlabelled(out)) == 150
    label = ["label", VERSION_3 / "positions", "--engine", "plywood"]
    out = stored("label")
    assert "teacher's build" in refusal(LAB, *label, "--out", out)
    resume(out, "*.npz", *label, "--allow-changed")
    assert len(read_labelled(out)) == 150


@pytest.mark.parametrize(
    "command", [["selfplay", "--games", 1, "--nodes", 30], ["extract", VERSION_3 / "match/games.pgn"]]
)
def test_positions_from_games(command, stored):
    said = resume(out := stored(command[0]), "*.epd", *command)
    assert said.startswith(f"{len(read_unlabelled(out)):,} positions")


def test_a_match_gives_the_same_figures(stored):
    theirs, out = results(VERSION_3 / "match"), stored("match")
    command = ["match", "plywood", "plywood", "--draw", "1,8,999", *GAMES, "--games", 2, "--pgn-out", out / "own.pgn"]
    resume(out, "*.pgn", *command)
    assert (out / "own.pgn").read_bytes() == (VERSION_3 / "match/own.pgn").read_bytes()
    for now, released in zip(results(out)["engines"], theirs["engines"], strict=True):
        assert now.items() >= released.items()


def test_the_command_that_a_match_kept(tmp_path):
    restore(VERSION_1, tmp_path / "1")
    out = restore(VERSION_3 / "match", tmp_path / "3" / "match")
    with contextlib.chdir(out.parent):
        resume(out, "games.jsonl", "match")
    assert results(out)["finished"]


def test_an_unfinished_swiss(stored):
    engines = [f"cmd=plywood name={name}" for name in "abcd"]
    command = ["match", *engines, "--swiss", 2, "--games", 2, "--draw", "1,8,999", *GAMES, "--allow-changed"]
    resume(out := stored("unfinished/swiss"), "games.jsonl", *command)
    assert [engine["games"] for engine in results(out)["engines"]] == [4] * 4 and len(results(out)["pairings"]) == 4


@pytest.mark.usefixtures("undrawn")
def test_a_fit(stored):
    theirs = load_weights((out := stored("texel")) / "weights.toml")
    (out / "weights.toml").unlink()
    run(LAB, "texel", VERSION_1 / "positions.epd", "--freeze", "absolute_pairs,wing_pairs", "--epochs", 8, "--out", out)
    assert load_weights(out / "weights.toml") == theirs


@slow
@pytest.mark.usefixtures("undrawn")
def test_spsa(stored):
    theirs = load_weights((out := stored("spsa")) / "weights.toml")
    resume(out, "*.jsonl", "spsa", *KNOBS, "--rate", 1, "--start", "classic", "--iterations", 2)
    assert load_weights(out / "weights.toml") == theirs
    said = resume(out := stored("unfinished/spsa"), "*.jsonl", "spsa", *KNOBS, "--rate", 1, "--iterations", 4)
    check_tuned_from(load_weights(ITS_DEFAULT), out / "weights.toml", said, 2)


@long
def test_its_unfinished_bayes(stored):
    resume(out := stored("unfinished/bayes"), "out.pgn", "bayes", *KNOBS, "--iterations", 3, "--rounds", 1)
    with np.load(VERSION_3 / "unfinished/bayes/data.npz") as before, np.load(out / "data.npz") as after:
        assert after["arr_0"][:-1].tolist() == before["arr_0"].tolist()


@slow
@pytest.mark.usefixtures("undrawn")
def test_unfinished_improve(stored, monkeypatch):
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 10)
    monkeypatch.setattr("tuning.improve.plywood.MATCH_LIMITS", Limits(nodes=100))
    resume(out := stored("unfinished/improve"), "data/*.npz", "improve", "--minutes", 0.001, "--teacher", "plywood")
    assert results(out / "match")["finished"]


def test_an_unfinished_review(stored):
    out = stored("unfinished/analyse")
    progress = out / "out.pgn.progress"
    progress.write_text(progress.read_text().replace("hangs the queen", "drops the queen"))
    said = run(PLYWOOD, "analyse", out / "games.pgn", "--nodes", 3000, "--out", out / "out.pgn").stdout
    assert "Blunder: drops the queen on h5" in said
    assert all(game.next().eval() for game in read_games(out / "out.pgn"))
