import random
import sys

import chess
import pytest

from tuning.data.formats.text import samples_of
from tuning.data.teaching.network_teacher import NetworkTeacher
from tuning.data.teaching.uci_teacher import UciTeacher
from tuning.match.engines.spec import EngineSpec
from uci_engine import Engine, InputError, Limit
from uci_engine.thinking.searcher import FIRST_ITERATION_NODES

from helpers import debian_engine, random_games, run, scattered_board, slow, write
from networks import RandomNetwork


def varied_boards(games, scattered, most_men):
    rng = random.Random(1)
    boards = [board.copy(stack=False) for board in random_games(seed=7, count=games, plies=220)]
    boards += [scattered_board(rng, rng.randrange(most_men - 1)) for _ in range(scattered)]
    return [board for board in boards if not board.is_check() and max(map(chess.popcount, board.occupied_co)) <= 32]


def scores(path, boards):
    return NetworkTeacher.from_file(path).score(samples_of(boards))[0].tolist()


def test_scores_follow_the_plain_arithmetic_on_any_board(network, network_file):
    boards = varied_boards(4, 200, 50)
    expected = list(map(network.centipawns, boards))
    assert scores(network_file, boards) == expected
    assert len(set(expected)) > 300 and max(len(board.piece_map()) for board in boards) > 32


def test_sums_that_overflow_wrap_around_and_do_no_harm(tmp_path):
    network, boards = RandomNetwork(2, size=30_000), varied_boards(1, 50, 40)
    assert scores(network.write(tmp_path / "wild"), boards) == list(map(network.centipawns, boards))
    with Engine({"NetworkFile": tmp_path / "wild"}) as engine:
        assert all(board.is_legal(engine.play(board, Limit(nodes=500)).move) for board in boards[-20:])


def test_ten_thousand_scores_are_stockfishs_to_the_last_digit(stockfish_network):
    boards = varied_boards(52, 1500, 20)
    theirs, faults = UciTeacher(EngineSpec(debian_engine("stockfish"))).score(samples_of(boards))
    assert len(boards) >= 10_000 and not faults
    assert scores(stockfish_network, boards) == theirs


@slow
def test_a_cpu_without_vector_extensions_gets_the_same(network, network_file, tmp_path):
    boards = varied_boards(1, 0, 32)
    script = """import sys, pathlib
from tuning.data.formats.sources import read_unlabelled
from tuning.data.teaching.network_teacher import NetworkTeacher
network, fens = map(pathlib.Path, sys.argv[1:])
print(*NetworkTeacher.from_file(network).score(next(read_unlabelled(fens).chunks()))[0])"""
    fens = write(tmp_path / "fens", (board.shredder_fen() for board in boards))
    said = run([sys.executable, "-c", script], network_file, fens, env={"NUMBA_CPU_NAME": "generic"}).stdout
    assert list(map(float, said.split())) == list(map(network.centipawns, boards))


@pytest.mark.parametrize("threads", [1, 2])
def test_the_search_scores_its_leaves_by_the_network(threads, network_file):
    with Engine({"NetworkFile": network_file, "Selective": False, "Threads": threads}) as engine:
        compared = 0
        for board in varied_boards(2, 0, 32)[:: 10 * threads]:
            line = engine.play(board, Limit(depth=1)).lines[0]
            for move in line.pv:
                board.push(move)
            if line.nodes < FIRST_ITERATION_NODES and not board.is_game_over(claim_draw=True):
                assert line.score.white().score() == engine.evaluate(board).final, board.fen()
                compared += 1
    assert compared >= 5


def test_a_lone_king_is_still_mated(network_file):
    board = chess.Board("8/8/8/3k4/8/8/8/R3K3 w")
    with Engine({"NetworkFile": network_file}) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, Limit(nodes=10_000)).move)
    assert board.is_checkmate()


def test_a_bad_file_is_refused_and_the_evaluation_stays(uci, network, network_file, tmp_path):
    linear, content = uci.sync("eval"), network_file.read_bytes()
    in_use = uci.sync(f"setoption name NetworkFile value {network_file}", "eval")
    assert in_use[:-2] == linear[:-1] and in_use[-1] != linear[-1]
    assert in_use[-2].split()[:3] == ["NNUE", "evaluation", f"{network.centipawns(chess.Board()) / 100:+.2f}"]
    bad = {
        "cut off": content[:5000],
        "too long": content + b"0",
        "damaged": content[:-100_000] + bytes(100_000),
        "another Stockfish version": content[:4] + b"else" + content[8:100],
        "a newer Stockfish": (0x6A448AFA).to_bytes(4, "little") + content[4:100],
        "not a Stockfish network": b"version = 2",
    }
    for reason, wrong in bad.items():
        (tmp_path / "bad").write_bytes(wrong)
        (line,) = uci.sync(f"setoption name NetworkFile value {tmp_path / 'bad'}")
        assert reason in line
    assert "no such file" in uci.sync(f"setoption name NetworkFile value {tmp_path / 'none'}")[0]
    assert uci.sync("eval") == in_use
    assert uci.sync("setoption name NetworkFile value <empty>", "eval") == linear


def test_stockfish_15s_network_is_refused_by_name(tmp_path):
    older = RandomNetwork(2)
    for _, (_, second), _ in older.stacks:
        second[:, 15:30] = 0
    with pytest.raises(InputError, match="Stockfish 15, "):
        Engine({"NetworkFile": older.write(tmp_path / "15.nnue")})
