"""`plywood-lab bayes`, with the real chess-tuning-tools."""

import json
import os
import re

import numpy as np

from eval.weights.sources import load_weights

from helpers import LAB, long, refusal, run, slow, write
from matches import mock

pytestmark = slow


def openings_played(folder):
    """One for each game."""
    return re.findall(r'\[FEN "(.*)"\]', (folder / "out.pgn").read_text())


@long
def test_it_models_a_value_that_matters_and_resumes(tmp_path):
    knob = "material_queen_mg=0:-2000:2000"
    command = [*LAB, "bayes", "--param", knob, "--rounds", "3", "--nodes", "300", "--out", tmp_path]
    for iterations in (3, 4):
        run(command, "--iterations", iterations)
        assert len(openings_played(tmp_path)) == 2 * 3 * iterations
    optimum = json.loads((tmp_path / "optimum.json").read_text())
    saved = load_weights(tmp_path / "weights.toml").single("material_queen_mg")
    assert optimum["from_model"] and optimum["optimum"] == {"material_queen_mg": saved}
    assert list((tmp_path / "plots").rglob("*.png"))


@long
def test_tied_scores_of_another_engine_keep_the_start_and_the_seed_repeats_the_run(tmp_path, monkeypatch):
    write(tmp_path / "cutechess-cli", ["#!/bin/sh", "exit 1"]).chmod(0o755)  # It must not be used.
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    command = [*LAB, "bayes", "--engine", mock(), "--param", "Table max size", "--rounds", "1", "--depth", "1", "--out"]
    whole, short = tmp_path / "whole", tmp_path / "short"
    said = run(command, whole, "--iterations", 3).stdout
    assert "Every point scored the same" in said and "Options: 'option.Table max size=8'" in said
    with np.load(whole / "data.npz") as data:
        assert len(np.unique(data["arr_0"])) == 3
    assert len(set(openings_played(whole))) == 3
    assert "Too few iterations" in run(command, short, "--iterations", 1).stdout
    assert openings_played(short) == openings_played(whole)[:2]


def test_an_engine_that_always_forfeits_stops_the_run(tmp_path):
    knob = ["--engine", mock("fragile"), "--param", "Skill=7:6:9", "--depth", 1]
    assert "games were forfeited" in refusal(LAB, "bayes", *knob, "--iterations", 3, "--rounds", 4, "--out", tmp_path)
    assert "too skilful" in (tmp_path / "forfeit-00001.log").read_text()
