"""The lab, for the author of another engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tuning.data.formats.sources import read_labelled
from tuning.data.formats.text import samples_of
from tuning.data.samples import epds_of
from tuning.runs.folder import stored_settings
from tuning.texel.features.command import with_white_to_move

from helpers import LAB, ROOT, debian_engine, long, refusal, run, slow, whole, write
from matches import MOCK_ENGINE, mock

needs_git = pytest.mark.skipif(not shutil.which("git") or os.name == "nt", reason="needs git and a POSIX shell")
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]


def test_selfplay_of_another_engine_gives_both_labels_and_resumes(tmp_path):
    command = [
        *LAB,
        "selfplay",
        "--engine",
        debian_engine("stockfish"),
        "--nodes",
        300,
        "--games",
        30,
        "--out",
        tmp_path,
    ]
    run(command)
    samples = whole(read_labelled(tmp_path))
    assert len(set(samples["game"])) > 25 and (samples["score"] * (samples["result"] - 0.5)).mean() > 10
    max(tmp_path.glob("*.npz")).unlink()
    assert "unfinished" in refusal(LAB, "export", tmp_path, "--out", tmp_path / "all.epd")
    run(command)
    assert whole(read_labelled(tmp_path)).tobytes() == samples.tobytes()


def test_an_engine_that_dies_is_restarted_but_not_for_ever(tmp_path):
    done = run(LAB, "selfplay", "--engine", mock("mortal"), "--games", 20, "--out", tmp_path / "some")
    assert "it was restarted" in done.stderr and "positions in" in done.stdout
    assert "giving up" in refusal(LAB, "selfplay", "--engine", mock("crash"), "--games", 1, "--out", tmp_path / "all")


@needs_git
def test_commits_are_built_once_in_copies_and_a_failure_is_shown(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    source, builds = Path(shutil.copy(MOCK_ENGINE, tree / "source.py")), tmp_path / "builds"
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Base"]):
        subprocess.run([*GIT, *words], cwd=tree, check=True)
    here = {"cwd": tree, "env": {"PLYWOOD_CACHE": str(tmp_path / "cache")}}
    brief = ["--nodes", 1, "--games", 2, "--concurrency", 1, "--out"]
    assert "--build" in run(LAB, "match", "rev=HEAD", mock(), *brief, tmp_path / "a", ok=False, **here).stderr

    recipe = [f'build = "cp source.py built.py && echo >> {builds}"', f'run = "{sys.executable} built.py"']
    write(tree / "plywood.toml", recipe)
    source.write_text(source.read_text() + "# Changed.\n")
    assert "2 games" in run(LAB, "test", *brief, tmp_path / "b", **here).stdout
    run(LAB, "match", "rev=HEAD", mock(), *brief, tmp_path / "c", **here)
    assert builds.read_text() == "\n\n" and {path.name for path in tree.iterdir()} == {
        ".git",
        "source.py",
        "plywood.toml",
    }
    failed = run(LAB, "test", "--build", "expr 6 '*' 7; false", *brief, tmp_path / "d", ok=False, **here)
    assert "\n42\n" in failed.stderr and "failed" in failed.stderr


@pytest.mark.parametrize("command", [["selfplay", "--games", 1], ["label", ROOT / "tests/formats/1/openings.epd"]])
def test_an_engine_that_scores_for_white_is_refused(command, tmp_path):
    script = MOCK_ENGINE.read_text().replace(
        "score cp 0", "score cp {900 if board.queens & board.occupied_co[True] else -900}"
    )
    engine = f"cmd={sys.executable} arg={write(tmp_path / 'white.py', [script])} depth=1"
    assert "are for White" in refusal(LAB, *command, "--engine", engine, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_position_is_handed_over_with_white_to_move(boards):
    boards = [board for board in boards if not board.chess960]
    samples = samples_of(boards)
    samples["score"], samples["result"] = 50, 1
    turned = with_white_to_move(samples)
    expected = samples_of(board if board.turn else board.mirror() for board in boards)
    assert epds_of(turned) == epds_of(expected) and any(board.has_legal_en_passant() for board in boards)
    assert turned[["score", "result"]].tolist() == [(50, 1) if board.turn else (-50, 0) for board in boards]


# It counts for the side to move, and has one value for each piece though it prints a phase.
COUNTER = """import sys, chess
for fen in sys.stdin:
    board = chess.Board(fen)
    lead = lambda kind: len(board.pieces(kind, board.turn)) - len(board.pieces(kind, not board.turn))
    print("phase=%.2f" % (len(board.piece_map()) / 32), *(f"material[{kind - 1}]={lead(kind)}" for kind in range(1, 6)))
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An author's repository, as the current folder. Its engine is Stockfish, whatever its weights say."""
    (tree := tmp_path / "tree").mkdir()
    keys = {"run": debian_engine("stockfish"), "features": f"{sys.executable} count.py", "weights": "w.json"}
    write(tree / "plywood.toml", [f"{key} = '{value}'" for key, value in keys.items()])
    write(tree / "count.py", [COUNTER])
    write(tree / "w.json", ['{"material": [100, 100, 100, 100, 100]}'])
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Base"]):
        subprocess.run([*GIT, *words], cwd=tree, check=True)
    monkeypatch.chdir(tree)
    monkeypatch.setattr("tuning.match.engines.projects.cache_folder", lambda: tmp_path / "cache")
    return tree


