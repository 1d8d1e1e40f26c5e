"""`texel --features`: any engine's linear evaluation."""

import json
import runpy
import tempfile
import tomllib

import numpy as np
import pytest

from plywood_base.logistic import sigmoid
from tuning.texel.features.spool import READER_BUILD, Spool

from browser import opened, photograph
from helpers import LAB, refusal, run, write

NAMES = ["knight", "passed[5]", "passed[6]", "psqt[1][27]", "psqt[0][63]"]
PLANTED = np.array([[320, 280], [20, 90], [45, 160], [12, -8], [-30, 25]])


def made_up(count, label, tapered=True):
    rng = np.random.default_rng(1)
    for number in range(count):
        counts, phase, scale = rng.integers(-1, 2, len(NAMES)), rng.integers(5) / 4, rng.choice([0.5, 1])
        score = counts @ PLANTED @ ((phase, (1 - phase) * scale) if tapered else (1, 0))
        words = [f"phase={phase} scale={scale}"] * tapered + [
            f"{name}={n}" for name, n in zip(NAMES, counts, strict=True)
        ]
        yield f"{label(score)} game=g{number // 4} {' '.join(words)}"


def fitted(folder, lines, *flags):
    run(LAB, "texel", "--features", write(folder / "data.txt", lines), *flags, "--out", folder / "out")
    return json.loads((folder / "out/weights.json").read_bytes())


def test_known_weights_are_recovered_in_the_scores_units_and_every_form(tmp_path):
    weights = fitted(tmp_path, made_up(3000, "score={}".format))
    assert np.array([weights[name] for name in NAMES]) == pytest.approx(PLANTED, abs=0.5)
    tables = runpy.run_path(str(tmp_path / "out/weights.py"))
    assert (tables["KNIGHT_MG"], tables["PASSED_EG"][5:], tables["PSQT_EG"][0][63]) == (320, [90, 160], 25)
    assert tomllib.loads((tmp_path / "out/weights.toml").read_text())["knight"]["eg"] == weights["knight"][1]
    assert "int PSQT_EG[2][64] = {" in (tmp_path / "out/weights.h").read_text()
    assert "PSQT_EG: [[i32; 64]; 2] = [" in (tmp_path / "out/weights.rs").read_text()
    with opened(tmp_path / "out/report.html") as page:
        assert "psqt" in page.inner_text("body")
        photograph(page, "features-phone")


@pytest.mark.usefixtures("undrawn")
def test_results_alone_with_a_start_and_a_frozen_term(tmp_path):
    start = write(tmp_path / "start.json", ['{"knight": 320, "unseen": 7}'])
    lines = made_up(3000, lambda score: f"result={sigmoid(score / 200):.5f}", tapered=False)
    weights = fitted(tmp_path, lines, "--start", start, "--freeze", "knight", "--scale", 200)
    assert weights["knight"] == [320] and weights["unseen"] == [7]
    assert np.array([weights[name] for name in NAMES]) == pytest.approx(PLANTED[:, :1], abs=2)


@pytest.mark.parametrize(
    "bad", ["knight=1", "score=5 knight", "score=5 knight=x", "result=2-0 knight=1", "score=5 passed=1", "score=5 a[=1"]
)
def test_a_bad_line_is_named_with_its_number(bad, tmp_path):
    data = write(tmp_path / "data.txt", [*made_up(6, "score={}".format, tapered=False), bad])
    assert "data.txt:7" in refusal(LAB, "texel", "--features", data, "--out", tmp_path / "out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_spelling_of_a_label(encoding, tmp_path):
    results = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0, "1/2": 0.5, "0.25": 0.25, "1": 1}
    text = "# A title.\r\n\r\n" + "\r\n".join(f"result={word}\tscore=-1.5e2 knight=+1 " for word in results)
    (tmp_path / "data.txt").write_bytes(text.encode(encoding))
    READER_BUILD.load()
    with tempfile.TemporaryFile() as file:
        lines = Spool([tmp_path / "data.txt"], file, lambda count: None).lines
    assert lines["result"].tolist() == list(results.values()) and set(lines["score"]) == {-150}
