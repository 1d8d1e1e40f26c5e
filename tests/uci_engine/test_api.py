import doctest
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.polyglot
import chess.syzygy
import psutil
import pytest

import uci_engine
from uci_engine import Engine, InputError, Limit
from uci_engine.options import OPTIONS
from uci_engine.thinking import running, team

from helpers import PLYWOOD, ROOT, Uci, run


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


@pytest.mark.parametrize("name, value", [("tempo_mg", 99), ("EvalFile", "classic"), ("futility_base", 0)])
def test_an_option_set_after_a_search_acts_as_one_set_before(name, value):
    def outcome(engine):
        result = engine.play(chess.Board(), Limit(depth=8))
        return result.score, result.lines[0].nodes

    with Engine() as late, Engine({name: value}) as early:
        before = outcome(late)
        late.set_option(name, value)
        assert before != outcome(late) == outcome(early)


def test_misuse_raises(engine):
    with pytest.raises(InputError, match="king is missing"):
        engine.play(chess.Board(None), Limit(depth=1))
    with pytest.raises(InputError, match="illegal root move"):
        engine.play(chess.Board(), Limit(depth=1), root_moves=[chess.Move.from_uci("e2e5")])
    with pytest.raises(InputError, match="needs a limit"):
        engine.play(chess.Board(), Limit())
    with engine.analyse(chess.Board()), pytest.raises(RuntimeError, match="searching"):
        engine.new_game()


def test_of_two_callers_at_once_one_is_refused(engine, monkeypatch):
    """The second is let in at the worst moment: after the first has found the engine idle."""
    start_search, inside, arrived = running.Search.__init__, threading.Event(), threading.Event()

    def dawdle(*args, **keywords):
        inside.set()
        arrived.wait()
        time.sleep(0.05)
        start_search(*args, **keywords)

    monkeypatch.setattr(running.Search, "__init__", dawdle)
    board = chess.Board()
    for second in (lambda: engine.play(board, Limit(depth=1)), engine.new_game, lambda: engine.set_option("Hash", 1)):
        inside.clear()
        arrived.clear()
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(engine.analyse, board)
            inside.wait()
            arrived.set()
            with pytest.raises(RuntimeError, match="searching"):
                second()
            with first.result() as search:
                pass
            assert board.is_legal(search.wait().move)


@pytest.mark.parametrize("algorithm", ["plywood", "alphabeta"])
@pytest.mark.parametrize(
    ("field", "value"), [("turn", chess.BLACK), ("castling_rights", 0), ("halfmove_clock", 99), ("halfmove_clock", 2)]
)
@pytest.mark.parametrize("plies_after", [0, 1])
def test_an_edited_board_is_searched_as_it_stands(engine, algorithm, field, value, plies_after):
    engine.set_option("Algorithm", algorithm)
    board = chess.Board("r3k3/7p/8/1n6/6N1/8/P7/4K2R w Kq - 0 1")
    for san in ("Ne3", "Nd6", "Ng4", "Nb5"):
        board.push_san(san)
    setattr(board, field, value)
    for _ in range(plies_after):
        board.push_san("Ne5" if board.turn else "Nd4")

    def lines(position):
        engine.new_game()
        return {line.pv[0]: line.score for line in engine.analyse(position, Limit(depth=1), multipv=99).wait().lines}

    assert lines(board) == lines(chess.Board(board.fen()))


def test_a_script_that_abandons_a_search_ends():
    script = "import chess, uci_engine\nfor _ in uci_engine.Engine({'Threads': 2}).analyse(chess.Board()): break"
    assert run([sys.executable, "-c", script]).stderr == ""


def test_a_failure_on_any_thread_reaches_the_caller(monkeypatch):
    def fail(*_):
        raise ZeroDivisionError

    with Engine({"Threads": 2}) as engine:
        for owner, name in ((engine._settings.searchers[1], "deepen"), (team.TeamSearch, "_report_progress")):
            with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
                patch.setattr(owner, name, fail)
                engine.analyse(chess.Board()).wait()
            assert engine.play(chess.Board(), Limit(depth=3)).move


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.parametrize(("megabytes", "reason"), [(600, "not enough memory"), (3000, "cannot start")])
def test_threads_that_cannot_be_had_are_refused(megabytes, reason):
    import resource

    with Uci(command=["sh", "-c", 'ulimit -s 16384; exec "$@"', "sh", *PLYWOOD]) as uci:
        uci.sync("setoption name Threads value 2")
        limit = psutil.Process(uci.process.pid).memory_info().vms + (megabytes << 20)
        resource.prlimit(uci.process.pid, resource.RLIMIT_AS, (limit, limit))
        (line,) = uci.sync("setoption name Threads value 256")
        assert reason in line and "256 Threads" in line
        lines = uci.go("position startpos", "go depth 6")
        assert lines[-1] != "bestmove 0000" and not any("string" in line for line in lines)
