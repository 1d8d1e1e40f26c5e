"""The coach, the list and the listening socket, with real engines but no browser."""

import socket
import threading
import time
from unittest.mock import MagicMock

import chess
import pytest

from coach.play import wording
from coach.play.engines import Coach
from coach.play.folder import GamesFolder
from coach.play.library.library import Library
from coach.play.library.reviewing import BackgroundReviewer
from coach.play.services import Services
from coach.play.web import server
from coach.play.web.games import GamesPage
from plywood_base.errors import InputError

from helpers import PATIENCE

MATE_THREAT = "r1b1k1nr/pppp1ppp/2n5/2b1p3/2B1P2q/8/PPPP1PPP/R1BQK1NR w KQkq - 0 1"


@pytest.mark.parametrize(
    ("fen", "moves", "words", "reply"),
    [
        (chess.STARTING_FEN, "e4 e5 Ba6 bxa6 Qh5 Qf6 Qxh7", "queen", "h8h7"),
        (MATE_THREAT, "a3", "allows mate in one", "h4f2"),
    ],
)
def test_the_coach_speaks_up_whatever_the_score(fen, moves, words, reply):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    warning = Coach().warning(board)
    assert words in wording.advice(warning) and warning.reply.uci() == reply


def test_all_games_are_listed_and_can_be_searched(tmp_path):
    folder = GamesFolder(tmp_path)
    for day in range(1, 32):
        folder.file_of(f"2026-01-{day:02}-000000").write_text(f'[White "You"] [Black "Plywood {1000 + day}"] 1. e4 *')
    page = GamesPage(Services(folder))
    listed = [game["opponent"] for number in (0, 1) for game in page.listing(number)["games"]]
    assert listed == [f"Plywood {level}" for level in range(1031, 1000, -1)]
    assert [game["name"] for game in page.listing(search="plywood 1007")["games"]] == ["2026-01-07-000000"]


def test_a_review_gives_way_to_a_game_and_then_goes_on(tmp_path):
    library, has_waited, is_free = Library(GamesFolder(tmp_path)), threading.Event(), threading.Event()
    library.folder.file_of("2026-01-01-000000").write_text('[White "You"] 1. e4 e5 0-1')

    def must_wait():
        has_waited.set()
        return not is_free.is_set()

    reviewer = BackgroundReviewer(library, must_wait)
    assert has_waited.wait(PATIENCE)
    time.sleep(0.5)
    assert reviewer.share_done == 0.5
    is_free.set()
    while library.holdings().waiting:
        assert not reviewer.errors
        time.sleep(0.05)
    assert Library(library.folder).holdings().mistakes == {"2026-01-01-000000": []}


def test_a_taken_port_is_refused():
    with server.listen(0) as first, pytest.raises(InputError, match="cannot listen on port"):
        server.listen(first.getsockname()[1])


def test_on_windows_the_port_is_not_shared(monkeypatch):
    windows_socket = MagicMock(SOL_SOCKET=socket.SOL_SOCKET, SO_EXCLUSIVEADDRUSE=-5)
    monkeypatch.setattr(server, "socket", windows_socket)
    monkeypatch.setattr(server, "sys", MagicMock(platform="win32"))
    server.listen(0).setsockopt.assert_called_once_with(socket.SOL_SOCKET, -5, 1)
