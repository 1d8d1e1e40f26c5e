"""What a review teaches beyond the verdict, and the review as data."""

import io
import json

import chess
import chess.pgn
import pytest

from chess_core.notation import read_games
from coach.review.judging.findings import Finding
from coach.review.judging.slides import SlideWatch
from uci_engine import InputError, Limit

from browser import opened, photograph
from helpers import PLYWOOD, run, shared, write

NOAHS_ARK = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 d6 5. d4 b5 6. Bb3 Nxd4 7. Nxd4 exd4 8. Qxd4 c5 *"
ROUT = "1. e4 e5 2. Qh5 Nf6 3. Nf3 Nxh5 4. Nc3 Nc6 5. Nd4 Nxd4 *"


def reviewed(engine, text, **keywords):
    return engine.review(chess.pgn.read_game(io.StringIO(text)), Limit(nodes=100_000), **keywords)


def test_a_piece_that_falls_late_is_named_and_so_is_the_opening(engine):
    review = reviewed(engine, NOAHS_ARK)
    move = review.moves[14]
    assert (move.san, move.kind) == ("Qxd4", "trapped_piece") and "bishop" in move.reason and "c4" in move.reason
    assert "Ruy L" in review.opening.name and review.opening.eco.startswith("C7")
    assert "leaves" in reviewed(engine, "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. h3 *").moves[-1].comment


def test_a_missed_rook_is_no_allowed_draw(engine):
    (move,) = reviewed(engine, '[FEN "r3k3/1R3ppp/8/8/8/8/5PPP/3K4 b q - 0 30"]\n\n30... h6 *').moves
    assert move.reason.startswith("misses winning a rook")


def test_a_plain_recapture_is_found_by_most_and_a_quiet_sacrifice_by_few(engine):
    plain = reviewed(engine, "1. e4 d5 2. Qh5 Nf6 3. Qxd5 a6 *", rating=1200).moves[-1]
    fen = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 11"
    hard = reviewed(engine, f'[FEN "{fen}"]\n\n11. a3 *', rating=1200).moves[-1]
    assert plain.found_by > 0.8 and hard.found_by < 0.5
    with pytest.raises(InputError, match="limit"):
        engine.review(chess.pgn.Game(), Limit())


def test_small_errors_that_add_up_get_one_comment():
    watch, board, move = SlideWatch(), chess.Board(), chess.Move.from_uci("a2a3")
    findings = [Finding(score=-45 * step, loss=0.04, best_score=45 - 45 * step) for step in range(1, 7)]
    assert sum(watch.note(board, move, finding) is not None for finding in findings[:5]) == 1


def test_json_puzzles_and_a_second_review(tmp_path):
    source = write(tmp_path / "in.pgn", [ROUT.replace("Nf3", "Nf3 {My idea.}"), "", "1. e4 -- 2. d4 □ *"])
    outputs = ["--puzzles", tmp_path / "puzzles.pgn", "--out", tmp_path / "once.pgn"]
    data = json.loads(run(PLYWOOD, "analyse", source, "--nodes", 5000, "--json", *outputs).stdout)
    blunder = data["games"][0]["moves"][4]
    assert (blunder["move"], blunder["verdict"]) == ("g1f3", "blunder") and "queen" in blunder["reason"]
    assert max(map(len, (tmp_path / "puzzles.pgn").read_text().splitlines())) <= 80
    puzzle = next(game for game in read_games(tmp_path / "puzzles.pgn") if game.variations[-1].san() == "Nf3")
    assert puzzle.next().move.from_square == chess.H5 and len(data["games"]) == 2
    run(PLYWOOD, "analyse", tmp_path / "once.pgn", "--nodes", 9000, "--out", tmp_path / "twice.pgn")
    node = list(next(iter(read_games(tmp_path / "twice.pgn"))).mainline())[4]
    comment = " ".join(node.comments)
    assert (comment.count("Blunder"), comment.count("My idea."), len(node.parent.variations)) == (1, 1, 2)


def test_stale_castling_rights_bring_no_blame():
    assert "O-O" not in run(PLYWOOD, "analyse", shared("cases/stale-castling.pgn"), "--nodes", 5000).stdout


def test_practice_is_strict_in_a_lost_game_and_ends_with_a_summary(tmp_path):
    game = write(tmp_path / "in.pgn", [f'[White "A"] {ROUT}'])
    run(PLYWOOD, "analyse", game, "--nodes", 20_000, "--player", "A", "--html", tmp_path / "out.html")
    with opened(tmp_path / "out.html") as page:
        page.click("#practise")
        while "Nd4" not in page.inner_text("#comment"):
            assert "That was the last" not in page.inner_text("#comment")
            page.click("#next-exercise")
        page.fill("#typed", "Ng5")
        page.keyboard.press("Enter")
        assert "hangs the knight on g5: Qxg5" in page.inner_text("#comment") and "Right" not in page.inner_text(
            "#comment"
        )
        photograph(page, "review-refutation")
        page.click("#answer")
        page.click("#comment .move")
        assert page.is_visible("#practising")
        while "That was the last" not in page.inner_text("#comment"):
            page.click("#next-exercise")
