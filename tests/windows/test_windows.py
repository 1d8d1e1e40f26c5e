"""What can go wrong on Windows alone. `.ci/windows` runs this under Wine. None of it needs the compiled engine."""

import locale
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tuning.match.engines.notation import parse_engine

from helpers import LAB, Uci, run, wait_until, write
from matches import games_played, mock, results

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def test_a_clocked_match_is_killed_and_resumed_while_its_files_are_open(tmp_path):
    engines = [mock(extra="name=Šolc-Ωmega"), mock("other")]
    command = [*LAB, "match", *engines, "--tc", "20+1", "--draw", "1,8,0", "--games", "16", "--out", str(tmp_path)]
    with subprocess.Popen([*command, "--concurrency", "1"]) as first:
        wait_until(lambda: games_played(tmp_path) > 1)
        first.kill()
    assert games_played(tmp_path) < 16
    with (tmp_path / "results.json").open(), (tmp_path / "games.pgn").open():
        done = run(command, "--concurrency", 1, env={"PYTHONUTF8": "0"})
    assert "Šolc-Ωmega against Mock" in done.stdout
    assert results(tmp_path)["games"] == 16 and not any(engine["forfeits"] for engine in results(tmp_path)["engines"])


def test_more_workers_than_windows_allows(tmp_path):
    done = run(
        LAB,
        "extract",
        write(tmp_path / "a.pgn", ["1. e4 1-0"]),
        "--concurrency",
        70,
        "--out",
        tmp_path / "out",
        ok=False,
    )
    assert "Windows allows 61" in done.stderr and "no quiet position" in done.stderr


def test_a_program_is_found_without_its_suffix_and_past_an_apostrophe(tmp_path):
    (tmp_path / "O'Brien").mkdir()
    program = Path(shutil.copy(sys.executable, tmp_path / "O'Brien" / "fish-1.2.exe"))
    for text in (str(program.with_suffix("")), f"cmd={program}", f"cmd=fish-1.2 dir={program.parent}"):
        assert parse_engine(text).command_line() == [str(program)]


@pytest.mark.parametrize("encoding", ["utf-8", locale.getencoding()])
def test_a_path_in_the_systems_code_page(encoding, tmp_path):
    name = bytes([0x80, 0x8A, 0xE9, 0xF1]).decode(locale.getencoding(), "ignore") + "s.log"
    with Uci() as uci:
        uci.send(f"setoption name Debug Log File value {tmp_path / name}".encode(encoding), "d")
        uci.until("Checkers")
    assert (tmp_path / name).exists()
