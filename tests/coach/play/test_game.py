"""The rules of a game and its clock, and its PGN."""

import io

import chess
import chess.pgn
import pytest

from chess_core.facts.outcome import Outcome, Termination
from coach.play.game import CasualGame, Setup, Style
from coach.play.game_pgn import game_of, pgn_of
from plywood_base.errors import InputError

NAME = "2026-01-02-030405"


def new_game(**setup):
    return CasualGame(NAME, "2026.01.02", Setup(**{"seconds": 60, "increment": 2, "has_coach": False} | setup))


def play(game, *moves):
    """Each with the seconds that it takes."""
    for move, seconds in moves:
        game.let_pass(seconds)
        game.play(move)
    return [game.seconds_left(side) for side in chess.COLORS]


def test_the_clock_starts_after_the_persons_first_move_and_adds_the_increment():
    assert play(new_game(), ("e2e4", 500), ("e7e5", 5), ("g1f3", 10)) == [54, 57]
    assert play(new_game(side=chess.BLACK), ("e2e4", 500), ("e7e5", 500), ("g1f3", 10)) == [54, 62]


def test_only_the_side_to_move_loses_time():
    game = new_game()
    play(game, ("e2e4", 0), ("e7e5", 0))
    game.let_pass(20)
    assert play(game) == [42, 62]


def test_the_clock_stands_while_the_coach_has_the_word():
    game = new_game(has_coach=True)
    play(game, ("e2e4", 0))
    game.let_pass(500)
    game.is_coached = True
    game.let_pass(5)
    assert play(game) == [62, 55] and not game.outcome()


@pytest.mark.parametrize(
    ("fen", "moves", "winner"),
    [(chess.STARTING_FEN, ["e2e4", "e7e5"], chess.BLACK), ("8/8/3k4/1p2p2p/1P2P2P/3K4/8/8 w", ["d3d2", "d6d7"], None)],
)
def test_a_flag_loses_unless_no_mate_is_possible(fen, moves, winner):
    game = new_game(fen=fen)
    play(game, *((move, 0) for move in moves))
    game.let_pass(61.9)
    assert not game.outcome()
    game.let_pass(0.2)
    assert game.outcome() == Outcome(Termination.TIME, winner) and not game.is_clock_running()
    with pytest.raises(InputError):
        game.play(next(iter(game.board().legal_moves)).uci())


def test_a_take_back_gives_the_time_back():
    game = new_game()
    before = play(game, ("e2e4", 0), ("e7e5", 5))
    play(game, ("g1f3", 30), ("b8c6", 30))
    game.let_pass(7)
    game.take_back()
    assert game.moves == ["e2e4", "e7e5"] and play(game) == before


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        (Setup(increment=2), "give the minutes"),
        (Setup(seconds=90, increment=0.5), "whole seconds"),
        (Setup(fen="8/8/8 w"), "no position in FEN"),
        (Setup(fen="8/8/8/8/8/8/8/K7 w"), "a king is missing"),
        (Setup(fen="k7/8/8/8/8/8/8/K7 w"), "already over"),
    ],
)
def test_a_bad_setup_is_refused_in_plain_words(setup, words):
    with pytest.raises(InputError, match=words):
        setup.check()


def test_a_game_comes_back_from_its_pgn_which_keeps_to_the_standard():
    game = new_game(side=chess.BLACK, level=1700, style=Style.SOLID)
    moves = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1h1 g8f6 d2d3 e8h8 c2c3 d7d5"
    play(game, *((move, 1.5) for move in moves.split()))
    game.is_coached = True
    for decision in (None, Outcome(Termination.RESIGNATION, chess.WHITE), Outcome(Termination.TIME)):
        game.decision = decision
        text = pgn_of(game)
        assert max(map(len, text.splitlines())) <= 80 and '[TimeControl "60+2"]' in text
        assert game_of(chess.pgn.read_game(io.StringIO(text)), NAME, has_coach=False) == game
