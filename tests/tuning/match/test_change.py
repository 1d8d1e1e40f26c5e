"""What an engine author uses: commits as engines, `plywood-lab test`, and OpenBench's commands."""

import os
import shutil
import subprocess
import sys

import chess
import pytest

from plywood_base.folders import cache_folder
from tuning.copies import DEFAULT_WEIGHTS, read_sources

from helpers import LAB, ROOT, long, refusal, run, slow, write
from matches import MOCK_ENGINE


@pytest.fixture
def tree(tmp_path):
    """Its compiled code is the same as ours."""
    for name, content in read_sources(ROOT).items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_bytes(content)
    return tmp_path / "tree"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@long
def test_the_working_tree_is_tested_against_a_commit(tree, tmp_path):
    git = ["git", "-C", tree, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Base"]):
        subprocess.run([*git, *arguments], check=True)
    command = [*LAB, "test", "--nodes", 100, "--sprt", "0,300", "--out", tmp_path / "out"]
    assert "same as at HEAD" in run(command, cwd=tree, ok=False).stderr
    shutil.copy(tree / "eval/weights/classic.toml", tree / DEFAULT_WEIGHTS)
    elo, games, verdict, bench = run(command, cwd=tree).stdout.splitlines()
    assert elo.startswith(("Elo -", "Elo at most -")) and " games: " in games and "H0 accepted" in verdict
    assert bench.startswith("Bench: ") and "(was " in bench
    assert "no commit 'nothing'" in refusal(LAB, "match", "rev=nothing", "plywood", "--out", tmp_path / "other")


@pytest.mark.skipif(not shutil.which("git") or os.name == "nt", reason="needs git and a POSIX shell")
@pytest.mark.usefixtures("undrawn")
def test_a_full_path_into_the_working_tree_means_the_copy(tmp_path, monkeypatch):
    (tree := tmp_path / "tree").mkdir()
    (link := tmp_path / "link").symlink_to(tree)  # A shell's $PWD may lead through one.
    monkeypatch.chdir(tree)
    monkeypatch.setenv("PLYWOOD_CACHE", str(tmp_path / "cache"))

    def write_source(version):
        write(tree / "source.sh", ["#!/bin/sh", f"exec {sys.executable} {MOCK_ENGINE} none {tmp_path / version}"])
        (tree / "source.sh").chmod(0o755)

    write_source("old")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Base"]):
        subprocess.run([*git, *arguments], check=True)
    write_source("new")
    shutil.copy(tree / "source.sh", tree / "engine")
    command = [*LAB, "test", "--depth", 2, "--games", 2, "--concurrency", 1, "--out", tmp_path / "out"]
    for program in ("./engine", link / "engine"):
        assert "the working tree's program" in refusal(command, "--run", program)
    said = run(command, "--build", f"cp {link}/source.sh engine", "--run", link / "engine").stdout
    assert "at depth 2" in said
    assert all("go depth 2" in (tmp_path / version).read_text() for version in ("old", "new"))


@pytest.mark.skipif(not shutil.which("make") or sys.platform == "win32", reason="needs make and a POSIX shell")
@slow
def test_openbench_keeps_only_the_launcher(tree, tmp_path):
    shutil.copy(ROOT / "Makefile", tree)
    shutil.copytree(ROOT / "tuning", tree / "tuning")
    launcher, weights = tmp_path / "Plywood-ABC", tree / "eval/weights/classic.toml"
    (cache := tmp_path / "cache").mkdir()
    for build in cache_folder().glob("*.build"):
        shutil.copy(build, cache)
    flags = [f"EXE={launcher}", "CC=gcc", f"EVALFILE={weights}", f"PYTHON={sys.executable}", f"PLYWOOD_CACHE={cache}"]
    run(["make", "-j", *flags], cwd=tree)
    shutil.rmtree(tree)
    shutil.rmtree(cache / "copies")
    assert "39.00" in run([launcher], input="eval\n").stdout
    book = write(tmp_path / "book.epd", ["4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -"])
    one, again, other = (
        run([launcher, f"genfens 5 seed {2**63} book {name}", "quit"]).stdout for name in (None, None, book)
    )
    boards = [chess.Board(line.removeprefix("info string genfens ")) for line in (one + other).splitlines()]
    assert one == again and len({board.fen() for board in boards}) == 10
    assert [bool(board.rooks) for board in boards] == [True] * 5 + [False] * 5


def test_a_copy_has_every_kind_of_file_but_no_litter(tree):
    before = set(read_sources(tree))
    for name in ("eval/new/deep/table.bin", "eval/LICENCE", "eval/__pycache__/a.pyc", "eval/.a.py.swp", "eval/a.py~"):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).touch()
    assert set(read_sources(tree)) - before == {"eval/new/deep/table.bin", "eval/LICENCE"}
