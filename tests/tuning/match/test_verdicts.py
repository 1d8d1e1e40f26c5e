"""What a match concludes, and how it says so."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import chess
import pytest

from chess_core.facts.outcome import Outcome, Termination
from tuning.match.game.record import Forfeit, GameRecord
from tuning.match.schedules import Swiss
from tuning.match.scores.standings import Standings
from tuning.match.scores.wording import headline, sentence, status

from browser import opened, photograph
from helpers import LAB, refusal, run, shared, slow, wait_until, write
from matches import COLD, MOCK_ENGINE, QUICK, games_played, mock, results


def test_a_test_that_forfeits_decide_gives_no_verdict(tmp_path):
    said = run(LAB, "match", mock(), mock("crash"), *QUICK, "--sprt", "0,100", "--out", tmp_path, cwd=tmp_path).stdout
    assert "No verdict" in said.splitlines()[0] and "crash" in said.splitlines()[0] and "accepted" not in said
    with opened(tmp_path / "report.html") as page:
        assert page.inner_text(".verdict").startswith("No verdict")
        photograph(page, "match-void")


def standings_after(games, names="ab"):
    """Each letter is a game of a's: it wins on the board (w), its rival crashes (c), or it is drawn (d)."""
    standings = Standings(list(names), None)
    for number, letter in enumerate(games):
        side = chess.COLORS[number % 2]
        outcome = Outcome(
            Termination.CRASH if letter == "c" else Termination.ADJUDICATION, None if letter == "d" else side
        )
        forfeit = Forfeit(not side, "died") if letter == "c" else None
        rival = names[1 + number // 2 % (len(names) - 1)]
        players = ("a", rival) if side == chess.WHITE else (rival, "a")
        standings.add(GameRecord(number, *players, outcome, forfeit))
    return standings


@pytest.mark.parametrize(
    ("games", "is_shown", "elo"),
    [
        ("c" * 20, False, "no Elo (every pair had a forfeit)"),
        ("c" * 20 + "d" * 20, False, "LOS 50.0% in the pairs without a forfeit"),
        ("cc" + "w" * 20, True, "Elo at least +"),
    ],
)
def test_forfeits_are_no_proof_of_strength(games, is_shown, elo):
    standings = standings_after(games)
    assert ("sure to be the stronger" in sentence(standings)) == ("Elo" in status(standings)) == is_shown
    assert elo in headline(standings) and standings.first.as_json()["decided_by_forfeits"] != is_shown
    assert ("beyond what chance" in sentence(standings_after(games, "abc"))) == is_shown


def test_a_bye_counts_when_its_round_is_over():
    standings = standings_after("d", "abc")
    legs = Swiss(2).legs(standings.names, 1, standings.rounds)
    next(legs)
    assert standings.points("c") == 0 and sentence(standings).startswith("a and b share the lead")
    legs.send([1])
    assert standings.points("c") == 2


@pytest.mark.usefixtures("undrawn")
def test_a_tie_is_shared(tmp_path):
    engines = [mock(extra=f"name={name}") for name in "abcd"]
    said = run(LAB, "match", *engines, *QUICK, "--swiss", 2, "--games", 2, "--out", tmp_path).stdout
    assert "a, b, c and d share first place" in said


@pytest.mark.usefixtures("undrawn")
def test_an_illegal_line_gets_one_warning(tmp_path):
    done = run(LAB, "match", mock(), mock("dreamer", "name=dreamer"), *QUICK, "--games", 4, "--out", tmp_path)
    assert done.stdout.count("dreamer gave a PV with an illegal move") == 1 and results(tmp_path)["games"] == 4


def test_tables_without_results_are_refused(tmp_path):
    shutil.copy(next(shared("data").rglob("KRvK.rtbz")), tmp_path)
    assert "rtbw" in refusal(LAB, "match", mock(), mock(), *QUICK, "--tb", tmp_path, "--out", tmp_path / "out")


@pytest.mark.usefixtures("undrawn")
def test_one_line_with_stale_rights_makes_no_match_chess960(tmp_path):
    book = write(tmp_path / "book.epd", ["r4rk1/ppp2ppp/8/8/8/8/PPP2PPP/R4RK1 w KQkq - 0 10"])
    run(LAB, "match", mock(), mock("b"), *QUICK, "--games", 2, "--openings", book, "--out", tmp_path / "out")
    text = (tmp_path / "out/games.pgn").read_text()
    assert "R4RK1 w - -" in text and "960" not in text.replace("0.960", "")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@slow
def test_an_early_stall_excuses_no_later_loss_on_time(tmp_path):
    engines = [mock(extra=f"arg=log:{tmp_path / 'log'} tc=60", **COLD), mock("slow", "tc=1", **COLD)]
    command = [*LAB, "match", *engines, "--games", "2", "--concurrency", "1", "--out", tmp_path / "out"]
    with subprocess.Popen(command, start_new_session=True, stdout=subprocess.PIPE, text=True) as match:
        wait_until(lambda: (tmp_path / "log").exists() and "go " in (tmp_path / "log").read_text())
        os.killpg(match.pid, signal.SIGSTOP)
        time.sleep(0.2)
        os.killpg(match.pid, signal.SIGCONT)
        assert "played again" not in match.stdout.read()
    assert games_played(tmp_path / "out") == 2


@slow
def test_tablebases_stall_no_game_on_a_clock(tmp_path):
    book = write(tmp_path / "book.epd", ["8/8/8/3k4/8/8/8/Q3K3 b - -"])
    engines = [mock(extra=f"arg=log:{tmp_path / 'log'}", **COLD), mock(**COLD)]
    flags = ["--tb", shared("data/syzygy"), "--tc", 9, "--games", 2, "--openings", book, "--concurrency", 1]
    said = run(LAB, "match", *engines, *flags, "--out", tmp_path / "out", cwd=tmp_path).stdout
    assert "played again" not in said and (tmp_path / "log").read_text().count("go ") == 1


@pytest.mark.usefixtures("undrawn")
def test_a_rebuilt_engine_does_not_resume_a_tuning_run(tmp_path):
    script = Path(shutil.copy(MOCK_ENGINE, tmp_path))
    command = [
        *LAB,
        "spsa",
        "--engine",
        mock(script=script),
        "--param",
        "Skill",
        "--nodes",
        1,
        "--out",
        tmp_path / "out",
    ]
    run(command, "--iterations", 1)
    script.write_text(script.read_text() + "# Rebuilt.\n")
    assert "--allow-changed" in refusal(command, "--iterations", 2)
    run(command, "--iterations", 2, "--allow-changed")
