"""Files that release 1 wrote. Every later release must open them: add to these, never edit them."""

import json
import re
import shutil

import numpy as np
import pytest

from eval.weights.file import weight_slots
from eval.weights.sources import load_weights
from tuning.data.formats.sources import read_labelled
from uci_engine import Engine

from helpers import LAB, ROOT, long, run, slow
from releases import check_tuned_from

VERSION_1 = ROOT / "tests" / "formats" / "1"
OPENINGS = ["--openings", VERSION_1 / "openings.epd"]
KNOBS = ["--param", "material_knight_mg", "razoring_margin", "siege_signs", "--nodes", 300, *OPENINGS]


def unfinished(command, tmp_path):
    """A folder that release 1 began from its `default`, and was killed in."""
    return shutil.copytree(VERSION_1 / "unfinished" / command, tmp_path / "out")


def lines_after_resuming(command, out, name):
    before, after = (VERSION_1 / "unfinished" / command / name).read_bytes(), (out / name).read_bytes()
    assert after.startswith(before)
    return after.count(b"\n")


def test_positions():
    assert len(read_labelled(VERSION_1 / "selfplay")) == 87


def test_a_match_folder(tmp_path):
    out = shutil.copytree(VERSION_1 / "match", tmp_path / "out")
    games = ["--depth", 1, "--games", 2, "--draw", "1,2,999", "--openings", VERSION_1 / "openings.epd"]
    run(LAB, "match", "cmd=plywood name=a", "cmd=plywood name=b", *games, "--out", out)
    assert (out / "games.jsonl").read_bytes() == (VERSION_1 / "match/games.jsonl").read_bytes()
    assert json.loads((out / "results.json").read_bytes())["games"] == 2


def test_an_spsa_folder_and_its_weights(tmp_path):
    out = shutil.copytree(VERSION_1 / "spsa", tmp_path / "out")
    Engine({"EvalFile": out / "weights.toml"}).close()
    before = load_weights(out / "weights.toml")
    assert before.values[weight_slots()["material_rook_eg"]] == 500
    knobs = ["--param", "material_queen_mg=300:0:1000", "--start", "classic", "--openings", VERSION_1 / "openings.epd"]
    run(LAB, "spsa", *knobs, "--iterations", 2, "--depth", 1, "--rate", 1, "--out", out)
    assert (out / "pairs.jsonl").read_bytes() == (VERSION_1 / "spsa/pairs.jsonl").read_bytes()
    assert load_weights(out / "weights.toml") == before


def test_a_texel_folder(tmp_path):
    """The checkpoint holds weights in the order of term_shapes.json."""
    out = shutil.copytree(VERSION_1 / "texel", tmp_path / "out")
    (out / "weights.toml").unlink()
    run(LAB, "texel", VERSION_1 / "positions.epd", "--epochs", 2, "--out", out)
    assert load_weights(out / "weights.toml") == load_weights(VERSION_1 / "texel/weights.toml")


@long
def test_a_bayes_folder(tmp_path):
    """Without model.pkl, which the tool rebuilds from the results."""
    out = shutil.copytree(VERSION_1 / "bayes", tmp_path / "out")
    knobs = ["--param", "time_moves=20:10:40", "--start", "classic", "--openings", VERSION_1 / "openings.epd"]
    run(LAB, "bayes", *knobs, "--iterations", 3, "--rounds", 1, "--depth", 1, "--out", out)
    with np.load(VERSION_1 / "bayes/data.npz") as before, np.load(out / "data.npz") as after:
        assert after["arr_0"][:-1].tolist() == before["arr_0"].tolist()


def test_unfinished_selfplay(tmp_path):
    out = unfinished("selfplay", tmp_path)
    run(LAB, "selfplay", "--games", 22, "--nodes", 30, "--out", out)
    assert lines_after_resuming("selfplay", out, "positions-000000.epd") == 1310
    assert len(read_labelled(out)) > 1309


@pytest.mark.usefixtures("undrawn")
def test_an_unfinished_fit(tmp_path, monkeypatch):
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 5)
    out = unfinished("texel", tmp_path)
    run(LAB, "texel", VERSION_1 / "positions.epd", "--start", "default", "--out", out)
    with np.load(VERSION_1 / "unfinished/texel/checkpoint.npz") as before, np.load(out / "checkpoint.npz") as after:
        old, new = before["validation_losses"], after["validation_losses"]
    assert len(new) > len(old) and (new[: len(old)] == old).all()
    assert new[len(old)] < 1.5 * old[-1]  # Weights out of their order would be far worse.


@slow
@pytest.mark.usefixtures("undrawn")
def test_unfinished_spsa(tmp_path):
    out = unfinished("spsa", tmp_path)
    said = run(LAB, "spsa", *KNOBS, "--iterations", 4, "--rate", 1, "--out", out).stdout
    assert lines_after_resuming("spsa", out, "pairs.jsonl") == 4
    check_tuned_from(load_weights("release1"), out / "weights.toml", said, 3)


@long
def test_its_unfinished_bayes(tmp_path):
    out = unfinished("bayes", tmp_path)
    said = run(LAB, "bayes", *KNOBS, "--iterations", 3, "--rounds", 1, "--out", out).stdout
    with np.load(out / "data.npz") as after:
        assert len(after["arr_0"]) == 3 and after["arr_0"][0].tolist() == [292, 82, 12]
    check_tuned_from(load_weights("release1"), out / "weights.toml", said, 3)


def test_an_unfinished_match(tmp_path):
    out = unfinished("match", tmp_path)
    engines = ["cmd=plywood name=a option.EvalFile=default", "cmd=plywood name=b option.siege_signs=30 arg=--tune"]
    run(LAB, "match", *engines, "--nodes", 300, "--games", 4, *OPENINGS, "--out", out)
    assert lines_after_resuming("match", out, "games.jsonl") == 4


@slow
@pytest.mark.usefixtures("undrawn")
def test_an_improve_folder(tmp_path):
    out = shutil.copytree(VERSION_1 / "improve", tmp_path / "out")
    settings = out / "match/run.json"  # It names the weights by their full paths.
    paths = {name: json.dumps(str(out / name)) for name in ("weights.toml", "start.toml")}
    settings.write_text(re.sub(r'"FOLDER/(.*)"', lambda found: paths[found[1]], settings.read_text()))
    run(LAB, "improve", "--minutes", 0.001, "--start", "default", "--out", out)
    assert (out / "match/games.jsonl").read_bytes() == (VERSION_1 / "improve/match/games.jsonl").read_bytes()
    assert load_weights(out / "weights.toml") == load_weights(VERSION_1 / "improve/weights.toml")
    assert (
        load_weights(out / "start.toml") == load_weights("release1") == load_weights(VERSION_1 / "improve/start.toml")
    )
