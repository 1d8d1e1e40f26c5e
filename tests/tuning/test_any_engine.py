"""The lab, for the author of another engine."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tuning.data.formats.sources import read_labelled

from helpers import LAB, ROOT, debian_engine, long, refusal, run, whole, write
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


@needs_git
@long
def test_the_example_engine_is_taken_to_a_passed_test(tmp_path):
    text = (ROOT / "docs/your-own-engine.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "plywood/examples")
    names = {f"GIT_{role}_{part}": "a" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    environment = os.environ | names | {"PATH": path}
    said = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path / "plywood", env=environment, text=True)
    print(said)
    assert "H1 accepted" in said
