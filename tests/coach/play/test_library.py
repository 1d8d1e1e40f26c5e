"""Adding games, and knowing whose they are."""

import gzip
import os
import threading
from pathlib import Path

import chess
import pytest

from coach.play.folder import GamesFolder
from coach.play.library import importing, index
from coach.play.library.importing import Importer
from coach.play.library.library import Library
from plywood_base.errors import InputError

EXPORTS = Path(__file__).with_name("exports.pgn").read_text()


@pytest.fixture
def library(tmp_path):
    return Library(GamesFolder(tmp_path))


def add(library, content):
    done = threading.Event()
    importer = Importer(library.folder, library.index, done.set)
    importer.start(content.encode() if isinstance(content, str) else content, "mine.pgn")
    done.wait()
    return importer.progress


def test_exports_are_added_as_written_and_bad_games_are_named(library):
    progress = add(library, EXPORTS)
    assert (progress.added, [(bad.number, bad.black) for bad in progress.bad]) == (
        3,
        [(3, "third"), (4, "Wood_Pusher")],
    )
    assert "mine.pgn:52" in str(progress.bad[0].error) and "Crazyhouse" in str(progress.bad[1].error)
    _, second, first = (game.entry for game in library.holdings().games)
    assert (first.date, first.opening, first.result, first.black_rating) == (
        "2026-03-14",
        "Petrov's Defense",
        "0-1",
        1467,
    )
    assert "King's" in second.opening and library.folder.file_of(second.name).read_text() in EXPORTS


def test_a_game_is_added_once_however_it_is_saved(library):
    add(library, EXPORTS)
    bare = '[White "wood_pusher"] [Black "first_opponent"] [Date "2026.03.14"] 1.e4 e5 2.Nf3 Nf6 3.Nh4 Nxe4 4.a3 Qxh4'
    for again in (EXPORTS.replace("\n", "\r\n").encode("utf-16"), gzip.compress(EXPORTS.encode()), bare):
        assert add(library, again).added == 0
    assert add(library, EXPORTS.replace("19:02:11", "19:09:00")).added == 1  # The same trap, in the next game.


def test_a_name_is_said_once_and_no_side_is_guessed(library):
    add(library, EXPORTS)
    assert [game.side for game in library.holdings().games] == [None] * 3
    assert library.own_names.other_names(game.entry for game in library.holdings().games)[0] == ("Wood_Pusher", 3)
    library.own_names.add_name("WOOD_pusher")
    assert [game.side for game in Library(library.folder).holdings().games] == [chess.WHITE, chess.BLACK, chess.WHITE]


def test_a_file_is_read_again_only_when_it_has_changed(library, monkeypatch):
    add(library, EXPORTS)
    first, second, _ = (game.entry for game in library.holdings().games)
    library.folder.file_of(first.name).write_text("")
    library.folder.file_of(second.name).unlink()
    monkeypatch.setattr(index, "entry_of", None)
    assert [game.entry.error for game in Library(library.folder).holdings().games] == [
        f"{first.name}.pgn holds no game",
        "",
    ]


def test_a_folder_at_rest_is_not_gone_through_but_an_edit_in_place_is_noticed(library, monkeypatch):
    add(library, EXPORTS)
    library.holdings()
    os.utime(library.folder.path, (0, 0))
    holdings = library.holdings()
    with monkeypatch.context() as patch:
        patch.setattr(library.folder, "stamps", None)
        assert library.holdings() is holdings
    latest = holdings.games[0].entry
    file = library.folder.file_of(latest.name)
    file.write_text(file.read_text().replace("fifth", "someone else"))
    library.index.recheck([latest])
    assert library.holdings().games[0].entry.black == "someone else"


def test_what_is_too_large_or_is_no_pgn_is_refused(library, monkeypatch):
    monkeypatch.setattr(importing, "MOST_BYTES", 10_000)
    for content, words in (
        (gzip.compress(EXPORTS.encode() * 10), "up to 20 MB"),
        ("Dear all", "mine.pgn holds no game"),
    ):
        with pytest.raises(InputError, match=words):
            add(library, content)
    assert not library.holdings().games
