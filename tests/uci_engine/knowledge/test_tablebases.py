import random
import shutil
import sys
from pathlib import Path

import chess
import chess.polyglot
import chess.syzygy
import psutil
import pytest

from plywood_base.mapping import map_for_random_reads
from uci_engine import Limit

from helpers import shared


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
    missing, damaged = uci.sync(f"setoption name SyzygyPath value {tmp_path / 'none'};{tmp_path}")
    assert "cannot read" in missing and "KRvK.rtbw' is damaged" in damaged
    for men, notice in (("R3K3", "KRvK"), ("N3K3", "KNvK"), ("1Q2K3", "tbhits")):
        lines = uci.go(f"position fen 8/8/8/3k4/8/8/8/{men} w", "go depth 2")
        assert notice in lines[0] and lines[-1] != "bestmove 0000"


def test_a_short_mate_comes_before_resetting_the_count(engine, tables):
    board = chess.Board("8/1K6/8/5Q2/4Q3/8/3k4/8 w - - 70 90")
    assert engine.play(board, Limit(nodes=50_000)).score.relative.mate() == 2


def test_the_search_probes_positions_below_the_root(engine, tables):
    board = chess.Board("8/8/8/3k4/7r/8/5n2/K3Q3 w")  # Taking the knight leaves queen against rook.

    def search(**options):
        for name, value in options.items():
            engine.set_option(name, value)
        engine.new_game()
        return engine.play(board, Limit(depth=7)).lines[0]

    line = search()
    assert (board.san(line.pv[0]), line.score.relative.score()) == ("Qxf2", 20_000)
    assert line.tbhits > search(SyzygyProbeDepth=100).tbhits
    assert search(SyzygyProbeLimit=0).tbhits == 0 and search().score.relative.score() < 10_000


@pytest.mark.parametrize(
    ("name", "fen", "move"),
    [("KPvKP.rtbw", "8/8/3k2P1/8/8/2p5/2K5/8 w", "g6g7"), ("KRvKP.rtbz", "8/3K1R2/6p1/8/8/6k1/8/8 b", None)],
)
def test_an_unfinished_download_counts_as_absent(name, fen, move, engine, tmp_path):
    folder = shutil.copytree(shared("data/syzygy"), tmp_path / "tables", copy_function=shutil.copyfile)
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: len(content) // 2].ljust(len(content), b"\0") if move else b"")
    (warning,) = engine.set_option("SyzygyPath", folder)
    assert name in warning
    result = engine.play(chess.Board(fen), Limit(depth=9))
    assert result.move.uci() == move if move else result.score.relative.score(mate_score=30_000) < -10_000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_mapped_table_holds_no_file_open(tmp_path):
    (tmp_path / "table").write_bytes(b"content")
    before = psutil.Process().num_fds()
    maps = [map_for_random_reads(tmp_path / "table")[2:] for _ in range(1600)]
    assert psutil.Process().num_fds() <= before and {bytes(content) for content in maps} == {b"ntent"}
    del maps
    assert str(tmp_path) not in Path("/proc/self/maps").read_text()


def true_result(tables, board, move):
    """Under the fifty-move rule, for the side that plays the move."""
    after = board.copy()
    after.push(move)
    if after.is_checkmate():
        return 1
    result = -int(tables.probe_wdl(after) / 2)
    is_too_slow = result and after.halfmove_clock and after.halfmove_clock + abs(tables.probe_dtz(after)) > 100
    return 0 if is_too_slow else result


def shown_result(line):
    score = line.score.relative.score(mate_score=30_000)
    assert score == 0 or abs(score) >= 20_000
    return (score > 0) - (score < 0)


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/4k3/8/8/4K3/4P3/8 w",  # Three moves win, and four draw.
        "8/8/2r5/3k4/8/8/8/Q3K3 w",  # Some lose the queen.
        "8/8/8/3k4/8/8/8/R3K3 w - - 72 90",  # Only the quickest wins are in time.
        "8/8/8/8/1k6/8/1r6/R3K3 b - - 80 90",
        "8/8/8/3k4/8/8/8/R3K3 b - - 72 90",
    ],
)
def test_multipv_shows_every_move_with_its_true_result(engine, tables, fen):
    board = chess.Board(fen)
    truth = {move: true_result(tables, board, move) for move in board.legal_moves}
    for count in (2, 5, 30):
        result = engine.analyse(board, Limit(depth=3), multipv=count).wait()
        shown = {line.pv[0]: shown_result(line) for line in result.lines}
        assert list(shown.values()) == sorted(truth.values(), reverse=True)[:count]
        assert shown.items() <= truth.items() and result.move == result.lines[0].pv[0]


def test_a_stopped_multipv_search_still_keeps_the_win(engine, tables, monkeypatch):
    monkeypatch.setattr("uci_engine.thinking.searcher.FIRST_ITERATION_NODES", 10)
    monkeypatch.setattr("uci_engine.thinking.team.SHORT_MATE_DEPTH", 1)
    board = chess.Board("8/8/8/3k4/8/8/8/R3K3 w - - 72 90")
    for nodes in range(1, 60, 7):
        assert true_result(tables, board, engine.analyse(board, Limit(nodes=nodes), multipv=30).wait().move) == 1
