"""The example engine. Its whole run of `improve` is a long test, in test_any_engine.py."""

import importlib
import sys

import chess
import chess.engine
import numpy as np
import pytest

from tuning.texel.features.objective import FeatureObjective
from tuning.texel.features.reader import READER_BUILD, FeatureReader
from tuning.texel.features.start import StartFile

from helpers import ROOT

FOLDER = ROOT / "examples/sapling"
SPECIAL_MOVES = [
    "r3k2r/1P4p1/8/2pP4/8/5n2/6p1/R3K2R w KQkq c6",
    "r3k2r/1P4p1/8/2pP4/8/8/6p1/R3K2R w KQkq c6",
    "r3k2r/1P4p1/8/8/2pP4/8/6p1/R3K2R b KQkq d3",
    "rn2k2r/8/8/8/8/8/8/R3K2R b KQkq -",
]


@pytest.fixture
def sapling(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    yield importlib.import_module("sapling")
    for name in ("sapling", "rules", "weights"):
        del sys.modules[name]


def test_it_knows_the_rules(sapling, boards):
    for board in [*map(chess.Board, SPECIAL_MOVES), *(board for board in boards[::5] if not board.chess960)]:
        ours, expected = sapling.read_fen(board.fen()), {}
        for move in list(board.legal_moves):
            after = board.copy(stack=False)
            after.push(move)
            expected[move.uci()] = sapling.read_fen(after.fen(en_passant="fen"))
        assert ours.legal_moves() == expected == {move: ours.after_uci(move) for move in expected}


def test_its_features_add_up_to_its_evaluation(sapling, boards, monkeypatch):
    positions = [sapling.read_fen(board.fen())._replace(white_to_move=True) for board in boards[::5]]
    READER_BUILD.load()
    reader = FeatureReader()
    lines = reader.scan("", "".join(f"score=0 {sapling.features(board)}\n" for board in positions).encode())
    assert StartFile(FOLDER / "weights.py", reader.index).values.keys() >= reader.index.cells.keys()
    rng = np.random.default_rng(1)
    tables = {"material": rng.integers(900, size=(5, 2)), "psqt": rng.integers(-50, 50, (6, 64, 2))}
    for phase, name in enumerate(["MIDDLEGAME", "ENDGAME"]):
        values = sapling.values_by_square(*(table[..., phase].tolist() for table in tables.values()))
        monkeypatch.setattr(sapling, name, values)
    vector = np.array([tables[table][indices] for table, indices in reader.index.cells], np.float32).ravel()
    assert FeatureObjective().scores(lines, vector) == pytest.approx(list(map(sapling.evaluate, positions)), abs=1)


def test_it_finds_a_mate_in_two_and_keeps_to_its_nodes():
    with chess.engine.SimpleEngine.popen_uci([sys.executable, str(FOLDER / "sapling.py")]) as engine:
        mate = engine.play(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - -"), chess.engine.Limit(depth=4))
        assert mate.move.uci() == "a1a6"
        assert engine.analyse(chess.Board(), chess.engine.Limit(nodes=500))["nodes"] == pytest.approx(500, abs=1)
