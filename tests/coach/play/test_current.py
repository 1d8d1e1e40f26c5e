"""Nothing is lost: the game on the board and its files, with an opponent and a clock that the test controls."""

import errno
import json

import chess
import pytest

from chess_core.facts.outcome import Termination
from coach.play import current
from coach.play.current import CurrentGame
from coach.play.folder import GamesFolder
from coach.play.game import Setup
from coach.play.web.game_view import state_of
from plywood_base.errors import InputError

NOTE = "{ My note. } "


class FirstMover:
    failures = 0

    def move(self, board, setup, seconds):
        if self.failures:
            self.failures -= 1
            raise RuntimeError("out of memory")
        return min(board.legal_moves, key=chess.Move.uci)


class BrokenCoach:
    def warning(self, board):
        raise RuntimeError("no coach today")

    def hint(self, board):
        self.meanwhile()
        return next(iter(board.legal_moves))


class Program:
    def __init__(self, path):
        self.folder, self.opponent, self.time = GamesFolder(path), FirstMover(), 0.0
        self.coach = BrokenCoach()
        self.restart()

    def restart(self):
        self.current = CurrentGame(self.folder, self.opponent, self.coach, lambda: self.time)

    def start(self, *moves, **setup):
        self.current.start(Setup(**{"has_coach": False} | setup))
        return self.play(*moves)

    def play(self, *moves):
        """Each gets its answer. Returns the game's name."""
        for move in moves:
            self.current.play(self.current.snapshot().version, move)
            self.await_turn()
        return self.game.name

    def await_turn(self):
        while not ((now := self.current.snapshot()).game.is_persons_turn or now.opponent_error):
            self.current.watch(now.version)

    def watch_for(self, seconds):
        for _ in range(seconds):
            self.current.watch()
            self.time += 1

    @property
    def game(self):
        return self.current.snapshot().game

    def pgn(self, name):
        return self.folder.file_of(name).read_text()

    def add_note(self, name):
        self.folder.file_of(name).write_text(self.pgn(name).replace("1. e4 ", f"1. e4 {NOTE}"))
        return self.pgn(name)


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setattr(current, "THINKING_SECONDS", (0, 0))
    return Program(tmp_path)


def test_a_finished_game_is_never_written_again(program):
    name = program.start("e2e4", "d2d4")
    program.current.resign()
    noted = program.add_note(name)
    program.restart()
    assert program.game.outcome().termination == Termination.RESIGNATION
    program.current.take_back(2)
    copy = program.play("g1f3")
    assert program.pgn(name) == noted and '[Result "0-1"]' in noted
    assert copy != name and "2. Nf3" in program.pgn(copy) and len(program.folder.stamps()) == 2


@pytest.mark.parametrize("restarts", [False, True])
def test_a_game_whose_file_was_edited_goes_on_in_a_copy(program, restarts):
    name = program.start("e2e4")
    noted = program.add_note(name)
    if restarts:
        program.restart()
    copy = program.play("d2d4", "g1f3")
    assert program.pgn(name) == noted and "3. Nf3" in program.pgn(copy) and len(program.folder.stamps()) == 2


def test_an_unfinished_game_is_resumed_in_its_own_file(program):
    name = program.start("e2e4", seconds=60, increment=1)
    program.watch_for(10)
    program.play("d2d4")
    program.start("a2a3")
    program.current.resume(name)
    assert program.game.seconds_left(chess.WHITE) == 52
    assert program.play("g1f3") == name and "3. Nf3" in program.pgn(name)


def test_a_repeated_take_back_takes_one_move(program):
    program.start("e2e4", "d2d4", "g1f3")
    program.current.take_back(4)
    with pytest.raises(InputError):
        program.current.take_back(4)
    assert len(program.game.moves) == 4


def test_a_hint_is_dropped_if_the_person_has_moved_meanwhile(program):
    program.start()
    program.coach.meanwhile = lambda: program.play("e2e4")
    with pytest.raises(InputError, match="moved on"):
        program.current.hint(program.current.snapshot().version)


def test_a_kill_between_the_two_files_loses_no_move_and_makes_no_copy(program, tmp_path):
    name = program.start("e2e4")
    earlier = (tmp_path / "current.json").read_bytes()
    program.play("d2d4")
    (tmp_path / "current.json").write_bytes(earlier)
    program.restart()
    assert program.play("g1f3") == name and len(program.game.moves) == 6


def test_on_a_full_disk_play_goes_on_and_all_is_saved_later(program, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fail)
        program.start("e2e4", "d2d4")
        program.start("a2a3")
        assert program.current.snapshot().save_error.errno == errno.ENOSPC and not program.folder.stamps()
        assert "could not be saved (No space left on device)" in state_of(program.current.snapshot())["problems"][0]
    program.time += 2
    assert program.current.snapshot().save_error is None
    assert sorted(len(list(program.folder.read(name).mainline())) for name in program.folder.stamps()) == [2, 4]


def test_when_an_engine_fails_the_clocks_stand_and_play_can_go_on(program):
    program.opponent.failures = 1
    program.start("e2e4", seconds=10, has_coach=True)
    program.watch_for(30)
    failed = program.current.snapshot()
    opponent, coach = state_of(failed)["problems"]
    assert "failed to move (out of memory)" in opponent and "(no coach today)" in coach
    program.current.play_on(failed.version)
    program.await_turn()
    assert len(program.game.moves) == 2 and program.game.seconds_left(chess.BLACK) == 10


def test_the_clock_runs_only_while_a_page_shows_it(program):
    program.start("e2e4", seconds=60)
    program.watch_for(5)
    program.current.look_away()
    program.time += 1000
    assert program.game.seconds_left(chess.WHITE) == 55
    program.current.watch()
    program.time += 1000  # The page is gone without a word.
    assert program.game.seconds_left(chess.WHITE) == 55 - current.WATCH_SECONDS
    program.watch_for(60)
    assert program.game.outcome().termination == Termination.TIME and "time forfeit" in program.pgn(program.game.name)


def test_a_state_that_names_a_file_outside_the_folder_is_refused(program, tmp_path):
    program.start("e2e4")
    state = json.loads((tmp_path / "current.json").read_text())
    state["game"]["name"] = "../x"
    (tmp_path / "current.json").write_text(json.dumps(state))
    with pytest.raises(InputError, match="damaged"):
        program.restart()


def test_a_game_that_is_left_before_the_persons_first_move_is_not_kept(tmp_path):
    program = Program(tmp_path)
    program.start(side=chess.BLACK)
    program.await_turn()
    program.restart()
    assert len(program.game.moves) == 1
    program.start(side=chess.BLACK)
    program.await_turn()
    name = program.play("e7e5")
    assert [file.stem for file in program.folder.path.glob("*.pgn")] == [name]
