"""Drills, their schedule, and what to work on."""

from dataclasses import replace
from datetime import datetime, timedelta
from types import SimpleNamespace

import chess
import pytest

from coach.review.judging.verdicts import Verdict
from coach.review.output.mistakes import Mistake, Motif
from coach.training import wording
from coach.training.drills import drills_of
from coach.training.schedule import NEW_EACH_DAY, DrillSchedule
from coach.training.trainer import Trainer
from coach.training.weaknesses import diagnose
from plywood_base.errors import InputError

CHECK, ESCAPE, CAPTURE, PLAYED, OTHER = map(chess.Move.from_uci, ["d5c7", "e8d7", "c7a8", "a2a3", "b2b3"])
FEN = "r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 1"
FORK = Mistake(FEN, 0, PLAYED, [CHECK, ESCAPE, CAPTURE], [CHECK], Motif.FORK, True, Verdict.BLUNDER, 0.5, 0, "")
EVENING = datetime(2026, 6, 1, 21).astimezone()


def forks(count, **changes):
    """Each in a position of its own."""
    boards = [chess.Board(FEN) for _ in range(count)]
    for board, square in zip(boards, chess.SquareSet(0x00E0F0F0F0F0F000), strict=False):
        board.set_piece_at(square, chess.Piece(chess.PAWN, changes.get("missed", True)))
    return [replace(FORK, fen=board.fen(), **changes) for board in boards]


def trainer_at(moment, folder):
    return Trainer(DrillSchedule(folder / "drills.json"), lambda: moment)


def solve(trainer, drills, *moves):
    trainer.ask_next(drills)
    for move in moves or (CHECK, CAPTURE):
        with trainer.attempting(trainer.attempt.drill.key) as attempt:
            attempt.play(move, lambda board, move: SimpleNamespace(is_accepted=move == OTHER))
    return trainer.attempt


def test_a_position_is_one_drill_from_its_latest_game():
    games = {"new": [FORK], "old": [replace(FORK, fen=FEN.replace("0 1", "4 30"))]}
    assert [drill.game for drill in drills_of(games).values()] == ["new"]


def test_an_answer_is_played_to_its_point_and_a_move_as_good_ends_it(tmp_path):
    trainer, drills = trainer_at(EVENING, tmp_path), drills_of({"game": forks(2)})
    attempt = solve(trainer, drills, CHECK)
    assert attempt.board.move_stack == [CHECK, ESCAPE] and not attempt.is_over
    assert solve(trainer, drills, CAPTURE) is attempt and attempt.is_over
    assert wording.message(solve(trainer, drills, OTHER)) == "1. b3 is as good as 1. Nc7+ Kd7 2. Nxa8."


def test_each_success_makes_a_drill_wait_longer(tmp_path):
    drills, moment, waits = drills_of({"game": [FORK]}), EVENING, []
    for _ in range(3):
        solve(trainer_at(moment, tmp_path), drills)
        days = next(days for days in range(999) if trainer_at(moment + timedelta(days), tmp_path).outlook(drills).due)
        moment += timedelta(days)
        assert trainer_at(moment.replace(hour=7), tmp_path).outlook(drills).due == 1  # From the morning on.
        waits.append(days)
    assert 1 <= waits[0] < waits[1] < waits[2]


def test_a_slip_counts_at_once_and_a_later_success_does_not_undo_it(tmp_path):
    drills, trainer = drills_of({"game": [FORK]}), trainer_at(EVENING, tmp_path)
    solve(trainer, drills, PLAYED)
    stored = (tmp_path / "drills.json").read_bytes()
    assert solve(trainer, drills).is_over and (tmp_path / "drills.json").read_bytes() == stored
    due = [trainer_at(EVENING + timedelta(minutes=later), tmp_path).outlook(drills).due for later in (9, 11)]
    assert due == [0, 1]


def test_only_so_many_new_drills_come_each_day(tmp_path):
    drills, trainer = drills_of({"game": forks(NEW_EACH_DAY + 2)}), trainer_at(EVENING, tmp_path)
    for _ in range(NEW_EACH_DAY):
        solve(trainer, drills)
    assert (trainer.outlook(drills).due, trainer.outlook(drills, takes_all_new=True).due) == (0, 2)
    assert trainer_at(EVENING + timedelta(hours=10), tmp_path).outlook(drills).due == 2


def test_progress_of_a_later_version_is_left_alone(tmp_path):
    (tmp_path / "drills.json").write_text('{"version": 99, "drills": {}}')
    with pytest.raises(InputError, match="later version"):
        trainer_at(EVENING, tmp_path)


def test_the_costliest_kinds_are_named_from_ten_games_and_three_cases():
    hung = forks(3, motif=Motif.HANGING_PIECE, missed=False, cost=0.9)
    mistakes = [*forks(4), *hung, *forks(6, motif=Motif.PIN, cost=1)[4:], *forks(9, motif=Motif.UNCLEAR)[6:]]
    games = {str(number): mistakes[number::10] for number in range(10)}
    assert list(map(wording.describe_weakness, diagnose(games).weaknesses)) == [
        "Hanging a piece cost you 2.7 game points, in 3 positions.",
        "Missing a fork cost you 2.0 game points, in 4 positions.",
    ]
    del games["0"]
    assert not diagnose(games).weaknesses and "Too few games" in wording.remark_on(diagnose(games))
    assert "Too few cases" in wording.remark_on(diagnose({str(number): [] for number in range(10)}))
