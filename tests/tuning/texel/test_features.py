"""`texel --features`: any engine's linear evaluation."""

import json
import runpy
import tomllib

import numpy as np
import pytest

from plywood_base.logistic import sigmoid
from tuning.texel.features import reader
from tuning.texel.features import run as features_run
from tuning.texel.features.objective import FeatureObjective

from browser import opened, photograph
from helpers import LAB, refusal, run, shared, write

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


def texel(folder, lines, *flags):
    return [*LAB, "texel", "--features", write(folder / "data.txt", lines), *flags, "--out", folder / "out"]


def surveyed(path):
    reader.READER_BUILD.load()
    return reader.FeatureSurvey(reader.FeatureReader(), [path], lambda count: None)


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr(features_run, "SLOWNESS", 0.2)


def fitted(folder, lines, *flags):
    run(texel(folder, lines, *flags))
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
        assert "psqt" in page.inner_text("body") and page.locator('a[href="weights.h"]').count() == 1
        photograph(page, "features-phone")


@pytest.mark.usefixtures("undrawn")
def test_results_alone_with_a_start_and_a_frozen_term(tmp_path):
    start = write(tmp_path / "start.json", ['{"knight": 320, "unseen": 7}'])
    lines = made_up(3000, lambda score: f"result={sigmoid(score / 200):.5f}", tapered=False)
    weights = fitted(tmp_path, lines, "--start", start, "--freeze", "knight", "--scale", 200)
    assert weights["knight"] == [320] and weights["unseen"] == [7]
    assert np.array([weights[name] for name in NAMES]) == pytest.approx(PLANTED[:, :1], abs=2)


@pytest.mark.parametrize(
    "bad",
    [
        *("knight=1", "score=5 knight", "score=5 knight=x", "result=2-0 knight=1", "score=5 passed=1", "score=5 a[=1"),
        *("result=1 Score=35", "result=1 ce=35", "result=1 result=0", "score=1 score=1", "score=1 game=a game=b"),
    ],
)
def test_a_bad_line_is_named_with_its_number(bad, tmp_path):
    data = write(tmp_path / "data.txt", [*made_up(6, "score={}".format, tapered=False), bad])
    assert "data.txt:7" in refusal(LAB, "texel", "--features", data, "--out", tmp_path / "out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_spelling_of_a_label(encoding, tmp_path):
    results = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0, "1/2": 0.5, "0.25": 0.25, "1": 1}
    text = "# A title.\r\n\r\n" + "\r\n".join(f"result={word}\tscore=-1.5e2 knight=+1 " for word in results)
    (tmp_path / "data.txt").write_bytes(text.encode(encoding))
    lines = surveyed(tmp_path / "data.txt").sample.lines
    assert lines["result"].tolist() == list(results.values()) and set(lines["score"]) == {-150}


PIECES = {"pawn": 100, "knight": 310, "bishop": 330, "rook": 520, "queen": 950}


