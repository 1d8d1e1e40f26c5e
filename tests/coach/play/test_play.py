"""Whole games in a real browser, against a real `plywood play`."""

import http.client
import json
import os
import urllib.error
import urllib.request
from contextlib import ExitStack, closing, contextmanager

import chess
import pytest

from chess_core.notation import read_games

from browser import DESKTOP, await_text, drag, men_on, photograph, serving, tap, type_move, visiting
from helpers import PLYWOOD, run, slow

pytestmark = slow

PETROV = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 3"
NEARLY_OUT_OF_TIME = """[White "You"] [Black "Plywood 1200"] [Date "2026.01.01"] [TimeControl "60+0"]
1. e4 {[%clk 0:00:00.5]} e5 {[%clk 0:00:59]} *"""
SMALL_CONTROLS = """() => [...document.querySelectorAll("button, select, summary, a, input:not([type=checkbox])")]
    .filter((one) => one.checkVisibility() && Math.min(one.offsetWidth, one.offsetHeight) < 44)
    .map((one) => one.outerHTML)"""


def press(page, button):
    """By the keyboard."""
    page.wait_for_selector(f"{button}:enabled").press("Enter")


def ask_for_game(page, fen="", minutes="", increment="", side="white", coach=False):
    if page.is_visible("#new"):
        press(page, "#new")
    page.check(f"[name=side][value={side}]")
    page.check("[name=clock][value=other]")
    page.fill("[name=minutes]", minutes)
    page.fill("[name=increment]", increment)
    page.eval_on_selector("#more", "more => { more.open = true; }")
    page.fill("[name=fen]", fen)
    page.set_checked("[name=coach]", coach)
    press(page, "#start")


def start(page, *setup, **more):
    ask_for_game(page, *setup, **more)
    page.wait_for_selector("#setup", state="hidden")


def await_plies(page, count):
    page.wait_for_function("count => document.querySelectorAll('#moves .move').length === count", arg=count)


@contextmanager
def holding(page, action):
    """The page's next request for the action reaches the program only afterwards, however slow the machine is."""
    held, pattern = [], f"**/api/game/{action}"
    page.route(pattern, lambda route: held.append(route))
    yield
    while not held:
        page.wait_for_timeout(10)
    with page.expect_response(pattern):
        held[0].continue_()
    page.unroute(pattern)


def saved(folder):
    return [next(read_games(path)) for path in sorted(folder.glob("games/*.pgn"), key=os.path.getmtime)]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    with serving(folder) as url:
        yield folder, url


