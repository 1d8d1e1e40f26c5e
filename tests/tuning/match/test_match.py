import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import chess
import psutil
import pytest

from chess_core.facts.outcome import Outcome, Termination
from chess_core.notation import read_games
from tuning.match.engines.limits import Clock
from tuning.match.engines.notation import parse_engine
from tuning.match.engines.player import Player
from tuning.match.game.adjudication import Adjudicator, DrawRule, ResignRule
from tuning.match.game.openings import SHIPPED_BOOK, load_openings
from tuning.match.game.record import Forfeit, GameRecord
from tuning.match.game.stored import for_journal, from_journal
from tuning.runs.workers import kill_family

from helpers import LAB, PATIENCE, debian_engine, long, refusal, run, slow, wait_until
from matches import COLD, QUICK, games_played, logged, mock, results

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


def rounds(folder):
    return sorted(int(game.headers["Round"]) for game in read_games(folder / "games.pgn"))


def all_ended(processes):
    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_running, processes))


def test_engines_are_written_as_in_cute_chess():
    spec = parse_engine('cmd="/a b/e" arg=-x arg="y z" name="A B" dir=/d "option.Move Overhead=5" tc=40/1:30+0.5')
    assert (spec.command, spec.arguments, spec.name, spec.folder) == ("/a b/e", ("-x", "y z"), "A B", "/d")
    assert (spec.options, spec.limits.clock) == ({"Move Overhead": "5"}, Clock(90, 0.5, 40))
    assert parse_engine("/a b/e").command == "/a b/e"
    assert parse_engine("cmd=/O'Brien/e dir=/O'Brien").folder == "/O'Brien"
    spec = parse_engine("cmd=e option.A=1 nodes=5", ["option.A=2", "option.B=3", "tc=0+0.2"])
    assert (spec.options, str(spec.limits)) == ({"A": "1", "B": "3"}, "5 nodes")


def test_the_shipped_book_is_large_enough_and_its_order_is_seeded():
    assert len(load_openings(None, 1)) >= 2000
    assert load_openings(SHIPPED_BOOK, 1) == load_openings(None, 1) != load_openings(None, 2)


def verdicts(judge, scores, number=1, move="a4a5"):
    """The sides move in turn, White first."""
    board, found = chess.Board(), []
    board.fullmove_number = number
    for score in scores:
        outcome = judge.note(score, board, chess.Move.from_uci(move))
        found.append(outcome and outcome.result)
        board.turn = not board.turn
    return found


def test_adjudication_needs_both_sides_to_agree():
    judge = Adjudicator(DrawRule(10, 1, 5), ResignRule(2, 500))
    assert verdicts(judge, [0, 0, -600, -600, -600, None, -600, -600, -600, -600]) == [None] * 9 + ["0-1"]
    assert verdicts(judge, [0, 5], 10) == [None, "1/2-1/2"]


def test_resigning_by_ones_own_score_and_draws_that_need_quiet_moves():
    judge = Adjudicator(DrawRule(1, 1, 5, quiet=True), ResignRule(2, 500, one_sided=True))
    assert verdicts(judge, [600, 9, 600, 9, 9, 600, 9, 600]) == [None] * 7 + ["1-0"]
    assert verdicts(judge, [0, 0], move="e2e4") + verdicts(judge, [0, 0]) == [None, None, "1/2-1/2", "1/2-1/2"]


def test_under_another_referees_rules_a_side_resigns_only_after_its_own_move():
    for on_own_move, plies in ((False, 4), (True, 5)):
        judge = Adjudicator(None, ResignRule(2, 500, on_own_move=on_own_move))
        assert verdicts(judge, [-600] * plies) == [None] * (plies - 1) + ["0-1"]


