import pytest

from chess_core.facts.outcome import Outcome, Termination
from eval.weights.sources import load_weights
from tuning.data.teaching.uci_teacher import UciTeacher
from tuning.improve import plywood
from tuning.improve import run as improve
from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.record import GameRecord
from tuning.match.scores.standings import Standings
from tuning.runs.folder import stored_settings
from tuning.runs.workers import WorkerConfig

from helpers import debian_engine, slow
from matches import results


@pytest.mark.parametrize("teacher", [None, "stockfish"])
@slow
@pytest.mark.usefixtures("undrawn")
def test_improve_goes_from_nothing_to_a_verdict(teacher, tmp_path, monkeypatch):
    for name, value in {"NODES": 100, "MATCH_LIMITS": Limits(nodes=100)}.items():
        monkeypatch.setattr(plywood, name, value)
    monkeypatch.setattr(improve, "FEWEST_PAIRS", 2)
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 10)
    engine = teacher and UciTeacher(EngineSpec(debian_engine(teacher)))
    learner = plywood.PlywoodLearner("classic", None, engine, 1, tmp_path)
    verdict, *_ = improve.run_improve(learner, 0.001, engine, 1, tmp_path, WorkerConfig(1))
    totals = {engine["name"]: engine for engine in results(tmp_path / "match")["engines"]}["new"]
    assert "+{wins} ={draws} -{losses}".format(**totals) in verdict
    assert results(tmp_path / "match")["pairings"][0]["engine"] == "new"
    settings = stored_settings(tmp_path / "match")["engine 1"]
    assert (settings["name"], settings["options"]["EvalFile"]) == ("new", str(tmp_path / "weights.toml"))
    assert verdict in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert load_weights(tmp_path / "weights.toml") != load_weights("classic")


@pytest.mark.parametrize(("winner", "said"), [("new", "won"), ("start", "lost"), (None, "are not proven better")])
def test_the_verdict_names_the_side_that_won(winner, said):
    standings = Standings(["new", "start"], None)
    for number in range(40):
        white, black = standings.names[:: -1 if number % 2 else 1]
        outcome = Outcome(Termination.ADJUDICATION, {white: True, black: False}.get(winner))
        standings.add(GameRecord(number, white, black, outcome))
    assert improve._verdict(standings).startswith(f"The new weights {said}")
