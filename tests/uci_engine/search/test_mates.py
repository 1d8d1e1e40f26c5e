"""`go mate`, against brute force on python-chess's boards."""

import random

import chess
import pytest
from chess.engine import Mate

from uci_engine import InputError, Limit
from uci_engine.results import Notice
from uci_engine.thinking import team

from helpers import board_with

FIVE_SOLUTIONS = "k7/8/2K5/8/8/8/8/3Q4 w"
CORNER = [chess.square(file, rank) for file in range(4) for rank in range(4, 8)]


def cornered_king(rng, men):
    while True:
        board = board_with(rng, men, CORNER)
        if board.turn == chess.WHITE and board.king(chess.BLACK) in (chess.A8, chess.B8) and any(board.legal_moves):
            return board


def move_mates(board, move, moves):
    board.push(move)
    if board.is_checkmate():
        mates = True
    elif moves == 1 or is_drawn(board):
        mates = False
    else:
        mates = all(reply_loses(board, reply, moves - 1) for reply in list(board.legal_moves))
    board.pop()
    return mates


def reply_loses(board, reply, moves):
    board.push(reply)
    loses = not is_drawn(board) and any(move_mates(board, move, moves) for move in list(board.legal_moves))
    board.pop()
    return loses


def is_drawn(board):
    return board.is_stalemate() or board.is_fifty_moves() or board.is_repetition()


def brute_force(board, moves):
    """The length of each solution's shortest mate."""
    solutions = [move for move in list(board.legal_moves) if move_mates(board, move, moves)]
    return {
        move: next(n for n in range(1, moves + 1) if n == moves or move_mates(board, move, n)) for move in solutions
    }


def solve(engine, board, moves, multipv=256):
    """The same by the engine, and what it says."""
    events = []
    with engine.start(board, Limit(mate=moves), multipv=multipv, listener=events.append) as search:
        lines = [line for line in search.wait().lines if line.score.relative >= Mate(moves)]
    for line in lines:
        end = board.copy()
        for move in line.pv:
            assert end.is_legal(move)
            end.push(move)
    notices = [event.text for event in events if isinstance(event, Notice)]
    return {line.pv[0]: line.score.relative.mate() for line in lines}, notices


@pytest.fixture
def solver(engine, monkeypatch):
    monkeypatch.setattr(team, "FAIR_DEPTH", 1)
    return engine


def test_every_solution_and_no_other_in_random_positions(solver):
    rng, solved = random.Random(1), 0
    for _ in range(50):
        board = cornered_king(rng, rng.choice(["KQk", "KRk", "KRkp", "KPPk", "KBNkp", "KRNkb", "KQNkr"]))
        board.halfmove_clock = rng.choice([0, 0, 97, 98])
        expected = brute_force(board, 2)
        assert solve(solver, board, 2)[0] == expected, board.fen()
        found, notices = solve(solver, board, 2, multipv=1)
        assert found.keys() <= expected.keys() and bool(found) == bool(expected), board.fen()
        assert notices == ([] if expected else ["there is no mate in 2"])
        solved += bool(expected)
    assert 10 <= solved <= 40


@pytest.mark.parametrize(
    ("fen", "played", "moves"),
    [
        ("8/8/8/8/8/8/R7/R3K2k w Q", "", 2),  # Castling mates.
        ("8/5P1k/5K2/8/8/8/8/8 w", "", 2),  # Only a rook does.
        ("8/6p1/7k/5K1P/5P1P/8/8/8 b", "g7g5", 2),
        ("k7/8/2K5/8/8/8/8/7R w - - 95 80", "", 3),  # A mate in three is just in time.
        ("k7/8/2K5/8/8/8/8/7R w - - 96 80", "", 3),
        ("k7/8/2K5/8/8/8/8/7R w", "c6b6 a8b8 b6c6 b8a8 c6b6 a8b8 b6c6 b8a7", 3),  # Some lines repeat for a third time.
    ],
)
def test_special_moves_and_the_games_history(solver, fen, played, moves):
    board = chess.Board(fen)
    for move in played.split():
        board.push_uci(move)
    assert solve(solver, board, moves)[0] == brute_force(board, moves)


def test_a_solution_may_pass_through_the_position_on_the_board(solver):
    board = chess.Board("k7/8/1K6/8/8/8/8/2R5 w")
    assert solve(solver, board, 3)[0] == brute_force(board, 3)


def test_the_lines_hold_the_shortest_solutions(solver):
    board = chess.Board("k7/8/1K6/8/8/8/8/2R5 w")
    shortest = sorted(brute_force(board, 2).values())[:3]
    assert list(solve(solver, board, 6, multipv=3)[0].values()) == shortest


def test_a_composer_is_told_how_many_moves_mate(uci):
    def answer(multipv, go):
        said = uci.go(f"setoption name MultiPV value {multipv}", f"position fen {FIVE_SOLUTIONS}", go)
        (notice,) = [line.removeprefix("info string ") for line in said if line.startswith("info string")]
        last_lines = said[said.index(f"info string {notice}") + 1 : -1]
        return notice, sum(" score mate 2 " in line for line in last_lines)

    assert answer(3, "go mate 2") == ("at least 3 moves mate in 2; raise MultiPV to look for more", 3)
    assert answer(7, "go mate 2") == ("exactly 5 moves mate in 2", 5)
    assert answer(2, "go mate 2 searchmoves d1d7 d1d8") == ("among the searchmoves, only one move mates in 2", 1)


def test_without_a_mate_it_says_so_and_gives_a_searched_move(uci):
    said = uci.go("position startpos", "go mate 2")
    assert said[-3] == "info string there is no mate in 2" and int(said[-2].split()[2]) >= 8


def test_it_claims_no_proof_when_it_is_cut_short(uci):
    assert not any("string" in line for line in uci.go("position startpos", "go mate 5 nodes 5000"))


def test_a_level_does_not_weaken_it(engine):
    board = chess.Board("1r1r4/2p5/p1p1NNk1/3pPR2/3P2Pp/7K/PP6/5R2 w")
    engine.set_option("Skill Level", 0)
    assert engine.play(board, Limit(mate=5)).score.relative == Mate(5)


@pytest.mark.parametrize("moves", [0, -3])
def test_a_mate_in_no_moves_is_an_error(engine, uci, moves):
    with pytest.raises(InputError, match="at least 1 move"):
        engine.play(chess.Board(), Limit(mate=moves))
    said = uci.go("position startpos", f"go mate {moves}")
    assert said[0] == "info string go mate needs at least 1 move" and chess.Board().parse_uci(said[-1].split()[1])
