from collections import Counter

import chess
import pytest

from uci_engine import Engine, InputError, Limit
from uci_engine.people.model import SHIPPED_FILE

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