def test_each_end_of_a_game_on_a_phone(served):
    folder, url = served
    with visiting(url) as page:
        assert men_on(page) == chess.Board().piece_map()
        photograph(page, "play-first-phone")
        ask_for_game(page, "8/8/8/8 w")
        await_text(page, "#refusal", "no position in FEN")
        refusal, button = (page.locator(one).bounding_box() for one in ("#refusal", "#start"))
        assert 0 < refusal["y"] + refusal["height"] <= button["y"] < 640
        assert page.evaluate(SMALL_CONTROLS) == []
        ask_for_game(page, increment="2")
        await_text(page, "#refusal", "give the minutes")

        start(page, "8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
        assert page.inner_text("#lower .material") == "+1"
        tap(page, "f7", "f8")
        page.wait_for_selector(".promotion:visible")
        photograph(page, "play-promotion")
        page.click(".promotion >> text=Rook")
        await_text(page, "#status", "Plywood played Kh6")
        assert page.evaluate(SMALL_CONTROLS) == []
        tap(page, "f8", "h8")
        await_text(page, "#result", "You wonBy checkmate")
        assert page.get_attribute("#board .check", "data-square") == str(chess.H6)
        photograph(page, "play-mate")
        page.click("#moves >> text=f8=R")
        assert men_on(page) == chess.Board("5R2/7k/5K2/8/8/8/8/8").piece_map()
        press(page, "#rematch")
        await_plies(page, 0)
        press(page, "#new")
        assert page.input_value("[name=fen]") == "" and page.is_hidden("#refusal")

        start(page, "8/8/8/8/8/6k1/5r2/7K b - - 0 1", side="black")
        type_move(page, "Rg2")
        await_text(page, "#result", "A drawBy stalemate")

        start(page, minutes="0.03")
        assert page.inner_text("#lower .clock.low") == "0:02.0"
        (folder / "games" / "2026-01-01-000000.pgn").write_text(NEARLY_OUT_OF_TIME)
        page.goto(f"{url}games")
        page.click(".game:has-text('Jan 1, 2026') a")
        await_text(page, "#result", "You lostOn time")

        start(page, "3qk3/8/8/8/8/8/8/4K3 b - - 0 1", side="black")
        press(page, "#draw")
        await_text(page, "#result", "By agreement")
    mate, stalemate, _, flag = saved(folder)[-4:]  # A file that Plywood did not write goes on in a copy.
    assert mate.end().board().is_checkmate() and mate.next().san() == "f8=R" and mate.headers["Result"] == "1-0"
    assert stalemate.headers["Result"] == "1/2-1/2"
    assert (flag.headers["Result"], flag.headers["Termination"]) == ("0-1", "time forfeit")


def test_a_typed_move_is_played_or_is_told_what_it_lacks(served):
    with visiting(served[1], DESKTOP) as page:
        start(page, "7k/2P3pp/8/8/8/8/3B4/R3R1K1 w - - 0 1")
        for typed, refusal in {
            "Rd1": "Rd1 can mean Rad1 or Red1.",
            "c8": "c8 can mean c8=B or c8=N or c8=Q# or c8=R#.",
            "b2c3": "b2c3 is not a legal move here.",
            "Ke5": "Ke5 is not a legal move here.",
        }.items():
            type_move(page, typed)
            assert page.eval_on_selector("#typed", "field => field.validationMessage") == refusal
        type_move(page, "Raa2")
        await_plies(page, 2)
        page.keyboard.press("Home")
        assert chess.A1 in men_on(page)


def test_the_coach_premoves_and_double_clicks(served):
    with visiting(served[1], DESKTOP) as page:
        start(page, PETROV, minutes="10", coach=True)
        page.click("#hint")
        await_text(page, "#status", "Hint: ")
        assert page.locator("#board .arrow").count() == 1
        with holding(page, "hint"):
            press(page, "#hint")
            with holding(page, "move"):
                drag(page, "b1", "c3")
                type_move(page, "a3")
                await_text(page, "#status", "a3 is played next")
            page.wait_for_selector("#moves .move:text-is('a3')")
        page.wait_for_selector("#status:has-text('Plywood played'), #retry:visible")
        assert not page.locator("#board .arrow:not(.threat)").count()
        page.dblclick("#take-back:visible, #retry:visible")
        await_plies(page, 2)
        page.dblclick("#resign")
        press(page, "#keep-playing")
        assert page.locator("#moves .move").count() == 2
        press(page, "#take-back")
        await_plies(page, 0)

        drag(page, "d1", "h5")
        await_text(page, "#advice", "Qh5 hangs the queen on h5")
        assert page.locator("#board .threat").count() == 1 and not page.locator(".clock.running").count()
        photograph(page, "play-coach")
        press(page, "#play-on")
        await_text(page, "#status", "Plywood played")
        press(page, "#resign")
        press(page, "#confirm")
        await_text(page, "#result", "You lostBy resignation")
        page.click("#review")
        page.click("#next-fault")
        assert "hangs the queen on h5" in page.inner_text("#comment")
        page.click("#nav >> text=Play")
        await_text(page, "#drills-due", "due")


def test_a_game_outlasts_a_reload_a_kill_and_another_game(tmp_path):
    first = ExitStack()
    url = first.enter_context(serving(tmp_path))
    with first, visiting(url, DESKTOP | {"color_scheme": "dark"}) as page:
        page.check("[name=clock][value='10+0']")
        page.uncheck("[name=coach]")
        photograph(page, "play-first-dark")
        drag(page, "e2", "e4")
        await_text(page, "#status", "Plywood played")
        with holding(page, "move"):
            drag(page, "g1", "f3")
            drag(page, "h2", "h3")
            assert page.locator("#board .premove").count() == 2
        await_plies(page, 6)
        for plies in (4, 2):
            press(page, "#take-back")
            await_plies(page, plies)
        with page.expect_request("**/look-away"):
            press(page, "#new")  # The form hides the clock.
        press(page, "#cancel")
        after_one = men_on(page)
        page.reload()
        assert men_on(page) == after_one and after_one[chess.E4] == chess.Piece.from_symbol("P")
        second = run(PLYWOOD, "play", "--no-browser", ok=False, env={"PLYWOOD_DATA": str(tmp_path)})
        assert f"running already, at {url}" in second.stderr

        first.close()
        draft = tmp_path / "games" / ".current.json.1.plywood-draft"
        draft.touch()
        page.wait_for_selector("#offline")
        with serving(tmp_path, url.strip("/").rpartition(":")[2]):
            page.wait_for_selector("#offline", state="hidden")
            assert men_on(page) == after_one and not draft.exists()
            start(page)
            page.click("#nav >> text=Games")
            page.click("text=Resume")
            page.wait_for_selector("#lower .clock.running")
            page.focus("#board")
            for key in ("Enter", "ArrowLeft", "Enter", "ArrowUp", "Enter"):  # d3
                page.keyboard.press(key)
            await_plies(page, 4)
            photograph(page, "play-dark")
            (game,) = saved(tmp_path)
            assert chess.D2 not in men_on(page) and game.next().san() == "e4" and game.end().ply() >= 3


def test_strangers_and_bad_requests_are_refused(served):
    def status(path, body=None, **headers):
        request = urllib.request.Request(served[1] + path, body and body.encode(), {"Content-Type": "application/json"})
        request.headers |= headers
        try:
            with urllib.request.urlopen(request) as reply:
                return reply.status
        except urllib.error.HTTPError as error:
            with error:
                return error.code

    new, own = json.dumps({"setup": {}}), served[1].rstrip("/")
    assert status("games") == status("api/game/new", new, Origin=own) == 200
    assert status("", Host="example.invalid") == status("api/game/new", new, Origin="null") == 403
    assert status("api/games/add", "1. e4", Origin="http://example.invalid") == 403
    assert status("games/current.json") == 404
    assert status("api/game/new", '{"setup": {"level": 1}}') == status("api/game/move", "[1]") == 400
    assert status("api/game/resume", '{"name": "../x"}') == status("api/review/why", "{") == 400


def test_too_large_an_upload_is_refused_before_it_is_sent(served):
    with closing(http.client.HTTPConnection(served[1].split("/")[2])) as connection:
        connection.request("POST", "/api/games/add", headers={"Content-Length": "20000002"})
        assert connection.getresponse().status == 413