def material_lines(count, seed=1, spoil=None):
    """Each line has a result that is drawn by its score. Half of them are given what `spoil` names."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        counts = rng.choice([-1, 0, 1], len(PIECES), p=[0.15, 0.7, 0.15])
        score = counts @ list(PIECES.values())
        luck = rng.logistic(0 if spoil == "tosses" else score, 170)
        result = 0.5 if abs(luck) < 100 else int(luck > 0)
        sign = -1 if number % 2 else 1
        counts = {"counts": sign * counts, "reversed": -counts}.get(spoil, counts)
        label = {None: f"score={score}", "scores": f"score={sign * score}"}.get(spoil, "")
        yield f"result={result} {label} " + " ".join(f"{name}={n}" for name, n in zip(PIECES, counts, strict=True))


@pytest.fixture
def usual_values(tmp_path):
    return write(tmp_path / "start.json", ['{"pawn": 100, "knight": 300, "bishop": 300, "rook": 500, "queen": 900}'])


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_values_come_back_by_default(seed, tmp_path):
    assert "well beyond their noise" in run(texel(tmp_path, material_lines(5000, seed))).stdout
    weights = json.loads((tmp_path / "out/weights.json").read_bytes())
    assert {name: weights[name][0] for name in PIECES} == pytest.approx(PIECES, rel=0.05)


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("has_start", [False, True])
def test_coin_tosses_give_no_gain(has_start, usual_values, tmp_path):
    flags = ["--start", usual_values] if has_start else []
    said = run(texel(tmp_path, material_lines(3000, spoil="tosses"), *flags)).stdout
    assert said.startswith("No gain") and "30,000 positions" in said and "selfplay --engine" in said
    assert "No gain" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [("counts", "signs follow the side to move"), ("reversed", "are reversed"), ("scores", "contradict the results")],
)
def test_wrong_signs_stop_the_run(spoil, cause, usual_values, tmp_path):
    assert cause in refusal(texel(tmp_path, material_lines(3000, spoil=spoil), "--start", usual_values))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_counts_for_the_mover_stop_a_run_without_a_start(seed, tmp_path):
    assert "signs follow the side to move" in refusal(texel(tmp_path, material_lines(8000, seed, "counts")))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("has_start", [False, True])
def test_counts_for_the_mover_from_real_games(has_start, tmp_path):
    files = ["--features", shared("cases/mover-counts.txt")]
    files += ["--start", shared("cases/mover-counts.json")] if has_start else []
    assert "signs follow the side to move" in refusal(LAB, "texel", *files, "--out", tmp_path)


@pytest.mark.usefixtures("undrawn")
def test_little_data_gives_a_smooth_table(tmp_path):
    rng = np.random.default_rng(2)
    ranks, files = np.divmod(np.arange(64), 8)
    planted = 25 * (np.minimum(ranks, 7 - ranks) + np.minimum(files, 7 - files))
    lines = []
    for number, (ours, theirs) in enumerate(rng.integers(1, 64, (4000, 2))):  # a1 never occurs.
        result = int(rng.logistic(planted[ours] - planted[theirs], 190) > 0)
        lines.append(f"result={result} game={number // 2} knight[{ours}]=1 knight[{theirs}]=-1")
    weights = fitted(tmp_path, lines)
    table = np.array([weights[f"knight[{square}]"][0] for square in range(64)])
    # Each square by itself has an error of about 35.
    assert np.std(table - planted) < 20 and abs(table[0] - table[7]) < 20


@pytest.mark.usefixtures("undrawn")
def test_a_table_keeps_its_length_unless_it_goes_by_square(tmp_path):
    lines = (f"score={n % 7} king_danger[49]={n % 3} pawn[55]={n % 2} knight[62]={n % 5}" for n in range(300))
    run(texel(tmp_path, lines))
    text = (tmp_path / "out/weights.h").read_text()
    assert "KING_DANGER[50]" in text and "PAWN[64]" in text and "KNIGHT[64]" in text


@pytest.mark.usefixtures("undrawn")
def test_many_shards_hold_each_line_once(tmp_path, monkeypatch):
    monkeypatch.setattr("plywood_base.text.MAX_LINE_LENGTH", 5000)
    monkeypatch.setattr(reader, "SAMPLE_COUNTS", 3000)
    monkeypatch.setattr(features_run, "SHARD_COUNTS", 3000)
    weights = fitted(tmp_path, made_up(3000, "score={}".format))
    assert np.array([weights[name] for name in NAMES]) == pytest.approx(PLANTED, abs=1)
    assert 400 < len(surveyed(tmp_path / "data.txt").sample) < 1000


def test_the_curvature_is_that_of_the_loss_and_repeated_names_add_up(tmp_path):
    lines = [f"{line} knight=1 knight=1" for line in made_up(200, lambda score: "result=0")]
    sample, objective = surveyed(write(tmp_path / "data.txt", lines)).sample, FeatureObjective(1 / 200)
    assert set(sample.counts["value"][sample.counts["cell"] == 0]) == {1, 2, 3}
    vector = PLANTED.astype(np.float32).ravel() / 4
    sample.lines["result"] = objective.expected_results(sample, vector)
    steps = np.eye(len(vector), dtype=np.float32)
    slopes = [
        (objective.gradient(sample, vector + step)[1] - objective.gradient(sample, vector - step)[1]) / 2
        for step in steps
    ]
    assert objective.curvature(sample, vector, np.arange(len(NAMES))) == pytest.approx(np.array(slopes), abs=1e-8)
