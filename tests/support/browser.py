"""A real Chromium, for the pages."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import chess
import pytest

from helpers import PATIENCE, PLYWOOD

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1100, "height": 750}}
PROGRAMS = ("chromium-headless-shell", "chromium")  # The first opens a page in a third of the time.
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None) or pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@contextmanager
def opened(path, device=PHONE):
    """The page must raise no error, open no dialog, load nothing but files, and never be wider than the screen."""
    with chromium() as browser:
        page, faults = browser.new_context(**device).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))
        page.goto(Path(path).as_uri())
        try:
            yield page
        finally:
            assert not faults
        assert_fits(page)


@contextmanager
def serving(data_folder, port=0):
    """A real `plywood play`, which is killed without warning at the end. Gives its address."""
    command, environment = [*PLYWOOD, "play", "--no-browser", "--port", str(port)], {"PLYWOOD_DATA": str(data_folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


@contextmanager
def visiting(url, device=PHONE):
    """The pages must raise no error, and load nothing from elsewhere."""
    with chromium() as browser:
        page, faults = browser.new_context(**device).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith((url, "blob:")) or faults.append(request.url))
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(url)
        try:
            yield page
        finally:
            assert not faults
        assert_fits(page)


def assert_fits(page):
    """The page of a running match reloads itself, which `expect` outlasts and `evaluate` does not."""
    expect = pytest.importorskip("playwright.sync_api").expect
    expect(page.locator("html")).to_have_js_property("scrollWidth", page.viewport_size["width"], timeout=30_000)


def photograph(page, name):
    """Set PLYWOOD_SCREENSHOTS to a folder, to look at them."""
    assert_fits(page)
    if folder := os.environ.get("PLYWOOD_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def men_on(page, board="#board"):
    men = page.eval_on_selector_all(
        f"{board} use[data-square]", "all => all.map((use) => [use.dataset.square, use.href.baseVal])"
    )
    return {int(square): chess.Piece.from_symbol(name[-1]) for square, name in men}


def middle_of(page, square, board="#board"):
    script = "(svg, at) => svg.querySelectorAll('.light, .dark')[at].getBoundingClientRect().toJSON()"
    box = page.eval_on_selector(board, script, chess.parse_square(square))
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, *squares):
    page.eval_on_selector("#board", "board => board.scrollIntoView({ block: 'nearest' })")
    for square in squares:
        page.touchscreen.tap(*middle_of(page, square))


def drag(page, start, end):
    page.mouse.move(*middle_of(page, start))
    page.mouse.down()
    page.mouse.move(*middle_of(page, end), steps=3)
    page.mouse.up()


def type_move(page, move):
    page.fill("#typed", move)
    page.keyboard.press("Enter")


def await_text(page, selector, words):
    page.locator(selector).filter(has_text=words).first.wait_for()
