import itertools
import json
import re

import chess
import pytest

from browser import DESKTOP, assert_fits, middle_of, opened, photograph
from helpers import PLYWOOD, refusal, run

OUTPOST = "r1bq1rk1/pp2bpp1/2np3p/3Np3/2B1P3/5N2/PPP2PPP/R2Q1RK1 w - - 0 12"
QUICK = ("--nodes", 10_000)


def explained(*arguments):
    return json.loads(run(PLYWOOD, "explain", *arguments, *QUICK, "--json").stdout)


def test_the_printed_figures_add_up(engine):
    said = run(PLYWOOD, "explain", OUTPOST, "--raw").stdout
    rows = [
        (len(at + value) > 7, round(float(value) * 100)) for at, value in re.findall(r"^( +)([-+][\d.]+)  ", said, re.M)
    ]
    *themes, total = [value for is_term, value in rows if not is_term]
    assert sum(themes) == total == engine.evaluate(chess.Board(OUTPOST)).total
    for at, (is_term, value) in enumerate(rows):
        under = [term for _, term in itertools.takewhile(lambda row: row[0], rows[at + 1 :])]
        assert is_term or not under or sum(under) == value


def test_the_list_of_concepts_is_short_and_adds_up_to_the_static_score(engine):
    said = run(PLYWOOD, "explain", OUTPOST, *QUICK).stdout
    *rows, total = [round(100 * float(value)) for value in re.findall(r"^  ([-+][\d.]+)  ", said, re.M)]
    assert sum(rows) == total == engine.evaluate(chess.Board(OUTPOST)).total and 3 < len(rows) < 10


def test_what_a_move_changes_in_the_concepts_is_their_difference():
    board = chess.Board(OUTPOST)
    board.push_san("Nh4")
    change, before, after = explained(OUTPOST, "--move", "Nh4"), explained(OUTPOST), explained(board.fen())
    for key in {concept["key"] for concept in before["concepts"] + after["concepts"]} - {"tempo"}:
        changed, old, new = (
            sum(c["value"] for c in said["concepts"] if c["key"] == key) for said in (change, before, after)
        )
        assert changed == pytest.approx(new - old, abs=0.01), key
    assert "now counted: White's knight on h4 is on the rim" in [concept["name"] for concept in change["concepts"]]
    assert change["tempo"] < 0 and "tempo" not in [concept["key"] for concept in change["concepts"]]


def test_json_has_the_terms_of_the_api_and_each_mans_worth(engine):
    found, board = explained(OUTPOST), chess.Board(OUTPOST)
    names = {term["name"]: term for term in found["terms"]}
    assert list(names) == [part.name for part in engine.evaluate(board).terms]
    assert (
        names["white knight on d5: its post among the pawns"].items()
        >= {"theme": "piece_placement", "squares": ["d5"]}.items()
    )
    assert names["black pawn on h6 beside the black king on g8"]["theme"] == "king_safety"
    board.remove_piece_at(chess.D5)
    assert found["worth"]["d5"] == found["total"] - engine.evaluate(board).total


def test_a_move_is_the_difference_of_two_positions():
    board = chess.Board(OUTPOST)
    for move in ("Nxe7+", "f3h4"):
        change, after = explained(OUTPOST, "--move", move), board.copy()
        after.push_san(move)
        assert change["total"] == explained(after.fen())["total"] - explained(OUTPOST)["total"]
        assert sum(term["value"] for term in change["terms"]) == pytest.approx(change["total"], abs=1.01)
    assert "white knight on h4: safe squares (from 4 to 3)" in [term["name"] for term in change["terms"]]


def test_a_level_does_not_weaken_the_explanation():
    level = ("--option", "UCI_LimitStrength=true", "--option", "UCI_Elo=800", "--option", "skill level=0")
    assert explained(OUTPOST, *level)["claims"] == explained(OUTPOST)["claims"]


def test_options_apply_and_bad_input_is_named():
    found = explained("4k3/pp6/8/8/8/8/PP6/4K2R w", "--option", "EvalFile=classic")
    assert (found["terms"][0]["name"], found["terms"][0]["value"]) == ("rooks: 1 against 0", 500)
    assert "no legal move" in refusal(PLYWOOD, "explain", "startpos", "--move", "e5")
    assert "malformed FEN" in refusal(PLYWOOD, "explain", "e4")
    assert "unknown option" in refusal(PLYWOOD, "explain", "startpos", "--option", "Style=x")


def test_on_the_page_men_and_terms_light_each_other(tmp_path):
    run(PLYWOOD, "explain", OUTPOST, *QUICK, "--html", tmp_path / "why.html")
    with opened(tmp_path / "why.html", DESKTOP) as page:
        assert "The search's choice for White is" in page.inner_text("#claims")
        assert page.locator("#board .arrow").count() == 1
        page.hover("#concepts >> text=knight has an outpost on d5")
        assert page.get_attribute("#board .lit", "data-square") in (str(chess.D5), str(chess.E4))
        photograph(page, "explain-concepts")
        page.click("#raw summary")
        page.hover("text=black bishop on e7: the exchange on its square")
        assert page.get_attribute("#board .lit", "data-square") == str(chess.E7)
        page.mouse.move(*middle_of(page, "e7"))
        assert "black bishop on e7: the exchange on its square" in "".join(page.locator(".term.lit").all_inner_texts())
        photograph(page, "explain-desktop")
        page.set_viewport_size({"width": 360, "height": 640})
        page.evaluate("scrollTo(0, 0)")
        page.mouse.click(*middle_of(page, "d5"))
        assert "white knight on d5" in page.inner_text("#terms") and "on c8: " not in page.inner_text("#terms")
        assert_fits(page)
        photograph(page, "explain-phone")
