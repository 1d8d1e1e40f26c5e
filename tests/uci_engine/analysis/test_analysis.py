import chess
import chess.pgn
import pytest

from chess_core.notation import read_games
from uci_engine import Limit
from uci_engine.analysis.review import quiet_end, review

from helpers import PLYWOOD, refusal, run

GAME = """[White "<script>alert(1)</script>"]
[Black "Bé \\"B\\""]
[Own "tag"]

1. e4 {mine [%clk 0:05:00]} e5 (1... c5 {Sicilian}) 2. Nf3 Qg5 3. Nxg5 f6 4. Bc4 Nc6 5. Qh5+ Ke7 6. Qf7+ Kd6 *
"""


@pytest.fixture
def pgn(tmp_path):
    (tmp_path / "in.pgn").write_text(GAME, encoding="utf-8")
    return tmp_path / "in.pgn"


def test_a_game_is_annotated_and_keeps_what_the_user_wrote(pgn, tmp_path):
    run(PLYWOOD, "analyse", pgn, "--nodes", 20_000, "--out", tmp_path / "out.pgn", "--html", tmp_path / "out.html")
    (game,) = read_games(tmp_path / "out.pgn")
    nodes = list(game.mainline())
    assert (game.headers["Own"], game.headers["Black"]) == ("tag", 'Bé "B"')
    assert "mine" in " ".join(nodes[0].comments) and nodes[0].clock() == 300
    assert nodes[0].variations[1].comments == ["Sicilian"]
    assert all(node.eval() is not None for node in nodes)
    assert nodes[3].nags == {chess.pgn.NAG_BLUNDER} and "Blunder: material -" in " ".join(nodes[3].comments)
    assert len(nodes[2].variations) == 2
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "2... Qg5??" in page and page.count("<svg") >= 2


def test_the_reasons_add_up_to_the_change_in_evaluation(engine, pgn):
    ply = list(review(engine, next(read_games(pgn)), Limit(nodes=20_000)))[3]
    best, played = (
        engine.evaluate(quiet_end(engine, ply.board, line)).total for line in (ply.fault.best, ply.fault.played)
    )
    assert sum(ply.fault.changes.values()) == pytest.approx(best - played, abs=1.001)


def test_a_position_gets_its_best_lines_in_san():
    lines = run(PLYWOOD, "analyse", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "--depth", 3, "--lines", 2).stdout.splitlines()
    assert lines[-3].endswith("#1  1. Ra8#") and lines[-1] == "Best move: Ra8# (#1)"


def test_bad_arguments_are_named_and_the_input_is_safe(pgn, tmp_path):
    assert "input file" in refusal(PLYWOOD, "analyse", pgn, "--out", pgn)
    assert "neither a file nor a FEN" in refusal(PLYWOOD, "analyse", tmp_path / "none.pgn")
    assert "folder is missing" in refusal(PLYWOOD, "analyse", pgn, "--html", tmp_path / "none" / "a.html")
    assert "king is missing" in refusal(PLYWOOD, "analyse", "8/8/8/8/8/8/8/K7 w - - 0 1")
    assert "--depth" in refusal(PLYWOOD, "analyse", pgn, "--depth", "0")
    assert pgn.read_text(encoding="utf-8") == GAME
