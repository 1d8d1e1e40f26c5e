"""Every table of every report can be read on a phone, also with long names."""

import os
import random
from pathlib import Path

import pytest

from tuning.improve import plywood
from tuning.improve import run as improve
from tuning.match.engines.limits import Limits
from tuning.runs.workers import WorkerConfig
from tuning.weights import influence

from browser import opened
from helpers import LAB, ROOT, run, slow, write
from matches import QUICK, mock

pytestmark = slow

FAULTS = (ROOT / "tests/support/table_faults.js").read_text(encoding="utf-8")
NAMES = [
    "Stockfish_dev_20261231_avx512_bmi2_pgo",
    "Komodo Dragon 3.3 MCTS with tablebases",
    "Schachprogrammentwicklung",
]


def match(folder, monkeypatch):
    faults = ["a", "crash", "c", "d", "e"]
    engines = [mock(fault, f"'name={name}'") for fault, name in zip(faults, [*NAMES, "d", "e"], strict=True)]
    run(LAB, "match", *engines, *QUICK, "--max-moves", 4, "--games", 2, "--out", folder)
    return "report.html"


def rating_list(folder, monkeypatch):
    rng, names = random.Random(1), [*NAMES, *"defghij"]
    games = ((*rng.sample(names, 2), rng.choice(["1-0", "0-1", "1/2-1/2"])) for _ in range(1500))
    pgn = write(folder / "games.pgn", ('[White "{}"] [Black "{}"] {}'.format(*game) for game in games))
    run(LAB, "rate", pgn, "--anchor", "d=2784", "--out", folder / "list.html")
    return "list.html"


def fit_to_features(folder, monkeypatch):
    rng, lines = random.Random(1), []
    for _ in range(1000):
        rank, count = rng.randrange(16), rng.choice([-1, 1])
        lines.append(f"score={count * (784 + rank)} rook_behind_a_passed_pawn_by_its_rank[{rank}]={count}")
    run(LAB, "texel", "--features", write(folder / f"{NAMES[0]}.txt", lines), "--out", folder / "fit")
    return "fit/report.html"


def spsa(folder, monkeypatch):
    knobs = ["--param", "Table max size", "--param", "Skill"]
    run(LAB, "spsa", "--engine", mock(), *knobs, "--nodes", 1, "--iterations", 1, "--out", folder)
    return "report.html"


def weights(folder, monkeypatch):
    monkeypatch.setattr(influence, "GAMES", 1)
    run(LAB, "weights", "classic", "--html", folder / "weights.html")
    return "weights.html"


def improvement(folder, monkeypatch):
    for name, value in {"NODES": 100, "MATCH_LIMITS": Limits(nodes=100)}.items():
        monkeypatch.setattr(plywood, name, value)
    monkeypatch.setattr(improve, "FEWEST_PAIRS", 2)
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 10)
    learner = plywood.PlywoodLearner("classic", None, None, 1, folder)
    improve.run_improve(learner, 0.001, None, 1, folder, WorkerConfig(1))
    return "report.html fit/report.html"


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("report", [match, rating_list, fit_to_features, spsa, weights, improvement])
def test_no_figure_is_cut_off_and_no_word_is_broken(report, tmp_path, monkeypatch):
    tables = 0
    for number, name in enumerate(report(tmp_path, monkeypatch).split()):
        with opened(tmp_path / name) as page:
            found = page.evaluate(FAULTS)
            if folder := os.environ.get("PLYWOOD_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"tables-{report.__name__}-{number}.png"), full_page=True)
            assert found["faults"] == []
            tables += found["tables"]
    assert tables


def test_the_walk_finds_each_kind_of_fault(tmp_path):
    cut = '<div style="width: 40px; overflow: auto"><table><tr><td>a</td><td>784784784</td></tr></table></div>'
    broken = '<table style="width: 20px; overflow-wrap: anywhere"><tr><td>checkmate</td></tr></table>'
    with opened(write(tmp_path / "page.html", ["<!doctype html>", cut, broken])) as page:
        faults = " ".join(page.evaluate(FAULTS)["faults"])
    assert all(fault in faults for fault in ("784 is cut off", "never shown", "that it scrolls", "checkmate is broken"))
