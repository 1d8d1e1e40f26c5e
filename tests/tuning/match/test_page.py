import subprocess
import time

import psutil

from chess_core.notation import read_games

from browser import DESKTOP, men_on, opened, photograph
from helpers import LAB, PATIENCE, run, slow, wait_until
from matches import mock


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
        page.select_option("#engine", label="crasher")
        page.select_option("#result", "lost")
        assert page.locator("#games tr").count() == 4
        page.click("#games tr")
        assert (tmp_path / page.get_attribute("#viewer-title a", "href")).is_file()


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
