import io
import random
import time
from collections import Counter

import chess
import pytest

from benchmarks.lone_king import mates, won_position
from uci_engine import Engine, InputError, Limit
from uci_engine.people.model import SHIPPED_FILE
from uci_engine.uci.channel import Channel
from uci_engine.uci.session import Session

from helpers import wait_until

LIMIT = Limit(time=60)


@pytest.fixture
def level():
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": 1500, "Hash": 1}) as engine:
        engine._thinker.random.seed(1)
        yield engine


def test_it_opens_as_people_do_and_games_vary(level):
    first = Counter(level.play(chess.Board(), LIMIT).move.uci() for _ in range(100))
    assert sum(first[move] for move in ("e2e4", "d2d4", "c2c4", "g1f3")) >= 80 and first["e2e4"] < 80
    assert SHIPPED_FILE.stat().st_size < 1 << 20


def test_its_chances_grow_sharper_with_the_rating(level):
    board = chess.Board("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w - - 0 30")
    weak, strong = (level._thinker.move_chances(board, rating) for rating in (900, 2100))
    fork = chess.Move.from_uci("d5c7")
    assert set(weak) == set(board.legal_moves) and sum(weak.values()) == pytest.approx(1) and weak[fork] < strong[fork]


@pytest.mark.parametrize("elo", [600, 1500])
@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/R3K3 w", "8/8/2p5/4k3/8/8/1P6/Q3K3 w"])
def test_it_finishes_a_won_ending(level, engine, fen, elo):
    level.set_option("UCI_Elo", elo)
    board = chess.Board(fen)
    while not board.is_game_over(claim_draw=True):
        board.push((level.play(board, LIMIT) if board.turn else engine.play(board, Limit(depth=4))).move)
    assert board.result() == "1-0"


def test_multipv_searchmoves_chess960_and_a_short_clock(uci):
    uci.send("setoption name UCI_LimitStrength value true", "setoption name UCI_Elo value 1200")
    said = uci.go("setoption name MultiPV value 3", "position startpos moves e2e4", "go movetime 9000")
    lines = [line.split() for line in said if " pv " in line][-3:]
    assert [words[words.index("multipv") + 1] for words in lines] == ["1", "2", "3"]
    assert said[-1].split()[1] == lines[0][lines[0].index("pv") + 1]
    assert uci.go("go movetime 9000 searchmoves a7a5 h7h5")[-1].split()[1] in ("a7a5", "h7h5")
    board = chess.Board("1k6/8/8/8/8/8/PPP5/RK6 w A", chess960=True)
    uci.send("setoption name UCI_Chess960 value true", f"position fen {board.shredder_fen()}")
    assert uci.go("go movetime 9000 searchmoves b1a1")[-1].split()[1] == "b1a1"
    assert board.parse_uci(uci.go("go wtime 1 btime 1")[-1].split()[1])


def test_a_bad_model_is_named_and_the_old_one_stays(level, tmp_path):
    (tmp_path / "cut.npz").write_bytes(SHIPPED_FILE.read_bytes()[:5000])
    for name, words in (("cut.npz", "damaged"), ("none.npz", "no such file")):
        with pytest.raises(InputError, match=words):
            level.set_option("PeopleFile", str(tmp_path / name))
    assert level.play(chess.Board(), LIMIT).move


MIDDLEGAME = "r1bq1rk1/pp2bpp1/2np3p/3Np3/2B1P3/5N2/PPP2PPP/R2Q1RK1 w - - 0 12"


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, MIDDLEGAME, "8/8/8/4k3/8/8/8/R3K3 w"])
def test_it_obeys_nodes_and_depth(level, fen):
    for nodes in (100, 300, 600, 1000):
        assert level.play(chess.Board(fen), Limit(nodes=nodes)).lines[0].nodes <= nodes
    for depth in (1, 2, 3):
        assert all(line.depth <= depth for line in level.play(chess.Board(fen), Limit(depth=depth)).lines)


@pytest.mark.parametrize("limit", [Limit(depth=1), Limit(nodes=300)])
def test_under_a_limit_it_still_opens_as_people_do(level, limit):
    first = Counter(level.play(chess.Board(), limit).move.uci() for _ in range(40))
    assert first["e2e4"] >= 15 and first["d2d4"] >= 3


@pytest.mark.parametrize("counters", ["0 " + "9" * 23, "9" * 23 + " 1"])
def test_any_counters_get_the_models_move(uci, counters):
    fen = MIDDLEGAME.replace("0 12", counters)
    said = uci.go("setoption name UCI_LimitStrength value true", f"position fen {fen}", "go movetime 9000")
    assert chess.Board(MIDDLEGAME).parse_uci(said[-1].split()[1]) and not any("string" in line for line in said)


def fail(*_):
    raise OverflowError("planted")


def test_a_search_plays_when_the_model_fails(level, monkeypatch, caplog):
    monkeypatch.setattr("uci_engine.people.level.playing_chances", fail)
    with caplog.at_level("INFO", "plywood"):
        assert level.play(chess.Board(), LIMIT).move in chess.Board().legal_moves
    assert "planted" in caplog.text


@pytest.mark.parametrize("failing", ["uci_engine.people.level.Level.play", "uci_engine.thinker.Thinker.plan"])
def test_a_gui_gets_a_legal_move_whatever_fails(monkeypatch, failing):
    monkeypatch.setattr(failing, fail)
    output = io.BytesIO()
    session = Session(Channel(io.BytesIO(), output), time.perf_counter())
    session.handle("setoption", "name Skill Level value 3")
    session.handle("go", "depth 3 searchmoves a2a3")
    wait_until(lambda: b"bestmove" in output.getvalue())
    assert b"planted" in output.getvalue() and output.getvalue().endswith(b"bestmove a2a3\n")


def test_its_skill_against_a_lone_king_follows_its_rating(level, engine):
    def wins(elo, ending, games):
        level.set_option("UCI_Elo", elo)
        rng = random.Random(1)
        return sum(mates(level, engine, won_position(rng, ending)) for _ in range(games))

    assert wins(600, "KQvK", 3) == wins(600, "KRvK", 3) == 3
    assert wins(1500, "KBNvK", 4) <= 1 and wins(2400, "KBNvK", 2) >= 1
