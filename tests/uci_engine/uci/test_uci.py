import random
import re
import sys
import time

import chess
import chess.engine
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plywood_base.errors import InputError
from uci_engine import __version__
from uci_engine.options import OPTIONS
from uci_engine.uci.channel import MAX_LINE_BYTES
from uci_engine.uci.parse import GO_WORDS, MAX_GAME_PLIES, PositionReader, parse_go

from helpers import PATIENCE, PLYWOOD, Uci, long, run
from warm import warm

BACK_RANK = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def best(lines):
    return lines[-1].split()[1]


def test_uci_is_answered_before_numba_is_imported():
    spy = """import os, sys
sys.addaudithook(lambda event, details: event == "import" and details[0] in ("numpy", "numba") and os._exit(0))
from uci_engine.__main__ import main
main()"""
    said = run([sys.executable, "-c", spy], input="uci\nisready\n").stdout.splitlines()
    assert said[0] == f"id name Plywood {__version__}" and said[-1] == "uciok"


def test_python_chess_plays_with_a_bots_options_and_ponders(tmp_path):
    board = chess.Board.from_chess960_pos(100)
    with chess.engine.SimpleEngine.popen_uci(PLYWOOD, timeout=PATIENCE) as engine:
        assert list(engine.options) == [option.name for option in OPTIONS]
        engine.configure(
            {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": str(tmp_path), "UCI_ShowWDL": True}
        )
        for _ in range(12):
            played = engine.play(
                board, chess.engine.Limit(white_clock=1, black_clock=1), ponder=True, info=chess.engine.INFO_ALL
            )
            assert played.info["wdl"].relative.total() == 1000
            board.push(played.move)
            board.push(played.ponder or next(iter(board.legal_moves)))


def test_info_lines_have_every_field(uci):
    lines = uci.go("setoption name multipv value 3", "go depth 4")
    pattern = r"info depth 4 seldepth \d+ multipv (\d) score cp -?\d+ "
    pattern += r"nodes \d+ nps \d+ hashfull \d+ tbhits 0 time \d+ pv (\w+)"
    found = [re.match(pattern, line).groups() for line in lines[-4:-1]]
    assert [rank for rank, _ in found] == ["1", "2", "3"] and found[0][1] == best(lines)


def test_a_long_search_reports_its_current_move(uci):
    uci.send("go infinite")
    while "currmove" not in (line := uci.until("info")[-1]):
        pass
    assert chess.Move.from_uci(line.split()[4]) in chess.Board().legal_moves


@pytest.mark.parametrize(
    ("go", "release"),
    [("infinite", "stop"), ("ponder wtime 50 btime 50", "ponderhit"), ("ponder depth 1", "stop"), ("", "stop")],
)
@pytest.mark.parametrize("position", [BACK_RANK, "position fen nonsense"])
def test_bestmove_waits_to_be_released(uci, position, go, release):
    early = uci.sync(position, f"go {go}")
    time.sleep(0.2)
    assert not any(line.startswith("bestmove") for line in early + uci.sync())
    assert best(uci.go(release)) == ("a1a8" if position == BACK_RANK else "0000")


def test_commands_sent_without_waiting_keep_their_order(uci):
    uci.send("go infinite", BACK_RANK, "setoption name Hash value 1", "go infinite", "ucinewgame", "stop")
    uci.send("position startpos", "go depth 2 searchmoves h2h3 zz")
    assert [best(uci.until("bestmove")) for _ in range(3)][1:] == ["a1a8", "h2h3"]
    assert uci.sync("stop", "ponderhit") == []


def test_any_limit_gets_one_legal_move(uci):
    limits = [
        "movetime 0",
        "movetime -5",
        "wtime 0 btime 0",
        "wtime -1 winc 900",
        "btime 20",
        "depth 0",
        "nodes 0",
        "nodes 1",
    ]
    limits += [
        "mate 1",
        "depth x",
        "movetime",
        "wtime 50.5 movestogo 0",
        "depth 2 nodes 99999999999999999999999",
        "DEPTH 1 foo",
    ]
    for limit in limits:
        assert chess.Move.from_uci(best(uci.go("position startpos", f"go {limit}"))) in chess.Board().legal_moves
        assert uci.sync() == []


def test_a_refused_position_is_explained_and_gets_no_move(uci):
    refused = {
        "fen 8/8/8 w": "malformed FEN",
        "fen 8/8/8/8/8/8/8/K7 w - - 0 1": "king is missing",
        "fen k7/8/8/8/8/8/8/KK6 w - - 0 1": "more than one king",
        "fen k7/8/8/8/8/8/R7/K7 w - - 0 1": "capture the king",
        "fen k6P/8/8/8/8/8/8/K7 w - - 0 1": "back rank",
        "fen k7/8/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP/K7 w - - 0 1": "more than 32 men",
        "startpos moves e2e4 e2e4": "illegal move 'e2e4'",
        "startpos e2e4": "the word moves",
        "": "startpos",
        "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * (MAX_GAME_PLIES // 4 + 1): "plies",
        "startpos " + "x" * MAX_LINE_BYTES: "bytes",
    }
    for text, reason in refused.items():
        lines = uci.go(BACK_RANK, f"position {text}", "go depth 1")
        assert lines[0].startswith("info string") and reason in lines[0]
        assert lines[-1] == "bestmove 0000"
    assert best(uci.go(BACK_RANK, "go depth 1")) == "a1a8"


def test_impossible_flags_are_dropped(uci):
    shown = uci.sync("position fen 4k3/8/8/8/8/8/8/R3K3 w KQkq e6 0 1", "d")
    assert "Fen: 4k3/8/8/8/8/8/8/R3K3 w Q - 0 1" in shown


def test_a_bad_option_changes_nothing(uci, tmp_path):
    (tmp_path / "w.toml").write_text("version = 1\n[search]\nrazoring_margin = 1")
    before = uci.sync("position startpos moves e2e4", "eval")
    refused = {
        "Hash value lots": "Hash must be a number",
        "Hash value 1048576": "not enough memory",
        "Threads value 0": "from 1 to 256",
        "Ponder value maybe": "true or false",
        "Algorithm value guess": "plywood or minimax",
        "Nothing value 1": "unknown option",
        f"EvalFile value {tmp_path / 'none'}": "no such file",
        f"EvalFile value {tmp_path}": "not a file",
        f"EvalFile value {tmp_path / 'w.toml'}": "razoring_margin must be",
        f"BookFile value {tmp_path / 'w.toml'}": "book",
        f"Debug Log File value {tmp_path}": "cannot log",
    }
    for text, reason in refused.items():
        (line,) = uci.sync(f"setoption name {text}")
        assert line.startswith("info string") and reason in line
    assert uci.sync("eval") == before


def test_untidy_input_is_harmless(uci, tmp_path):
    log = tmp_path / "a log é.txt"
    uci.sync(f"setoption name debug  LOG file value {log}\r", b"\xff\xfe\x00 junk", "debug on", "")
    assert best(uci.go(f"\ufeffjoho {BACK_RANK}\r", "go\tdepth  2\r")) == "a1a8"
    assert "<< bestmove a1a8" in log.read_text(encoding="utf-8")


def test_a_lone_carriage_return_ends_a_command(uci):
    uci.process.stdin.write(f"{BACK_RANK}\rgo depth 2\r".encode())
    uci.process.stdin.flush()
    assert best(uci.until("bestmove")) == "a1a8"


def test_castling_is_written_as_the_mode_asks(uci):
    position = "position fen 8/8/8/8/8/8/R7/R3K2k w {} - 0 1"
    assert best(uci.go(position.format("Q"), "go depth 2")) == "e1c1"
    assert best(uci.go("setoption name UCI_Chess960 value true", position.format("A"), "go depth 2")) == "e1a1"


def test_the_games_history_counts_for_repetition(uci):
    lines = uci.go(
        "position fen 6k1/5ppp/8/8/8/8/QR3PPP/4K3 w - - 0 1 moves b2b3 g8h8 b3b2 h8g8 b2b3 g8h8 b3b2", "go depth 6"
    )
    assert best(lines) == "h8g8" and "score cp 0 " in lines[-2]


def test_tunables_are_listed_only_on_request_but_always_settable(uci):
    with Uci("--tune", command=warm(PLYWOOD)) as tuner:
        listed = "\n".join(tuner.sync("uci"))
    assert "option name razoring_margin type spin" in listed and "option name material_knight_mg type spin" in listed
    assert "razoring" not in "\n".join(uci.sync("uci"))
    uci.sync("setoption name EvalFile value classic", "setoption name tempo_mg value 49.7")
    assert "Final evaluation: +0.50 (white side)" in uci.sync("eval")
    nodes = [
        uci.go(f"setoption name null_move_depth value {depth}", "go depth 9")[-2].split()[11] for depth in (1, 6, 1)
    ]
    assert nodes[0] == nodes[2] != nodes[1]


@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta", "expectimax", "mcts"])
def test_the_textbook_algorithms_play(uci, algorithm):
    uci.sync(f"setoption name Algorithm value {algorithm}")
    assert best(uci.go(BACK_RANK, "go depth 3")) == "a1a8"
    for commands in (["go wtime 500 btime 500"], ["go infinite", "stop"], ["go nodes 1"]):
        assert chess.Move.from_uci(best(uci.go("position startpos", *commands))) in chess.Board().legal_moves


def test_end_of_input_ends_a_search_and_lets_a_short_perft_finish():
    assert run(warm(PLYWOOD), input="go infinite\n").stdout.splitlines()[-1].startswith("bestmove")
    assert run(warm(PLYWOOD), input="help\ngo perft 3\n").stdout.splitlines()[-1] == "Nodes searched: 8902"
    assert "Nodes searched" not in run(warm(PLYWOOD), input="go perft 15\nquit\n").stdout


@long
def test_a_cold_engine_plays_on_its_fallback_and_then_on_the_build(tmp_path):
    with Uci(PLYWOOD_CACHE=str(tmp_path)) as cold, Uci(PLYWOOD_CACHE=str(tmp_path)) as other:
        lines = cold.go("uci", BACK_RANK, "go wtime 20000 btime 20000")
        assert best(lines) == "a1a8" and any("compiling" in line for line in lines)
        assert chess.Board().parse_uci(best(cold.go("position startpos", "go depth 9", "stop")))
        cold.send("go depth 12")
        on_a_clock = other.go("uci", "position startpos", "go wtime 900000 btime 900000 nodes 200000")
        assert " nodes 200000 " in on_a_clock[-2]
        assert cold.go()[-2].startswith("info depth 12 ")
        assert not any("compiling" in line for line in cold.go("position startpos", "go depth 8"))
    assert {path.name.split("-")[0] for path in tmp_path.glob("*.build")} == {"engine", "evaluation", "pairs", "people"}


def test_the_position_reader_follows_any_sequence_of_games():
    rng, reader, board = random.Random(1), PositionReader(), chess.Board()
    for _ in range(400):
        for _ in range(min(rng.choice([0, 0, 0, 1, 3]), len(board.move_stack))):
            board.pop()
        board.push(rng.choice(list(board.legal_moves) or [board.pop()]))
        text = "startpos moves " + " ".join(move.uci() for move in board.move_stack)
        if rng.random() < 0.1:
            with pytest.raises(InputError):
                reader.read(text + " a1a1", chess960=False)
        read = reader.read(text, chess960=False)
        assert (read.fen(), read.move_stack) == (board.fen(), board.move_stack)


@given(st.lists(st.sampled_from([*sorted(GO_WORDS), "-1", "1e999", "nan", "7", "e2e4"]) | st.text(max_size=3)))
def test_any_go_has_a_limit_or_waits_for_stop(words):
    go = parse_go(" ".join(words))
    assert go.infinite or go.ponder or go.limit != chess.engine.Limit()
