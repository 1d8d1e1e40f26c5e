"""Whole games in a real browser, against a real `plywood play`."""

import http.client
import json
import os
import subprocess
from contextlib import contextmanager

import chess
import pytest

from chess_core.notation import read_games

from browser import DESKTOP, PHONE, assert_fits, chromium, men_on, middle_of, photograph
from helpers import PLYWOOD, run


@contextmanager
def serving(folder, port=0):
    command, environment = [*PLYWOOD, "play", "--no-browser", "--port", str(port)], {"PLYWOOD_DATA": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield int(process.stdout.readline().strip("/\n").rpartition(":")[2])
        finally:
            process.kill()


@contextmanager
def visiting(port, device=PHONE):
    with chromium() as browser:
        page, faults, url = browser.new_context(**device).new_page(), [], f"http://127.0.0.1:{port}/"
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.set_default_timeout(120_000)
        page.goto(url)
        yield page
        assert not faults
        assert_fits(page)


def ask_for_game(page, fen="", minutes="", side="white", level="1500", coach=False):
    if page.is_visible("#new"):
        page.click("#new")
    page.select_option("[name=side]", side)
    page.select_option("[name=level]", level)
    page.fill("[name=fen]", fen)
    page.fill("[name=minutes]", minutes)
    page.set_checked("[name=coach]", coach)
    page.click("#start")


def start(page, *setup, **more):
    """Until the form has gone, the status is the last game's."""
    ask_for_game(page, *setup, **more)
    page.wait_for_selector("#setup", state="hidden")


def await_status(page, words):
    page.wait_for_selector(f"#status:has-text('{words}')")


def tap(page, *squares):
    for square in squares:
        page.touchscreen.tap(*middle_of(page, square))


def type_move(page, move):
    page.fill("#typed", move)
    page.keyboard.press("Enter")


def saved(folder):
    return [next(iter(read_games(path))) for path in sorted(folder.glob("games/*.pgn"), key=os.path.getmtime)]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    with serving(folder) as port:
        yield folder, port


def test_each_end_of_a_game_on_a_phone(served):
    folder, port = served
    with visiting(port) as page:
        ask_for_game(page, "8/8/8/8 w")
        page.wait_for_selector("#refusal:has-text('FEN')")
        photograph(page, "play-setup")

        start(page, "8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
        await_status(page, "Your move")
        tap(page, "f7", "f8")
        page.wait_for_selector(".promotion:visible")
        photograph(page, "play-promotion")
        page.click(".promotion >> text=Rook")
        await_status(page, "Plywood played Kh6")
        tap(page, "f8", "h8")
        await_status(page, "White wins by checkmate")
        photograph(page, "play-mate")

        start(page, "8/8/8/8/8/6k1/5r2/7K b - - 0 1", side="black")
        await_status(page, "Your move")
        type_move(page, "Rg2")
        await_status(page, "Drawn by stalemate")

        start(page, minutes="0.06")
        await_status(page, "Your move")
        tap(page, "e2", "e4")
        await_status(page, "Black wins on time")

        start(page, "3qk3/8/8/8/8/8/8/4K3 b - - 0 1", side="black")
        await_status(page, "Your move")
        page.click("#draw")
        await_status(page, "Drawn by agreement")
    mate, stalemate, flag = saved(folder)[-3:]
    assert mate.end().board().is_checkmate() and mate.next().san() == "f8=R" and mate.headers["Result"] == "1-0"
    assert stalemate.headers["Result"] == "1/2-1/2"
    assert (flag.headers["Result"], flag.headers["Termination"]) == ("0-1", "time forfeit")


def test_the_coach_a_hint_resignation_and_the_review(served):
    fen = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 3"
    with visiting(served[1]) as page:
        start(page, fen, coach=True)
        await_status(page, "Your move")
        tap(page, "d1", "h5")
        await_status(page, "hangs the queen on h5")
        photograph(page, "play-coach")
        page.click("#retry")
        await_status(page, "Your move")
        assert men_on(page) == chess.Board(fen).piece_map()
        page.click("#hint")
        await_status(page, "Hint: ")
        assert page.locator("#board .arrow").count() == 1
        page.click("#draw")
        await_status(page, "declines")
        tap(page, "d1", "h5")
        page.click("#play-on")
        await_status(page, "Plywood played")
        page.click("#resign")
        page.click("#resign")
        await_status(page, "Black wins by resignation")
        page.click("#review")
        page.click("#next-fault")
        assert "hangs the queen on h5" in page.inner_text("#comment")


def test_a_reload_and_a_restart_find_the_game_and_a_move_can_be_taken_back(tmp_path):
    first = serving(tmp_path)
    with first as port, visiting(port, DESKTOP) as page:
        start(page, minutes="10")
        await_status(page, "Your move")
        page.mouse.move(*middle_of(page, "e2"))
        page.mouse.down()
        page.mouse.move(*middle_of(page, "e4"), steps=3)
        page.mouse.up()
        await_status(page, "Plywood played")
        after_one = men_on(page)
        assert after_one[chess.E4] == chess.Piece.from_symbol("P")
        photograph(page, "play-desktop")
        page.reload()
        assert men_on(page) == after_one
        second = run(PLYWOOD, "play", "--no-browser", ok=False, env={"PLYWOOD_DATA": str(tmp_path)})
        assert "running already" in second.stderr

        first.gen.close()
        await_status(page, "not running")
        with serving(tmp_path, port):
            await_status(page, "Plywood played")
            assert men_on(page) == after_one == saved(tmp_path)[0].end().board().piece_map()
            page.focus("#board")
            for key in ("Enter", "ArrowLeft", "Enter", "ArrowUp", "Enter"):  # d3
                page.keyboard.press(key)
            page.wait_for_selector("#moves .move:nth-child(4)")
            assert chess.D2 not in men_on(page)
            page.click("#take-back")
            page.wait_for_selector("#moves .move:nth-child(3)", state="detached")
            assert men_on(page) == after_one and len(list(saved(tmp_path)[0].mainline())) == 2


def test_strangers_and_bad_requests_are_refused(served):
    def status(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", served[1])
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"} | headers)
        with connection.getresponse() as response:
            connection.close()
            return response.status

    new = json.dumps({"setup": {}})
    assert status("/state") == status("/new", new, Origin=f"http://127.0.0.1:{served[1]}") == 200
    assert status("/", Host=f"example.invalid:{served[1]}") == status("/new", new, Origin="null") == 403
    assert status("/new", new, Origin="http://example.invalid") == 403
    assert status("/games/current.json") == 404
    for path, body in (("/new", '{"setup": {"level": 1}}'), ("/move", "[]"), ("/review", '{"name": "../x"}')):
        assert status(path, body) == 400