@pytest.mark.parametrize(
    ("outcome", "forfeit", "words"),
    [
        (Outcome(Termination.CHECKMATE, chess.BLACK), None, ["normal", "checkmate", "Black mates"]),
        (Outcome(Termination.FIFTY_MOVES), None, ["normal", "fifty-move rule", "Draw by the fifty-move rule"]),
        (Outcome(Termination.TABLEBASE, chess.WHITE), None, ["adjudication", "tablebase", "White wins by tablebase"]),
        (Outcome(Termination.CRASH, chess.WHITE), Forfeit(chess.BLACK, "died"), ["crash", "crash", "Black died"]),
        (
            Outcome(Termination.TIME),
            Forfeit(chess.WHITE, "was late"),
            ["time forfeit", "time forfeit", "White was late, but cannot be mated"],
        ),
    ],
)
def test_an_outcome_is_stored_in_the_released_spelling_and_read_back(outcome, forfeit, words):
    game = GameRecord(0, "a", "b", outcome, forfeit)
    stored = for_journal(game)
    assert [stored.pop(key) for key in ("termination", "cause", "reason")] == words
    assert from_journal(for_journal(game)) == game
    del stored["forfeiter"]
    assert from_journal(stored | {"termination": words[0], "reason": words[2]}) == game  # As version 3 kept it.


def test_a_match_against_a_real_engine(tmp_path):
    name = '<b>"$x$" \\ {é}'
    engines = [
        f"cmd=plywood name={shlex.quote(name)} nodes=2000",
        f"cmd={debian_engine('glaurung')} option.Threads=1 option.OwnBook=false",
    ]
    (tmp_path / "book.pgn").write_text("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n1. d4 d5 *\n")
    run(
        LAB,
        "match",
        *engines,
        "--depth",
        3,
        "--games",
        4,
        "--openings",
        tmp_path / "book.pgn",
        "--out",
        tmp_path / "out",
    )
    games = sorted(read_games(tmp_path / "out" / "games.pgn"), key=lambda game: game.headers["Round"])
    assert [game.headers["White"] for game in games] == [name, "Glaurung 2.2"] * 2
    for game in games:
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
        assert game.next().comments == ["book"] and "/" in list(game.mainline())[10].comments[0]
    points = sum({"1-0": 1 - at % 2, "0-1": at % 2}.get(game.headers["Result"], 0.5) for at, game in enumerate(games))
    assert results(tmp_path / "out")["pairings"][0]["points"] == points
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert '<b>"' not in page and "<b>&#34;" not in page and "&lt;b&gt;" in page


def test_chess960_openings_are_recognised(tmp_path):
    (tmp_path / "book.epd").write_text(chess.Board.from_chess960_pos(7).epd())
    run(
        LAB,
        "match",
        "plywood",
        "plywood",
        "--nodes",
        500,
        "--games",
        2,
        "--openings",
        tmp_path / "book.epd",
        "--out",
        tmp_path / "out",
    )
    one, two = read_games(tmp_path / "out" / "games.pgn")
    assert one.board().chess960 and list(one.mainline_moves()) == list(two.mainline_moves())
    assert one.headers["White"] != two.headers["White"]


