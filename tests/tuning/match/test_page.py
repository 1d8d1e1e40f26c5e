import subprocess
import time

import psutil
import pytest

from chess_core.notation import read_games
from tuning.match.engines.spec import EngineSpec
from tuning.match.ledger import Ledger, recorded_games
from tuning.match.scores.standings import Standings

from browser import DESKTOP, men_on, middle_of, opened, photograph
from helpers import LAB, PATIENCE, run, slow, wait_until
from matches import QUICK, mock


def test_games_are_filtered_and_opened_on_a_phone(tmp_path):
    name = "<img/src=x/onerror=alert(1)>"
    engines = [f"cmd=plywood name={name} nodes=20", "cmd=plywood name=strong nodes=3000", mock("crash", "name=crasher")]
    run(LAB, "match", *engines, "--nodes", 1, "--games", 2, "--resign", "3,500", "--out", tmp_path)
    with opened(tmp_path / "report.html") as page:
        assert page.locator("#games tr").count() == 6 and f"{name} (lost the pair 0-2)" in page.inner_text("#games tr")
        photograph(page, "match-phone")
        page.click("#games tr")
        page.click("#last")
        page.reload()
        page.wait_for_selector("#board use")
        game = next(game for game in read_games(tmp_path / "games.pgn") if "crasher" not in game.headers.values())
        assert men_on(page) == game.end().board().piece_map() and "depth" in page.inner_text("#scores")
        photograph(page, "match-game")
        decisive = sum(game.headers["Result"] != "1/2-1/2" for game in read_games(tmp_path / "games.pgn"))
        page.select_option("#result", "won")
        assert page.locator("#games tr").count() == decisive
        page.select_option("#engine", label="crasher")
        page.select_option("#result", "lost")
        assert page.locator("#games tr").count() == 4
        page.click("#games tr")
        assert (tmp_path / page.get_attribute("#viewer-title a", "href")).is_file()


@pytest.mark.usefixtures("undrawn")
def test_the_tables_follow_while_a_game_stays_open(tmp_path):
    run(LAB, "match", mock(), mock("crash", "name=<i>"), *QUICK, "--games", 6, "--out", tmp_path / "played")
    games = list(recorded_games(tmp_path / "played"))
    engines = [EngineSpec("mock", name=name) for name in ("Mock", "<i>")]
    ledger = Ledger(tmp_path, engines, Standings(["Mock", "<i>"], None), len(games))
    ledger.add(games[0])
    ledger.open()
    with ledger.scripts.live(), opened(tmp_path / "report.html") as page:
        page.click("#tables summary:visible")
        page.click("#games tr")
        page.click("#flip")
        before = page.locator("#board").bounding_box(), middle_of(page, "a1")
        for game in games[1:]:
            ledger.add(game)
        ledger.open()
        page.wait_for_selector("#standings >> text=6 won")
        assert page.locator("#games tr").count() == 6 and "2. <i>" in page.inner_text("#standings")
        assert page.locator("#board").bounding_box() == pytest.approx(before[0], abs=1)
        assert middle_of(page, "a1") == pytest.approx(before[1], abs=1) and page.locator("details[open]").count() == 1


@slow
def test_games_in_progress_are_shown_until_the_run_is_killed(tmp_path):
    command = [*LAB, "match", "plywood", "plywood", "--movetime", "0.3", "--concurrency", "1", "--out", tmp_path]
    match = psutil.Popen(command, stderr=subprocess.DEVNULL)
    try:
        wait_until((tmp_path / "report.html").exists)
        with opened(tmp_path / "report.html", DESKTOP) as page:
            page.wait_for_selector("#live use", timeout=1000 * PATIENCE)
            assert not page.is_visible("#stopped")
            photograph(page, "match-live")
            match.kill()
            page.clock.set_fixed_time(time.time() + 60)
            page.wait_for_selector("#stopped")
    finally:
        match.kill()
        match.wait()


@slow
def test_an_open_page_notices_a_resume_and_its_end(tmp_path):
    command = [*LAB, "match", mock(), mock("slow"), "--nodes", "1", "--draw", "1,3,0", "--out", tmp_path, "--games"]
    run(command, 2)
    with opened(tmp_path / "report.html") as page, subprocess.Popen([*command, "8", "--concurrency", "1"]):
        # The count can be full before the page has reloaded for the last time.
        page.wait_for_selector("body:not(:has(#playing)) >> text=8 of 8 games", timeout=1000 * PATIENCE)
        page.wait_for_selector("#games tr >> nth=7")
