"""The games that release 4's `play` saved. Every later release must open them, and leave their files as they are."""

import json
import urllib.request

import pytest

from browser import serving
from releases import FORMATS, restore

VERSION_4 = FORMATS / "4"
MATED, ABANDONED, IN_PROGRESS = "2026-12-31-222954", "2026-12-31-222959", "2026-12-31-223002"
RESIGNED = "2026-12-31-223019"


def ask(url, action, **body):
    request = urllib.request.Request(
        f"{url}api/{action}", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def listed(url):
    return [(game["name"], game["canResume"]) for game in ask(url, "games/list")["games"]]


def moves_of(game):
    return " ".join(move.partition(":")[2] for move in game["moves"].split())


def assert_unchanged(source, games, *names):
    for name in names:
        assert (games / f"{name}.pgn").read_bytes() == (source / f"{name}.pgn").read_bytes()


def test_a_game_in_progress_goes_on_with_its_clocks(tmp_path):
    games = restore(VERSION_4 / "unfinished/games", tmp_path / "games")
    with serving(tmp_path) as url:
        game = ask(url, "game/watch")["state"]["game"]
        assert listed(url) == [(IN_PROGRESS, True), (ABANDONED, True), (MATED, False)]
        assert ask(url, "game/resume", name=ABANDONED)["state"]["game"]["moves"]
    assert moves_of(game) == "d4 Nf6 h3 g6 Nc3 Bg7 e4 O-O Nf3" and not game["outcome"]
    setup = {"side": False, "level": 1400, "style": "solid", "seconds": 600, "increment": 2.5, "has_coach": True}
    assert game["setup"].items() >= setup.items()
    white, black = (player["seconds"] for player in game["players"])
    assert white == pytest.approx(606.9, abs=0.1)
    assert 500 < black < 602.8  # It had 605.9 s, and had spent 3.1 of them on this move.
    assert_unchanged(VERSION_4 / "unfinished/games", games, MATED, ABANDONED, IN_PROGRESS)


def test_a_finished_game_keeps_its_result(tmp_path):
    games = restore(VERSION_4 / "games", tmp_path / "games")
    with serving(tmp_path) as url:
        game = ask(url, "game/watch")["state"]["game"]
        assert listed(url) == [(RESIGNED, False)] and moves_of(game) == "e4 d5 Nf3 d4"
    assert "resign" in game["outcome"]["how"]
    assert_unchanged(VERSION_4 / "games", games, RESIGNED)
