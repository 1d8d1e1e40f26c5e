import pytest

from eval.weight_file import load_weights

from helpers import LAB, debian_engine, run


@pytest.mark.parametrize("teacher", [None, "stockfish"])
def test_improve_goes_from_nothing_to_a_verdict(teacher, tmp_path):
    command = [*LAB, "improve", "--minutes", "0.01", "--out", tmp_path]
    command += ["--teacher", debian_engine(teacher)] if teacher else []
    verdict = run(command).stdout.splitlines()[0]
    assert verdict.startswith("The new weights") and verdict in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert load_weights(tmp_path / "weights.toml").values and run(command).stdout.splitlines()[0] == verdict
