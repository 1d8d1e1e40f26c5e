import pytest

from eval.weight_file import load_weights
from tuning import improve
from tuning.match.engines.limits import Limits
from tuning.match.engines.spec import EngineSpec
from tuning.runs.workers import Site

from helpers import debian_engine, slow


@pytest.mark.parametrize("teacher", [None, "stockfish"])
@slow
def test_improve_goes_from_nothing_to_a_verdict(teacher, tmp_path, monkeypatch):
    for name, value in {"NODES": 100, "MATCH_LIMITS": Limits(nodes=100), "FEWEST_PAIRS": 2}.items():
        monkeypatch.setattr(improve, name, value)
    monkeypatch.setattr("tuning.texel.fit.FEWEST_STEPS", 10)
    engine = teacher and EngineSpec(debian_engine(teacher))
    verdict, *_ = improve.run_improve(0.001, "classic", engine, 1, tmp_path, Site(1))
    assert verdict.startswith("The new weights") and verdict in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert load_weights(tmp_path / "weights.toml") != load_weights("classic")