@pytest.mark.parametrize(
    ("fault", "limit", "termination", "reason"),
    [
        ("crash", "--nodes=1", "crash", "exited with code 1"),
        ("hang", "--depth=1", "stalled", "did not move"),
        ("flood", "--tc=60", "output flood", "flooded"),
        ("illegal", "--nodes=1", "illegal move", "'a1a1q'"),
        ("null", "--nodes=1", "illegal move", "'0000'"),
        ("slow", "--tc=1", "time forfeit", "overstepped"),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(fault, limit, termination, reason, tmp_path):
    fresh = {"cwd": tmp_path} if fault in ("hang", "flood") else {}  # The warm server would kill the engine for us.
    engines = (mock(fault, "name=bad", **(COLD if fresh else {})), mock(extra="name=good nodes=1"))
    flags = ["--games", 2, "--stall-timeout", 2, "--concurrency", 1, "--out", tmp_path]
    run(LAB, "match", *engines, limit, *flags, **fresh)
    assert [(engine["wins"], engine["forfeits"]) for engine in results(tmp_path)["engines"]] == [
        (2, {}),
        (0, {termination: 2}),
    ]
    for game in read_games(tmp_path / "games.pgn"):
        assert reason in " ".join(game.end().comments[0].split()) and int(game.headers["PlyCount"]) >= 3
    log = (tmp_path / "game-00002.log").read_text()
    assert " bad < go " in log and ("bad ! out of cheese" in log) == (fault == "crash")


def test_a_repeating_control_refills_the_clock(tmp_path):
    engines = (logged(tmp_path / "log", "tc=2/100"), mock(extra="tc=50+1"))
    arguments = ["--games", 2, "--draw", "1,5,0", "--concurrency", 1, "--out", tmp_path / "out"]
    run(LAB, "match", *engines, *arguments)
    commands = [line.split() for line in (tmp_path / "log").read_text().splitlines() if line.startswith("go")][:4]
    assert [(round(int(words[2]), -4), words[-1]) for words in commands] == [
        (100_000, "2"),
        (100_000, "1"),
        (200_000, "2"),
        (200_000, "1"),
    ]


def test_round_robins_gauntlets_and_early_stops(tmp_path):
    engines = [mock(extra=f"name={name}") for name in "abc"]
    assert "rating" in run(LAB, "match", *engines, *QUICK, "--games", 2, "--out", tmp_path / "all").stdout
    run(LAB, "match", *engines, *QUICK, "--games", 2, "--gauntlet", "--out", tmp_path / "one")
    assert [results(tmp_path / name)["games"] for name in ("all", "one")] == [6, 4]
    said = run(LAB, "match", mock(), mock("null"), *QUICK, "--sprt", "0,100", "--out", tmp_path / "sprt").stdout
    assert re.search(r"no verdict.*forfeited, of \d+ games", said)
    assert "<svg" in (tmp_path / "sprt" / "report.html").read_text(encoding="utf-8")
    assert results(tmp_path / "sprt")["finished"] and results(tmp_path / "sprt")["games"] < 100


def test_mistakes_are_named_before_the_first_game(tmp_path):
    (tmp_path / "bad.epd").write_text(f"{chess.STARTING_FEN}\n7k/5K2/6Q1/8/8/8/8/8 b - -\n")
    mistakes = {
        "was not found": [tmp_path / "nothing"],
        "no option 'Hash'": [mock(extra="option.Hash=1")],
        "at most 9": [mock(extra="option.Skill=10")],
        "no such file": [f"cmd=plywood option.EvalFile={tmp_path / 'nothing'}"],
        "exited with code": [f"cmd={shlex.quote(sys.executable)} arg=-V"],
        "is none of": [mock(extra="colour=red")],
        "bad.epd:2: the game is already over": [mock(), "--openings", tmp_path / "bad.epd"],
        "must be even": [mock(), "--games", 3],
        "time control": [mock(), "--tc", "soon"],
    }
    for message, arguments in mistakes.items():
        assert message in refusal(LAB, "match", mock(), *arguments, "--nodes", 1, "--out", tmp_path / "out")
        assert not (tmp_path / "out").exists()


def heed_ctrl_c():
    """A shell's background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@posix_only
def test_a_family_is_killed_whole_while_it_grows():
    script = "for n in $(seq 200); do (echo started; sleep 20; echo survived) & done; wait"
    with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE, text=True) as parent:
        assert parent.stdout.readline() == "started\n"
        kill_family(parent.pid)
        assert "survived" not in parent.stdout.read()


@posix_only
@slow
def test_interruptions_lose_nothing_and_leave_nothing_running(tmp_path):
    command = [*LAB, "match", mock(**COLD), mock("other", **COLD), *QUICK, "--games", "80", "--out", str(tmp_path)]
    for interrupt in (lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)):
        before = games_played(tmp_path)
        with subprocess.Popen(command, start_new_session=True, preexec_fn=heed_ctrl_c) as match:
            wait_until(lambda before=before: games_played(tmp_path) > before + 5)
            family = psutil.Process(match.pid).children(recursive=True)
            interrupt(match.pid)
        assert match.returncode != 0 and len(family) >= 4
        wait_until(lambda family=family: all_ended(family))

    import resource

    size = (tmp_path / "games.jsonl").stat().st_size + 35_000  # Room for the report, but not for all games.
    full = run(command, ok=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    assert "resumes" in full.stderr
    run(command)
    assert rounds(tmp_path) == list(range(1, 81))
    assert results(tmp_path)["games"] == 80 and "crash" not in results(tmp_path)["terminations"]
    assert "different run: its games" in refusal(command, "--games", 78)


@long
def test_a_cluster_finishes_a_match_that_loses_a_worker(network_file, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
            stack.callback(kill_family, process.pid)
            return process

        start(*dask, "scheduler", "--port", str(port), *local)
        workers = [start(*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local) for _ in range(2)]
        wait_until(lambda: all(len(psutil.Process(worker.pid).net_connections()) >= 3 for worker in workers))
        match = start(
            *LAB,
            "match",
            mock(**COLD),
            mock("other", **COLD),
            *QUICK,
            "--games",
            "60",
            "--scheduler",
            address,
            "--out",
            "out",
        )
        wait_until(lambda: games_played(tmp_path / "out") > 5 and psutil.Process(workers[0].pid).children())
        for engine in psutil.Process(workers[1].pid).children():  # Ctrl-C, sent to a worker's group, would miss them.
            assert os.name == "nt" or os.getpgid(engine.pid) != os.getpgid(workers[1].pid)
        workers[0].kill()
        assert games_played(tmp_path / "out") < 60
        assert match.wait(PATIENCE) == 0
        assert rounds(tmp_path / "out") == list(range(1, 61))
        wait_until(lambda: all_ended(psutil.Process(workers[1].pid).children()))
        run(LAB, "selfplay", "--games", 2, "--nodes", 200, "--scheduler", address, "--out", tmp_path / "data")
        assert list((tmp_path / "data").glob("*.epd"))
        run(LAB, "positions", "--count", 50, "--scheduler", address, "--out", tmp_path / "bare")
        label = [*LAB, "label", tmp_path / "bare", "--engine", "plywood", "--scheduler", address]
        assert "50 positions" in run(label, "--out", tmp_path / "labelled").stdout
        label = [*LAB, "label", tmp_path / "bare", "--network", network_file, "--scheduler", address]
        assert "50 positions" in run(label, "--out", tmp_path / "by network").stdout


def test_a_suite_scores_each_kind_of_problem(tmp_path):
    fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
    problems = ["bm Ra8#;", "bm Ra7;", "am Ra8#;", "am Ra7;", "dm 1;", 'bm Ra7; c0 "Ra7=10, Ra8#=4";']
    (tmp_path / "suite.epd").write_text("".join(f"{fen} {problem}\n" for problem in problems))
    output = run(LAB, "suite", tmp_path / "suite.epd", "--depth", 3, "--go-mate").stdout
    assert "Solved 3 of 6\nPoints 4 of 10\nMate in 1: 1 of 1" in output


@posix_only
@slow
def test_our_own_pause_costs_no_game(tmp_path):
    engines = [logged(tmp_path / "log", **COLD), mock("slow", **COLD)]
    command = [*LAB, "match", *engines, "--tc", "2", "--draw", "1,4,0", "--games", "2", "--out", tmp_path / "out"]
    with subprocess.Popen([*command, "--concurrency", "1"], start_new_session=True) as match:
        wait_until(lambda: (tmp_path / "log").exists() and (tmp_path / "log").read_text().count("go ") >= 3)
        os.killpg(match.pid, signal.SIGSTOP)
        time.sleep(3.2)
        os.killpg(match.pid, signal.SIGCONT)
    assert results(tmp_path / "out")["terminations"] == {"adjudication": 2}
    assert (tmp_path / "log").read_text().endswith("quit\n")


@posix_only
def test_engines_hear_quit_after_sigterm_and_leave_no_child(tmp_path):
    command = [
        *LAB,
        "match",
        logged(tmp_path / "log", **COLD),
        mock("parent", **COLD),
        *QUICK,
        "--games",
        "2000",
        "--out",
        tmp_path / "out",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as match:
        wait_until(lambda: games_played(tmp_path / "out") > 2)
        family = psutil.Process(match.pid).children(recursive=True)
        match.terminate()
    wait_until(lambda: all_ended(family))
    assert "quit\n" in (tmp_path / "log").read_text()
    child = int(re.search(r"! (\d+)", (tmp_path / "out/game-00001.log").read_text())[1])
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_what_an_engine_says_stays_plain_text():
    player = Player(SimpleNamespace())
    player._hear(b"id name A\x1b[1m\x00B", 0)
    assert player.name == "A\u241b[1m\u2400B"
    for padding in range(60, 80):
        record = GameRecord(
            0,
            "a",
            "b",
            Outcome(Termination.CRASH, chess.WHITE),
            pgn=f'[White "a"]\n\n{{ {"x" * padding} % of [all] {"y" * 30} }} 1-0',
        )
        assert not any(line.startswith(("%", "[")) for line in record.exported.splitlines()[1:])
