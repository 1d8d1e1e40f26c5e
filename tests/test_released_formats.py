"""Files that release 1.0 wrote. Every later release must open them: add to these, never edit them."""

import json
import shutil
from pathlib import Path

import numpy as np

from eval.weight_file import load_weights, parse_weights, weight_slots
from tuning.data.labels import read_labelled
from uci_engine import Engine

from helpers import LAB, needs_bayes, run

VERSION_1 = Path(__file__).parent / "formats" / "1"


def test_every_released_term_still_loads():
    shapes = json.loads((VERSION_1 / "term_shapes.json").read_bytes())
    tables = {name: np.ones(shape, int).tolist() for name, shape in shapes.items()}
    text = "version = 1\n" + "".join(f"[{name}]\nmg = {ones}\neg = {ones}\n" for name, ones in tables.items())
    assert sum(parse_weights(text).values) == 2 * sum(np.size(ones) for ones in tables.values())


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
    """The checkpoint holds weights in the order of term_shapes.json, so a release that adds terms must migrate it."""
    out = shutil.copytree(VERSION_1 / "texel", tmp_path / "out")
    (out / "weights.toml").unlink()
    run(LAB, "texel", VERSION_1 / "positions.epd", "--epochs", 2, "--out", out)
    assert load_weights(out / "weights.toml") == load_weights(VERSION_1 / "texel/weights.toml")


@needs_bayes
def test_a_bayes_folder(tmp_path):
    """Without model.pkl, which the tool rebuilds from the results."""
    out = shutil.copytree(VERSION_1 / "bayes", tmp_path / "out")
    knobs = ["--param", "time_moves=20:10:40", "--start", "classic", "--openings", VERSION_1 / "openings.epd"]
    run(LAB, "bayes", *knobs, "--iterations", 3, "--rounds", 1, "--depth", 1, "--out", out)
    with np.load(VERSION_1 / "bayes/data.npz") as before, np.load(out / "data.npz") as after:
        assert after["arr_0"][:-1].tolist() == before["arr_0"].tolist()
