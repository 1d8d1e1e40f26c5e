import json
import random
import re

import pytest

from eval.weights.sources import load_weights
from tuning.by_games.experiment import Experiment
from tuning.by_games.spsa import Spsa
from tuning.match.engines.limits import Limits
from uci_engine.search.parameters import PARAMETERS

from helpers import LAB, refusal, run, slow, write
from matches import logged, mock


def test_params_in_the_tuners_formats():
    assert (
        "razoring_margin, int, {}, {}, {}, {}, 0.002".format(*PARAMETERS["razoring_margin"])
        in run(LAB, "params", "--format", "openbench").stdout
    )
    ranges = json.loads(run(LAB, "params", "--format", "ctt").stdout)["parameter_ranges"]
    assert list(ranges) == list(PARAMETERS) and ranges["razoring_depth"] == "Integer(0, 8)"
    assert all(p.minimum <= p.default <= p.maximum for p in PARAMETERS.values())


def test_spsa_climbs_a_noisy_hill(tmp_path):
    experiment = Experiment.plan(
        ["razoring_margin=700", "futility_base=20"], "default", Limits(), None, 1, tmp_path / "new"
    )
    spsa, rng = Spsa(experiment, 6000, 0.1), random.Random(1)

    def strength(values):
        return -(((values["razoring_margin"] - 300) / 150) ** 2) - ((values["futility_base"] - 200) / 75) ** 2

    for iteration in range(6000):
        lead = (strength(spsa.probe(iteration, 1)) - strength(spsa.probe(iteration, -1))) / 4
        spsa.update(iteration, round(lead + rng.gauss(0, 1)))
    assert spsa.values == pytest.approx({"razoring_margin": 300, "futility_base": 200}, abs=50)


@slow
def test_spsa_saves_what_it_finds_and_resumes(tmp_path):
    names = ["razoring_margin", "material_queen_mg=300"]
    command = [*LAB, "spsa", "--param", *names, "--iterations", "3", "--nodes", "100", "--rate", "1", "--out", tmp_path]
    run(command)
    weights, journal = load_weights(tmp_path / "weights.toml"), (tmp_path / "pairs.jsonl").read_text()
    # So few games may lead anywhere: the saved values must be wherever the journal leads.
    replay = Spsa(Experiment.plan(names, "default", Limits(), None, 1, tmp_path / "new"), 3, 1)
    assert replay.values["material_queen_mg"] == 300
    for pair in map(json.loads, journal.splitlines()):
        replay.update(pair["iteration"], pair["lead"])
    saved = {**weights.search, "material_queen_mg": weights.single("material_queen_mg")}
    assert saved == {name: round(value) for name, value in replay.values.items()}
    (tmp_path / "pairs.jsonl").write_text(journal[:-9])
    run(command)
    assert sorted(json.loads(line)["iteration"] for line in (tmp_path / "pairs.jsonl").read_text().splitlines()) == [
        *range(3)
    ]
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "try razoring_margin" in refusal(LAB, "spsa", "--param", "razor_margin", "--out", tmp_path / "other")


@pytest.mark.usefixtures("undrawn")
def test_any_engines_options_can_be_tuned(tmp_path):
    command = [
        *LAB,
        "spsa",
        "--engine",
        logged(tmp_path / "log"),
        "--iterations",
        2,
        "--nodes",
        1,
        "--out",
        tmp_path / "out",
    ]
    assert "at most 9" in refusal(command, "--param", "Skill=5:0:20")
    done = run(command, "--param", "table max size=30:10:50", "Skill")
    assert "Options: 'option.Table max size=30' option.Skill=1" in done.stdout
    assert {"26", "34"} <= set(re.findall(r"name Table max size value (\d+)", (tmp_path / "log").read_text()))


@pytest.mark.usefixtures("undrawn")
def test_values_that_forfeit_are_named_and_too_many_stop_the_run(tmp_path):
    command = [*LAB, "spsa", "--engine", mock("fragile"), "--param", "Skill=5:0:9", "--nodes", 1, "--out", tmp_path]
    message = refusal(command)
    assert (
        "8 of 8 games were forfeited" in message
        and re.search("Skill=[67]", message)
        and not (tmp_path / "options.txt").exists()
    )
    assert "! too skilful" in (tmp_path / "forfeit-00001.log").read_text() and refusal(command) == message


@pytest.mark.usefixtures("undrawn")
def test_openbenchs_list_with_floats_and_a_run_that_is_made_longer(tmp_path):
    listed = write(
        tmp_path / "list", ["Skill, int, 4.0, 0, 9, 0.2, 0.002", "", "notes, float, 0.75, 0.5, 1, 0.05, 0.5"]
    )
    command = [*LAB, "spsa", "--engine", logged(tmp_path / "log"), "--nodes", 1, "--params", listed]
    command += ["--out", tmp_path / "out"]
    run(command, "--iterations", 1)
    assert set(re.findall(r"Notes value (\S+)", (tmp_path / "log").read_text())) == {"0.7", "0.75", "0.8"}
    write(tmp_path / "out" / "pairs.jsonl", ['{"iteration": 0, "lead": 2}'])
    assert re.search(r"Notes: 0.75 -> 0.[78]\n", run(command, "--iterations", 1).stdout)  # Two points, times c times r.
    longer = run(command, "--iterations", 3).stdout
    assert run(command, "--iterations", 3).stdout == longer
    assert (tmp_path / "out" / "pairs.jsonl").read_text().count("iteration") == 3
    write(listed, ["Skill, int, 4, 0, 9, 1, 0.002", "Skill, int, 4, 0"])
    assert "list:2: expected name, int|float" in refusal(command)


def test_our_own_list_reads_back_and_earlier_pairs_keep_their_effect(tmp_path):
    listed = write(tmp_path / "list", [run(LAB, "params", "--format", "openbench").stdout])
    experiment = Experiment.plan([], "default", Limits(), None, 1, tmp_path / "new", listed)
    assert experiment.starts() == {name: parameter.default for name, parameter in PARAMETERS.items()}
    short, long = Spsa(experiment, 2, 1), Spsa(experiment, 50, 1)
    short.update(0, 2)
    long.replay([{"iteration": 0, "lead": 2}, {"raised from": 2}])
    assert long.values == short.values != experiment.starts()
