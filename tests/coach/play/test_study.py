"""From a file of games to its reviews and drills, in a real browser."""

import json
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path

import chess

from browser import await_text, men_on, photograph, serving, tap, type_move, visiting
from helpers import slow

pytestmark = slow

EXPORTS = Path(__file__).with_name("exports.pgn")
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "letter.txt"));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def let_days_pass(folder, days):
    """By moving all that has happened back."""
    file = folder / "games" / "drills.json"
    progress = json.loads(file.read_text())
    for memory in progress["drills"].values():
        for name in ("first_asked", "last_asked", "due"):
            memory[name] = (datetime.fromisoformat(memory[name]) - timedelta(days)).isoformat()
    file.write_text(json.dumps(progress))


def add_games(page):
    page.click("#nav >> text=Games")
    page.set_input_files("#file", {"name": "big.pgn", "mimeType": "text/plain", "buffer": b" " * 20_000_001})
    await_text(page, "#refusal", "up to 20 MB")
    page.set_input_files("#file", EXPORTS)
    await_text(page, "#added", "Added 3 games")
    assert "Game 3 (Wood_Pusher – third), line 52: illegal move 2. Ke3." in page.inner_text("#bad-games")
    page.wait_for_selector("#names button")
    photograph(page, "games-added")
    page.click("#own-name button")
    await_text(page, "#refusal", "give the name")
    page.click("#names >> text=I am Wood_Pusher (3 games)")
    await_text(page, ".game", "LostMar 14, 2026")
    page.click("#paste")
    page.fill("#pasted", EXPORTS.read_text())
    page.click("#pasting button")
    await_text(page, "#added", "Skipped 3 duplicates")
    page.evaluate(DROP, "Dear all")
    await_text(page, "#refusal", "letter.txt holds no game")
    page.wait_for_selector("#reviewing", state="hidden")
    assert page.locator(".game").count() == 3 and "<b>second</b> 1210" in page.inner_text("#games")
    photograph(page, "games")


def explore_a_review(page):
    page.fill("#search", "petrov fírst")
    await_text(page, "#count", "1 game")
    page.fill("#search", "")
    await_text(page, "#count", "3 games")
    page.fill("#search", "second")
    await_text(page, "#count", "1 game")
    page.click(".game a")
    page.click("#next-fault")
    assert page.text_content("#board .badge.blunder") == "??"
    page.click("#moves >> text=Nf3")
    page.wait_for_selector("#board.movable")
    tap(page, "d8", "h4")
    await_text(page, "#comment", "hangs the queen on h4")
    assert page.locator("#board .threat").count() == 1
    photograph(page, "review-tried")
    page.click("#why")
    await_text(page, "#comment", "White is winning")
    assert page.inner_text("#comment .note") == "If 2... Qh4"
    type_move(page, "Nxh4")
    await_text(page, "#comment", "That is the best move")
    page.click("#to-game")
    assert chess.D8 in men_on(page)
    page.click("#practise")
    type_move(page, "Ba3")
    await_text(page, "#comment", "the bishop on a3")


def solve_the_first_drill(page):
    page.click("#nav >> text=Drills")
    await_text(page, "#origin", "against fifth")
    assert "Too few games" in page.inner_text("#weaknesses")
    assert not page.locator("#board:focus-visible").count()
    held = []
    page.route("**/drills/move", lambda route: held.append(route), times=1)
    tap(page, "d5", "c7")
    await_text(page, "#message", "Checking Nc7+")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    await_text(page, "#message", "How do you go on?")
    page.wait_for_selector("#board.movable")
    tap(page, "c7", "a8")
    await_text(page, "#drill", "Solved")
    assert page.inner_text("#motif") == "Missing a fork" and " days" in page.inner_text("#return")
    photograph(page, "drill-solved")


def test_games_are_added_reviewed_and_drilled_and_the_drills_come_back(tmp_path):
    first = ExitStack()
    url = first.enter_context(serving(tmp_path))
    with first, visiting(url) as page:
        add_games(page)
        explore_a_review(page)
        solve_the_first_drill(page)
        page.click("#next")
        await_text(page, "#origin", "against <b>second</b>")
        page.goto(f"{url}drills?kind=missed_fork")
        await_text(page, "#finished", "Done with this kind")
        assert f"You still have {page.inner_text('#due')} other drill" in page.inner_text("#outlook")
        page.click("#all-drills")
        await_text(page, "#origin", "against <b>second</b>")
        due = int(page.inner_text("#due"))
        tap(page, "d8", "h4")
        await_text(page, "#message", "hangs the queen on h4")
        photograph(page, "drill-slip")
        assert int(page.inner_text("#due")) == due - 1

        first.close()
        let_days_pass(tmp_path, 1)
        (tmp_path / "games" / "2026-03-01-000000.pgn").touch()
        with serving(tmp_path, url.strip("/").rpartition(":")[2]):
            page.click("#hint")
            await_text(page, "#problem", "the one that is due")
            page.goto(url)
            assert page.inner_text("#drills-due").startswith(f"{due} drill")  # The slip is back, and the fork is not.
            page.goto(f"{url}review/2026-03-01-000000")
            await_text(page, "#refusal", "holds no game")
