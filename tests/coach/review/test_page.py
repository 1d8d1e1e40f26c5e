import chess
import pytest

from chess_core.notation import read_games

from browser import DESKTOP, men_on, middle_of, opened, photograph
from helpers import PLYWOOD, run, slow

pytestmark = slow

GAMES = """[White "<script>alert(1)</script>"] [Black "Bé"] [WhiteElo "1500"] [ECO "C40"] [Opening "King's Knight"]

1. e4 {<img src=x onerror=alert(2)> [%clk 0:05:00]} e5 {[%clk 0:04:58]} (1... c5 {Sicilian} 2. Nf3 (2. c3)) 2. Nf3 Qg5
3. Nxg5 f6 4. Bc4 Nc6 5. Qh5+ Ke7 6. Qf7+ Kd6 7. Qd5+ Ke7 8. Qf7+ Kd6 *

[White "C 900"] [WhiteElo "900"] [TimeControl "600"] 1. f3 e5 2. g4 Qh4# 0-1

[White "D"] [FEN "8/5P1k/5K2/8/8/8/8/8 w - - 0 1"] 1. f8=B *

[White "E"] [FEN "8/8/8/2bbb3/4k3/8/8/4K2R w K - 0 1"] *

[White "F"] [FEN "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1"] 1. Kd2 *
"""


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    (folder / "in.pgn").write_text(GAMES, encoding="utf-8")
    run(
        PLYWOOD,
        "analyse",
        folder / "in.pgn",
        "--nodes",
        5000,
        "--html",
        folder / "out.html",
        "--out",
        folder / "out.pgn",
    )
    return folder


def test_stepping_through_games_on_a_phone(review):
    nodes = list(next(iter(read_games(review / "out.pgn"))).mainline())
    with opened(review / "out.html") as page:
        boxes = lambda: [page.locator(f"#{name}").bounding_box() for name in ("board", "comment", "moves")]  # noqa: E731
        assert all(box["y"] + box["height"] <= 640 for box in boxes()[:2]) and boxes()[2]["height"] > 100
        buttons = lambda: page.eval_on_selector("#stepping", "row => row.offsetTop")  # noqa: E731
        at_first = buttons()
        assert page.inner_text("#lower") == "White: <script>alert(1)</script> (1500)"
        assert "C40 · King's Knight" in page.inner_text("#details")
        page.keyboard.press("ArrowRight")
        assert "<img src=x onerror=alert(2)>" in page.inner_text("#comment") and "5:00" in page.inner_text("#lower")
        page.click("#moves >> text=2. c3")
        assert men_on(page) == chess.Board("rnbqkbnr/pp1ppppp/8/2p5/4P3/2P5/PP1P1PPP/RNBQKBNR").piece_map()
        page.click("#to-game")
        assert men_on(page) == nodes[1].board().piece_map() and page.locator("#board .arrow").count() == 1

        page.click("#next-fault")
        assert "hangs the queen on g5" in page.inner_text("#comment") and buttons() == at_first
        photograph(page, "review-phone")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowRight")
        page.reload()
        assert men_on(page) == nodes[2].variations[1].next().board().piece_map()
        assert "Engine's best line: " in page.inner_text("#comment") and page.locator("#board.side-line").count()
        photograph(page, "review-side-line")

        page.focus("#games")
        page.select_option("#games", index=1)
        page.keyboard.press("End")
        assert "Qh4#: checkmate" in page.inner_text("#comment") and "Black won." in page.inner_text("#comment")
        assert page.inner_text("#lower") == "White: C 900" and page.inner_text("#details").endswith("10+0")
        page.keyboard.press("ArrowLeft")
        page.click("#comment .move >> text=Qh4#")
        assert "Engine's reply: checkmate" in page.inner_text("#comment")
        page.keyboard.press("ArrowUp")
        page.keyboard.press("ArrowDown")
        assert page.input_value("#games") == "1" and "Engine's best line" in page.inner_text("#comment")
        page.select_option("#games", index=3)
        assert "%" not in page.inner_text("#players")
        page.click("#practise")  # This game has no mistake, so those of the other games come.
        assert page.inner_text("#comment").startswith("Mistake 1 of ") and page.input_value("#games") == "4"
        page.select_option("#games", index=2)
        assert page.get_attribute("#graph polygon", "points").split()[1] == "0,0"  # White is winning from the start.


def test_practice_by_touch_hides_the_answer_and_takes_any_good_move(review):
    with opened(review / "out.html") as page:

        def tap(*squares):
            for square in squares:
                page.touchscreen.tap(*middle_of(page, square))
            return page.inner_text("#comment")

        page.click("#next-fault")
        page.click("#practise")
        before = men_on(page)
        assert before[chess.D8] == chess.Piece.from_symbol("q") and not page.locator("#board .arrow").count()
        assert "better (" not in page.inner_text("#review") and "Nc6" not in page.inner_text("#review")
        assert "hangs the queen on h4: Nxh4" in tap("d8", "h4") and "move of the game" in tap("d8", "g5")
        tap("d8", "d5")
        assert men_on(page) == before
        page.click("#hint")
        photograph(page, "review-practice")
        for move in (("b8", "c6"), ("g8", "f6")):
            page.reload()
            assert "Right" in tap(*move)
        page.click("#practise")
        page.select_option("#games", index=2)
        page.click("#practise")
        tap("f7", "f8")
        page.click(".promotion >> text=Queen")
        assert "is stalemate" in page.inner_text("#comment")
        tap("f7", "f8")
        page.click(".promotion >> text=Rook")
        assert "Right" in page.inner_text("#comment")


def test_practice_by_dragging(review):
    with opened(review / "out.html", DESKTOP) as page:
        page.click("#next-fault")
        photograph(page, "review-desktop")
        assert page.locator("#board .threat").count() == 1
        page.select_option("#games", index=4)
        page.click("#next-fault")  # A missed mate, which no reply punishes.
        assert page.locator("#board .arrow").count() == 1 and not page.locator("#board .threat").count()
        page.click("#practise")
        page.mouse.move(*middle_of(page, "e1"))
        page.mouse.down()
        page.mouse.move(*middle_of(page, "g1"), steps=3)
        page.mouse.up()
        assert "Right: O-O#" in page.inner_text("#comment") and men_on(page)[chess.F1].piece_type == chess.ROOK
        page.reload()
        page.click("#answer")
        assert "The best move is" in page.inner_text("#comment")


def test_practice_that_starts_at_a_later_mistake_asks_all(review):
    with opened(review / "out.html", DESKTOP) as page:

        def asked():
            page.click("#practise")
            positions = []
            while page.is_visible("#next-exercise"):
                positions.append(sorted((square, str(man)) for square, man in men_on(page).items()))
                page.press("#next-exercise", "Enter")
            return positions

        from_the_start = asked()
        page.select_option("#games", index=1)
        page.click("#next-fault")
        from_later = asked()
        assert from_later != from_the_start and sorted(from_later) == sorted(from_the_start)
