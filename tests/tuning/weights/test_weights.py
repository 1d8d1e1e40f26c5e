import re

import chess
import numpy as np
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.weights.file import Weights
from eval.weights.sources import load_weights
from tuning.weights import influence
from tuning.weights.ordinary import ordinary_endings, ordinary_middlegames
from tuning.weights.worth import man_worth, passed_pawn_worths, square_worths

from browser import DESKTOP, middle_of, opened, photograph
from helpers import LAB, run, write


def test_the_slopes_make_up_the_score(monkeypatch):
    monkeypatch.setattr(influence, "GAMES", 3)
    weights, is_added = load_weights("default"), np.ones(terms.WEIGHT_COUNT, bool)
    for term in terms.SCALE_TERMS:
        is_added[term.span] = False
    boards = list(influence.positions_from_play())
    mean = np.mean(list(map(abs, map(Evaluator(weights), boards))))
    assert abs(influence.measure_influence(weights, boards).of(influence.as_summed(weights), is_added) - mean) < 0.5


def test_planted_worths_are_found_whichever_terms_hold_them():
    weights, boards = Weights(), ordinary_middlegames()
    weights.of(terms.MATERIAL)[:] = [[100], [300], [300], [500], [900]]
    weights.of(terms.PIECE_BY_PAWNS)[:9] = 20
    for square in (chess.D4, chess.E4):  # The table is mirrored with the king's wing.
        weights.of(terms.PIECE_SQUARE)[[square, 64 + square]] = 40
    evaluator = Evaluator(weights)
    assert man_worth(evaluator, boards, chess.KNIGHT) == pytest.approx(320, abs=8)
    for kind in (chess.PAWN, chess.KNIGHT):
        worths = square_worths(evaluator, boards, kind)
        assert worths[[chess.D4, chess.E4, chess.C3, chess.H3]] == pytest.approx([40, 40, 0, 0], abs=3)
    assert np.isnan(square_worths(evaluator, boards, chess.PAWN)[chess.E1])


def test_a_passed_pawn_is_worth_more_as_it_advances():
    first, *_, last = passed_pawn_worths(Evaluator(load_weights("default")), ordinary_endings())
    assert first.rank < last.rank and first.whole < last.whole and first.for_being_passed < last.for_being_passed


def test_a_difference_counts_by_how_often_it_occurs(tmp_path, monkeypatch):
    monkeypatch.setattr(influence, "GAMES", 10)
    lines = ["version = 3", "base = 'classic'", "[tempo]", "mg = 10", "eg = 10", "[discovery]", "mg = 50"]
    said = run(LAB, "weights", "classic", write(tmp_path / "<b>.toml", lines)).stdout
    assert re.search(r"Terms\n.*\n  tempo: being the side to move +(8|9)\.\d\n", said) and "material" not in said
    monkeypatch.setattr(influence, "GAMES", 1)
    assert "They are the same" in run(LAB, "weights", "classic", "classic").stdout


def test_the_page_draws_the_tables_and_the_pairs(tmp_path, monkeypatch):
    monkeypatch.setattr(influence, "GAMES", 3)
    run(LAB, "weights", "default", "--html", tmp_path / "weights.html")
    weights, board = load_weights("default"), chess.Board("6k1/p7/8/5N2/8/8/P7/6K1 w")
    evaluator = Evaluator(weights)
    (pair,) = [part.value for part in evaluator.explain(board).terms if part.squares == ("a7", "f5")]
    with opened(tmp_path / "weights.html", DESKTOP) as page:

        def shown(boards, number, square):
            script = """(svg, at) => {
                const box = svg.querySelectorAll(".light, .dark")[at].getBBox();
                const cell = (text, axis) => 45 * Math.floor(text.getAttribute(axis) / 45);
                const inside = (text) => cell(text, "x") === box.x && cell(text, "y") === box.y;
                return Number([...svg.querySelectorAll(".label")].find(inside)?.textContent ?? 0);
            }"""
            return page.locator(f"{boards} svg").nth(number).evaluate(script, square)

        assert 20 < shown("#squares", 0, chess.C3) - shown("#squares", 0, chess.H3) < 80
        assert "centipawns" in page.inner_text("#squares") and "knight, middlegame" in page.inner_text("#squares")
        page.click("#piece_square summary")
        knights = weights.centipawns(terms.PIECE_SQUARE)[64:128, 0]
        assert shown("#piece_square", 2, chess.F5) == round(knights[chess.F5])
        page.locator("#pair-choices select").first.select_option("black pawn")
        page.locator("#pair-boards").locator("svg").first.scroll_into_view_if_needed()
        page.mouse.click(*middle_of(page, "a7", "#chooser"))
        phases = [shown("#pair-boards", phase, chess.F5) for phase in (0, 1)]
        assert abs(np.dot(phases, evaluator.factors(board) / weights.units) - pair) < 1
        photograph(page, "weights-desktop")
        page.set_viewport_size({"width": 360, "height": 640})
        for name in ("near_own_king", "shelter", "tempo"):
            page.click(f"#{name} summary")
            page.wait_for_selector(f"#{name} :is(svg, table)")
        page.locator("#shelter").scroll_into_view_if_needed()
        photograph(page, "weights-phone")