@needs_git
@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("is_taught", [False, pytest.param(True, marks=slow)])
def test_improve_takes_an_authors_engine_to_a_verdict_in_copies(is_taught, project, tmp_path, monkeypatch):
    flags = ["--teacher", debian_engine("stockfish")] if is_taught else []
    monkeypatch.setattr("tuning.data.teaching.uci_teacher.UciTeacher.pack_size", 2000)
    monkeypatch.setattr("tuning.improve.author.USUAL_TAUGHT_POSITIONS", 1)
    monkeypatch.setattr("tuning.improve.run.FEWEST_PAIRS", 1)
    monkeypatch.setattr("tuning.improve.author.USUAL_GAMES", 1)
    monkeypatch.setattr("tuning.texel.features.run.SLOWNESS", 0.1)
    said = run(LAB, "improve", "--depth", 1, *flags, "--out", out := tmp_path / "out").stdout
    assert said.startswith("The new weights") and "the new weights</a>" in (out / "report.html").read_text("utf-8")
    values = json.loads((out / "w.json").read_bytes())["material"]
    assert 0 < values[0] < values[1] < values[4]
    assert json.loads((out / "fit/weights.json").read_bytes())["material[1]"] == pytest.approx([values[1]] * 2, abs=0.5)
    new = Path(stored_settings(out / "match")["engine 1"]["folder"])
    assert (new / "w.json").read_bytes() == (out / "w.json").read_bytes()
    assert not subprocess.check_output(["git", "status", "--porcelain", "--ignored"], cwd=project)


@needs_git
@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("count.py", f"print('Engine 1.0')\n{COUNTER}", "one line for each FEN"),
        ("count.py", "raise SystemExit(3)", "failed, with code 3"),
        ("count.py", "import sys\nfor fen in sys.stdin: print('score=1')", "repeats a label"),
        ("plywood.toml", "run = 'sh'\nfeatures = 'sh'\nweights = '../w.json'", "no file that git tracks"),
        ("plywood.toml", "run = 'sh'\nfeatures = 'sh'", "needs both"),
    ],
)
def test_a_mistake_in_the_project_is_named_before_any_game(file, text, cause, project, tmp_path):
    write(project / file, [text])
    assert cause in refusal(LAB, "improve", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@needs_git
def test_reversed_counts_are_named_before_any_game(project, tmp_path, monkeypatch):
    monkeypatch.setattr("tuning.improve.author.USUAL_GAMES", 1)
    write(project / "w.json", ['{"material": [100, 300, 300, 500, 900]}'])
    write(project / "count.py", [COUNTER.replace("={lead", "={-lead")])
    assert "signs are reversed" in refusal(LAB, "improve", "--depth", 1, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@needs_git
@long
def test_the_example_engine_gains_a_hundred_elo(tmp_path):
    text = (ROOT / "docs/your-own-engine.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "plywood/examples")
    names = {f"GIT_{role}_{part}": "a" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)[0]
    environment = os.environ | names | {"PATH": path}
    said = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path / "plywood", env=environment, text=True)
    print(said)
    assert said.startswith("The new weights won") and int(re.search(r"Elo \+(\d+)", said)[1]) >= 100
