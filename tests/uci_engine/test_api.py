import doctest
import random
import shutil
import struct
from collections import Counter

import chess
import chess.polyglot
import chess.syzygy
import pytest

import uci_engine
from uci_engine import Engine, InputError, Limit
from uci_engine.knowledge.wdl import predict_wdl
from uci_engine.options import OPTIONS

from helpers import ROOT, shared


def test_the_documented_examples_run():
    outcome = doctest.testfile(str(ROOT / "docs" / "python-api.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10 and outcome.failed == 0


def test_the_docs_name_all_that_is_public():
    api, reference = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("python-api.md", "uci.md"))
    assert [name for name in uci_engine.__all__ if f"`{name}" not in api] == []
    assert [option.name for option in OPTIONS if f"`{option.name}`" not in reference] == []


def test_two_engines_share_nothing(engine):
    board, limit = chess.Board(), Limit(nodes=20_000)
    alone = engine.play(board, limit)
    with (
        Engine({"Hash": 8}) as same,
        Engine({"EvalFile": "classic", "tempo_mg": 99}) as other,
        other.analyse(board) as busy,
    ):
        beside = same.play(board, limit)
        assert not busy.finished
    assert (beside.lines[0].pv, beside.score) == (alone.lines[0].pv, alone.score)


def test_misuse_raises(engine):
    with pytest.raises(InputError, match="king is missing"):
        engine.play(chess.Board(None), Limit(depth=1))
    with pytest.raises(InputError, match="illegal root move"):
        engine.play(chess.Board(), Limit(depth=1), root_moves=[chess.Move.from_uci("e2e5")])
    with pytest.raises(InputError, match="needs a limit"):
        engine.play(chess.Board(), Limit())
    with engine.analyse(chess.Board()), pytest.raises(RuntimeError, match="searching"):
        engine.new_game()


def test_book_moves_follow_their_weights_but_not_in_analysis(engine, tmp_path):
    board, book = chess.Board(), tmp_path / "book.bin"
    entries = [(chess.A2 << 6 | chess.A3, 3), (chess.H2 << 6 | chess.H4, 1), (chess.B2 << 6 | chess.B3, 0)]
    book.write_bytes(b"".join(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), *entry, 0) for entry in entries))
    engine.set_option("BookFile", book)
    assert engine.play(board, Limit(depth=1)).lines
    engine.set_option("OwnBook", True)
    played = Counter(engine.play(board, Limit(depth=1)).move.uci() for _ in range(400))
    assert set(played) == {"a2a3", "h2h4"} and 240 < played["a2a3"] < 360
    with engine.start(board, Limit(), infinite=True) as search:
        pass
    assert search.wait().lines
    engine.set_option("UCI_AnalyseMode", True)
    assert engine.play(board, Limit(depth=1)).lines


@pytest.fixture
def tables(engine):
    assert engine.set_option("SyzygyPath", shared("data/syzygy")) == []
    with chess.syzygy.open_tablebase(shared("data/syzygy")) as tables:
        yield tables


def test_tablebase_moves_keep_the_result(engine, tables):
    for line in shared("data/suites/syzygy_probes.epd").read_text().splitlines()[::3]:
        board, operations = chess.Board.from_epd(line)
        if any(board.legal_moves):
            result = engine.play(board, Limit(depth=1))
            score = result.score.relative.score(mate_score=30_000)
            assert result.lines[0].tbhits > 0 and (score > 10_000) - (score < -10_000) == operations["wdl"] // 2
            board.push(result.move)
            assert -tables.probe_wdl(board) == operations["wdl"], line


@pytest.mark.parametrize("fen", ["8/8/8/3k4/8/8/8/1NB1K3 w", "8/8/2r5/3k4/8/8/8/Q3K3 w - - 20 1"])
def test_tablebases_convert_a_win_with_next_to_no_search(engine, tables, fen):
    board = chess.Board(fen)
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        board.push(engine.play(board, Limit(depth=1)).move)
    assert board.result() == "1-0"


def test_a_win_that_the_fifty_move_rule_spoils(engine, tables):
    board = chess.Board("8/8/8/3k4/8/8/8/1NB1K3 w - - 90 1")
    assert engine.play(board, Limit(depth=1)).score.relative.score() == 0
    engine.set_option("Syzygy50MoveRule", False)
    assert engine.play(board, Limit(depth=1)).score.relative.score() > 10_000


def test_missing_and_damaged_tables_are_reported(uci, tmp_path):
    source = shared("data/syzygy")
    for name in ("KQvK.rtbw", "KQvK.rtbz"):
        shutil.copyfile(source / name, tmp_path / name)
    (tmp_path / "KRvK.rtbw").write_bytes(random.Random(1).randbytes(208))
    (warning,) = uci.sync(f"setoption name SyzygyPath value {tmp_path / 'none'};{tmp_path}")
    assert "cannot read" in warning
    for men, notice in (("R3K3", "damaged"), ("N3K3", "KNvK"), ("1Q2K3", "tbhits")):
        lines = uci.go(f"position fen 8/8/8/3k4/8/8/8/{men} w", "go depth 2")
        assert notice in lines[0] and lines[-1] != "bestmove 0000"


def test_a_higher_level_beats_a_lower_one():
    points = 0
    with (
        Engine({"UCI_LimitStrength": True, "UCI_Elo": 2100}) as strong,
        Engine({"UCI_LimitStrength": True, "UCI_Elo": 900}) as weak,
    ):
        for colour in chess.COLORS * 2:
            board = chess.Board()
            while not board.is_game_over():
                board.push((strong if board.turn == colour else weak).play(board, Limit(depth=30)).move)
            points += {colour: 1, None: 0.5}.get(board.outcome().winner, 0)
    assert points >= 3


def test_the_weakest_level_gives_no_queen_away():
    board = chess.Board("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3")
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": 600}) as engine:
        assert Counter(engine.play(board, Limit(depth=9)).move.uci() for _ in range(30))["f3h4"] >= 27


def test_wdl_is_symmetric_and_rises_with_the_score():
    chances = [predict_wdl(score, chess.Board()) for score in range(-2000, 2001, 50)]
    assert [(wdl.wins, wdl.draws) for wdl in chances] == [(wdl.losses, wdl.draws) for wdl in reversed(chances)]
    assert [wdl.wins for wdl in chances] == sorted(wdl.wins for wdl in chances)
    assert (chances[0].losses, min(wdl.draws for wdl in chances)) == (1000, 0)
