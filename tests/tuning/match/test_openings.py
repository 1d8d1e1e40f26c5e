"""Books that are too large to parse before the first game."""

import lzma

import chess
import pytest

from chess_core.notation import read_games
from tuning.match.game import openings
from tuning.match.game.openings import SHIPPED_BOOK, LargeBook, book_fingerprint, load_openings

from helpers import LAB, refusal, run, write
from matches import QUICK, mock

FENS = SHIPPED_BOOK.read_text().splitlines()[:40]
FIRST_MOVES = [move.uci() for move in chess.Board().legal_moves]
GAMES = [
    f'[Event "?"]\n[Result "*"]\n\n1. {chess.Board().san(move)} {{\n[%clk 0:01:00] }} a6\n*\n'
    for move in chess.Board().legal_moves
]


def lower_the_limit(monkeypatch):
    monkeypatch.setattr(openings, "LARGEST_CHECKED_BOOK", 10)
    monkeypatch.setattr(openings, "CHECKED_OF_LARGE_BOOK", 5)


@pytest.mark.parametrize("lines", [["# A book.", *FENS], GAMES], ids=["epd", "pgn"])
def test_a_large_book_has_the_openings_of_a_small_one(lines, tmp_path, monkeypatch):
    path = write(tmp_path / "book", lines)
    checked = load_openings(path, None, plies=1, start=7)
    lower_the_limit(monkeypatch)
    in_order = load_openings(path, None, plies=1, start=7)
    assert isinstance(in_order, LargeBook) and list(in_order) == checked
    one, again, other = (load_openings(path, seed, plies=1) for seed in (1, 1, 2**40))
    assert list(one) == list(again) != list(other) and set(one) == set(checked)
    assert book_fingerprint(one) == book_fingerprint(again) != book_fingerprint(other)


def test_a_late_fault_or_double_is_passed_over(tmp_path, monkeypatch, capsys):
    lower_the_limit(monkeypatch)
    path = write(tmp_path / "book.epd", [*FENS[:12], "7k/5K2/6Q1/8/8/8/8/8 b - -", FENS[0], FENS[12]])
    assert [opening.fen for opening in load_openings(path, None)] == FENS[:13] + FENS[:2]
    assert "book.epd:13: the game is already over" in capsys.readouterr().err


def test_a_cut_off_book_has_no_half_opening(tmp_path):
    text = "".join(GAMES).encode()
    whole, lost = lzma.compress(text[:-8]), lzma.compress(text[-8:])
    (tmp_path / "book.pgn.xz").write_bytes(whole + lost[:20])
    found = load_openings(tmp_path / "book.pgn.xz", None)
    assert [opening.moves for opening in found] == [f"{move} a7a6" for move in FIRST_MOVES[:-1]]


@pytest.mark.usefixtures("undrawn")
def test_a_match_keeps_the_openings_that_it_began_with(tmp_path, monkeypatch):
    book = write(tmp_path / "book.epd", FENS)
    command = [*LAB, "match", mock(), mock("other"), *QUICK, "--max-moves", 1, "--openings", book, "--out"]

    def played(out):
        games = sorted(read_games(out / "games.pgn"), key=lambda game: game.headers["Round"])
        return [game.headers["FEN"] for game in games[::2]]

    orders = {"older": load_openings(book, 1)}
    run(command, tmp_path / "older", "--games", 2)  # As every book was played before version 5.
    lower_the_limit(monkeypatch)
    orders["newer"] = load_openings(book, 1)
    run(command, tmp_path / "newer", "--games", 2)
    for name, order in orders.items():
        run(command, tmp_path / name, "--games", 6)
        assert played(tmp_path / name) == [order[number].fen for number in range(3)]
    write(book, FENS[1:])
    assert "its openings" in refusal(command, tmp_path / "newer", "--games", 6)
