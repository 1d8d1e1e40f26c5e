"""The games that release 4's `play` saved. Every later release must open them, and leave their files as they are."""

import json
import os
import subprocess
import urllib.request

import pytest

from helpers import PLYWOOD
from releases import FORMATS, restore

VERSION_4 = FORMATS / "4"
MATED, ABANDONED, IN_PROGRESS = "2026-12-31-222954", "2026-12-31-222959", "2026-12-31-223002"
RESIGNED = "2026-12-31-223019"


def first_state(data_folder):
    """What the page is told when `plywood play` starts with this data folder."""
    command, environment = [*PLYWOOD, "play", "--no-browser", "--port", "0"], {"PLYWOOD_DATA": str(data_folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            url = process.stdout.readline().split()[-1]
            with urllib.request.urlopen(f"{url}state") as reply:
                return json.load(reply)
        finally:
            process.kill()


def moves_of(game):
    return " ".join(move.partition(":")[2] for move in game["moves"].split())


def assert_unchanged(source, games, *names):
    for name in names:
        assert (games / f"{name}.pgn").read_bytes() == (source / f"{name}.pgn").read_bytes()


def test_a_game_in_progress_goes_on_with_its_clocks(tmp_path):
    games = restore(VERSION_4 / "unfinished/games", tmp_path / "games")
    state = first_state(tmp_path)
    game = state["game"]
    assert state["games"] == [IN_PROGRESS, ABANDONED, MATED]
    assert moves_of(game) == "d4 Nf6 h3 g6 Nc3 Bg7 e4 O-O Nf3" and not game["ending"]
    setup = {"side": False, "level": 1400, "style": "solid", "seconds": 600, "increment": 2.5, "has_coach": True}
    assert game["setup"].items() >= setup.items()
    white, black = game["clocks"]
    assert white == pytest.approx(606.9, abs=0.1)
    assert 500 < black < 602.8  # It had 605.9 s, and had spent 3.1 of them on this move.
    assert_unchanged(VERSION_4 / "unfinished/games", games, MATED, ABANDONED)


def test_a_finished_game_keeps_its_result(tmp_path):
    games = restore(VERSION_4 / "games", tmp_path / "games")
    state = first_state(tmp_path)
    assert state["games"] == [RESIGNED] and moves_of(state["game"]) == "e4 d5 Nf3 d4"
    assert "resign" in state["game"]["ending"]
    assert_unchanged(VERSION_4 / "games", games, RESIGNED)
