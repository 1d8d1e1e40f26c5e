import json
import random
import subprocess

import chess
import pytest

from chess_core.notation import read_positions
from eval.weight_file import load_weights, weight_slots
from tuning.by_games.knobs import Experiment
from tuning.by_games.spsa import Spsa
from tuning.match.engines import Limits
from uci_engine import Engine
from uci_engine.search.parameters import PARAMETERS

from helpers import LAB, refusal, run, wait_until


def batches(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.epd")}


def test_selfplay_resumes_to_the_same_data_which_texel_and_wdl_read(tmp_path):
    command = [*LAB, "selfplay", "--games", "90", "--nodes", "200", "--out"]
    run(command, tmp_path / "whole", "--concurrency", 2)
    with subprocess.Popen([*command, tmp_path / "cut", "--concurrency", "1"], stderr=subprocess.DEVNULL) as first:
        wait_until(lambda: batches(tmp_path / "cut"))
        first.kill()
    assert len(batches(tmp_path / "cut")) < 5
    run(command, tmp_path / "cut")
    assert batches(tmp_path / "cut") == batches(tmp_path / "whole")
    assert "different run: its seed" in refusal(command, tmp_path / "cut", "--seed", 2)
    for entry in read_positions(tmp_path / "cut" / "positions-000000.epd"):
        assert set(entry.operations) == {"c9", "ce", "id"} and not entry.board.is_check()

    fit = [*LAB, "texel", tmp_path / "cut", "--epochs", "30", "--out", tmp_path / "fit"]
    assert run(fit).stdout == run(fit).stdout
    Engine({"EvalFile": tmp_path / "fit" / "weights.toml"}).close()
    assert (tmp_path / "fit" / "report.html").read_text(encoding="utf-8").count("<svg") == 5
    assert "edge_full" in run(LAB, "wdl", tmp_path / "cut", "--out", tmp_path / "wdl.toml").stdout


def test_extract_reads_each_kind_of_score_and_reports_bad_games(tmp_path):
    start = '[FEN "4k3/pp6/8/8/8/8/PP6/R3K3 b - - 0 30"]\n'
    comments = ["{-4.50/12 0.1s}", "{4.50}", "{[%eval 4.5]}"]
    games = [f"{start}30... a6 {comment} 1-0" for comment in comments] + [f"{start}30... a3 1-0", f"{start}30... a6 *"]
    (tmp_path / "games.pgn").write_text("\n".join(games))
    errors = run(LAB, "extract", tmp_path / "games.pgn", "--out", tmp_path / "out").stderr
    assert "games.pgn:8: illegal" in errors and "games.pgn:9: the game has no result" in errors
    labels = [entry.operations for entry in read_positions(tmp_path / "out" / "positions-000000.epd")]
    assert labels == [{"c9": "1-0", "ce": -450, "id": str(number)} for number in (1, 2, 3)]


def test_generated_openings_are_seeded(tmp_path):
    for name, concurrency in (("a", 1), ("b", 2)):
        run(LAB, "openings", "--count", 5, "--concurrency", concurrency, "--out", tmp_path / name)
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    assert len({chess.Board(fen).epd() for fen in (tmp_path / "a").read_text().splitlines()}) == 5


def test_params_in_the_tuners_formats():
    assert (
        "razoring_margin, int, {}, {}, {}, {}, 0.002".format(*PARAMETERS["razoring_margin"])
        in run(LAB, "params", "--format", "openbench").stdout
    )
    ranges = json.loads(run(LAB, "params", "--format", "ctt").stdout)["parameter_ranges"]
    assert list(ranges) == list(PARAMETERS) and ranges["razoring_depth"] == "Integer(0, 8)"
    assert all(p.minimum <= p.default <= p.maximum for p in PARAMETERS.values())


def test_spsa_climbs_a_noisy_hill():
    experiment = Experiment.plan(["razoring_margin=700", "futility_base=20"], "default", Limits(), None, 1)
    spsa, rng = Spsa(experiment, 6000, 0.1), random.Random(1)

    def strength(values):
        return -(((values["razoring_margin"] - 300) / 150) ** 2) - ((values["futility_base"] - 200) / 75) ** 2

    for iteration in range(6000):
        lead = (strength(spsa.probe(iteration, 1)) - strength(spsa.probe(iteration, -1))) / 4
        spsa.update(iteration, round(lead + rng.gauss(0, 1)))
    assert spsa.values == pytest.approx({"razoring_margin": 300, "futility_base": 200}, abs=50)


def test_spsa_saves_what_it_finds_and_resumes(tmp_path):
    names = ["razoring_margin", "material_queen_mg=300"]
    command = [*LAB, "spsa", "--param", *names, "--iterations", "6", "--nodes", "300", "--rate", "1", "--out", tmp_path]
    run(command)
    weights, journal = load_weights(tmp_path / "weights.toml"), (tmp_path / "pairs.jsonl").read_text()
    # So few games may lead anywhere: the saved values must be wherever the journal leads.
    replay = Spsa(Experiment.plan(names, "default", Limits(), None, 1), 6, 1)
    assert replay.values["material_queen_mg"] == 300
    for pair in map(json.loads, journal.splitlines()):
        replay.update(pair["iteration"], pair["lead"])
    saved = {**weights.search, "material_queen_mg": weights.values[weight_slots()["material_queen_mg"]]}
    assert saved == {name: round(value) for name, value in replay.values.items()}
    (tmp_path / "pairs.jsonl").write_text(journal[:-9])
    run(command)
    assert sorted(json.loads(line)["iteration"] for line in (tmp_path / "pairs.jsonl").read_text().splitlines()) == [
        *range(6)
    ]
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "try razoring_margin" in refusal(LAB, "spsa", "--param", "razor_margin", "--out", tmp_path / "other")


def test_improve_goes_from_nothing_to_a_verdict(tmp_path):
    command = [*LAB, "improve", "--minutes", "0.01", "--out", tmp_path]
    verdict = run(command).stdout.splitlines()[0]
    assert verdict.startswith("The new weights") and verdict in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert load_weights(tmp_path / "weights.toml").values and run(command).stdout.splitlines()[0] == verdict
