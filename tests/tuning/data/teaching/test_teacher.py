"""`plywood-lab positions`, `label` and `export`."""

import json
import shlex
import subprocess
import sys
from types import SimpleNamespace

import chess
import numpy as np
import pytest

from chess_core.notation import read_positions
from plywood_base.errors import InputError
from tuning.data.formats.sources import read_labelled, read_unlabelled
from tuning.data.formats.text import samples_of
from tuning.data.samples import codes_of, epds_of, material
from tuning.data.teaching.label import LabelTask, teach
from tuning.data.teaching.uci_teacher import UciTeacher, static_score
from tuning.match.engines.notation import parse_engine

from helpers import LAB, ROOT, debian_engine, refusal, run, slow, wait_until, whole, write
from mock_teacher import score_of
from warm import warm


def mock(fault):
    return shlex.join(
        [f"cmd={sys.executable}", "arg=-S", f"arg={ROOT / 'tests/support/mock_teacher.py'}", f"arg={fault}"]
    )


def packs(folder):
    return {path.name: whole(read_unlabelled(path)).tobytes() for path in folder.glob("*.npz")}


def killed_after_a_pack(command, out):
    with subprocess.Popen([*map(str, warm(command)), out, "--concurrency", "1"], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: any(out.glob("*.npz")))
        process.kill()
    return packs(out)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    out = tmp_path_factory.mktemp("made")
    run(LAB, "positions", "--count", 45_000, "--out", out)
    return out


def test_positions_are_quiet_varied_and_resume_to_the_same(made, tmp_path):
    samples = whole(read_unlabelled(made))
    assert len(samples) == 45_000 and len(set(epds_of(samples))) > 43_000
    assert np.histogram(material(samples, black_sign=1), [0, 20, 40, 60, 99])[0].min() > 4000
    boards = [chess.Board(epd, chess960=True) for epd in epds_of(samples[::40])]
    assert all(board.is_valid() and not board.is_check() and not board.is_game_over() for board in boards)
    assert any(board.has_chess960_castling_rights() for board in boards)

    command = [*LAB, "positions", "--count", 45_000, "--out"]
    assert len(killed_after_a_pack(command, tmp_path)) < 3
    run(command, tmp_path)
    assert packs(tmp_path) == packs(made)
    assert "different run: its seed" in refusal(command, tmp_path, "--seed", 2)
    assert "has no labels" in refusal(LAB, "texel", made, "--out", tmp_path / "fit")


def test_positions_follow_from_the_users_files(tmp_path):
    endings = [write(tmp_path / men, [f"4k3/4pp2/8/8/8/8/4PP2/{men} w - -"]) for men in ("4K3", "3K4")]
    run(LAB, "positions", "--count", 300, "--from", *endings, "--out", tmp_path / "out")
    assert all(epd.count("P") <= 2 for epd in epds_of(whole(read_unlabelled(tmp_path / "out"))))
    over = write(tmp_path / "over", ["7k/5K2/6Q1/8/8/8/8/8 b - -", "7k/8/8/8/8/8/8/K6R w - -"])
    assert "no quiet position" in refusal(LAB, "positions", "--count", 5, "--from", over, "--out", tmp_path / "none")


def test_positions_can_be_aimed_at_a_stage(made, tmp_path):
    command = [*LAB, "positions", "--count", 3000, "--from", made, "--men"]
    run(command, 13, 20, "--detours", 0, "--out", tmp_path / "out")
    samples = whole(read_unlabelled(tmp_path / "out"))
    assert set(np.count_nonzero(codes_of(samples), axis=1)) == set(range(13, 21))
    assert np.mean(abs(material(samples)) <= 3) > 0.85
    assert "different run: its men" in refusal(command, 13, 21, "--detours", 0, "--out", tmp_path / "out")
    assert "the fewest first" in refusal(command, 20, 13, "--out", tmp_path / "none")
    bare = write(tmp_path / "bare", ["4k3/4p3/8/8/8/8/4P3/4K3 w - -"])
    assert "as many men" in refusal(
        LAB, "positions", "--count", 5, "--from", bare, "--men", 9, 12, "--out", tmp_path / "none"
    )


@pytest.mark.parametrize("fault", ["crash", "hang", "mute", "twice", "early", "junk", "poison"])
def test_no_fault_of_a_teacher_shifts_a_label(fault, boards):
    samples = samples_of(boards[:130])
    scores, faults = UciTeacher(parse_engine(mock(fault)), stall_seconds=3).score(samples)
    expected = [score_of(" ".join(epd.split()[:2])) for epd in epds_of(samples)]
    assert np.array_equal(scores, [score if fault != "poison" or score % 50 else np.nan for score in expected], True)
    assert faults and all("the teacher" in fault for fault in faults)


def test_a_useless_teacher_is_named(boards, tmp_path):
    with pytest.raises(InputError, match=r"did not answer `eval`.*giving up after 4"):
        UciTeacher(parse_engine(mock("ignorant"))).score(samples_of(boards[:9]))
    fens = write(tmp_path / "fens", [chess.STARTING_FEN])
    assert "no `eval`" in refusal(LAB, "label", fens, "--engine", mock("ignorant"), "--static", "--out", tmp_path / "a")


@slow
def test_labelling_resumes_and_epd_comes_out_the_same(made, tmp_path):
    out, command = tmp_path / "out", [*LAB, "label", made, "--engine", debian_engine("stockfish"), "--count", 9000]
    first = killed_after_a_pack([*command, "--out"], out)
    assert "9,000 positions" in run(command, "--out", out).stdout
    assert len(first) < 3 and first.items() <= packs(out).items()
    settings = json.loads((out / "run.json").read_bytes())["settings"]
    assert settings["teacher"].startswith("Stockfish") and settings["limit"] == "static"
    assert "different run: its limit" in refusal(command, "--out", out, "--depth", 2)

    run(LAB, "export", out, "--out", tmp_path / "out.epd")
    packed, text = whole(read_labelled(out)), whole(read_labelled(tmp_path / "out.epd"))
    assert epds_of(packed) == epds_of(text) and (packed["score"] == text["score"]).all()
    assert np.corrcoef(packed["score"], material(packed))[0, 1] > 0.5
    assert set(next(read_positions(tmp_path / "out.epd")).operations) == {"ce", "id"}
    next(out.glob("*.npz")).write_bytes(b"PK")
    assert "is damaged" in refusal(LAB, "texel", out, "--out", tmp_path / "fit")


@pytest.mark.parametrize("limit", [["--static"], ["--depth", 2], ["--nodes", 100]])
def test_plywood_teaches_from_whites_side(limit, engine, tmp_path):
    fens = [f"r3k3/pp6/8/8/8/8/PP6/4K3 {side} q -" for side in "wb"] + ["rk6/pp6/8/8/8/8/PP6/RKQ5 b Aa -"]
    run(LAB, "label", write(tmp_path / "fens", fens), "--engine", "plywood", *limit, "--out", tmp_path / "out")
    scores = whole(read_labelled(tmp_path / "out"))["score"]
    assert (scores * [-1, -1, 1] > 300).all()
    if limit == ["--static"]:
        assert scores.tolist() == [engine.evaluate(chess.Board(fen, chess960=True)).total for fen in fens]


def test_a_network_labels_and_resumes_to_the_same(made, network, network_file, tmp_path):
    command, out = [*LAB, "label", made, "--network", network_file, "--out"], tmp_path / "out"
    assert "45,000 positions" in run(command, out).stdout
    labelled = packs(out)
    (out / "positions-000001.npz").unlink()
    run(command, out)
    assert packs(out) == labelled
    samples = whole(read_unlabelled(out))[::500]
    assert samples["score"].tolist() == [
        network.centipawns(chess.Board(epd, chess960=True)) for epd in epds_of(samples)
    ]
    other = tmp_path / "other.nnue"
    other.write_bytes(network_file.read_bytes().replace(b"random", b"RANDOM", 1))
    assert "different run: its network" in refusal(LAB, "label", made, "--network", other, "--out", out)
    assert "name a teacher" in refusal(LAB, "label", made, "--out", tmp_path / "none")


def test_a_teacher_whose_weights_have_changed_is_another_run(tmp_path):
    fens, notes = write(tmp_path / "fens", [chess.STARTING_FEN]), write(tmp_path / "weights", ["one"])
    command = [
        *LAB,
        "label",
        fens,
        "--engine",
        f"{mock('none')} {shlex.quote(f'arg={notes}')}",
        "--out",
        tmp_path / "out",
    ]
    run(command)
    write(notes, ["two"])
    assert "different run: its teacher's build" in refusal(command)


def test_a_teacher_that_always_recovers_is_named_each_time_and_goes_on(boards, capsys):
    scores, faults = UciTeacher(parse_engine(mock("frail"))).score(samples_of(boards[:90]))
    assert np.isfinite(scores).all() and len(faults) == capsys.readouterr().err.count("warning: the teacher") > 40


def test_only_whites_line_is_read_and_a_mate_is_no_label(boards):
    reply = b"NNUE evaluation   -44 (side to move, internal units)\nNNUE evaluation   +0.12 (white side)\n"
    assert static_score(reply + b"Final evaluation  +0.20 (white side) [with scaled NNUE]") == 12
    teacher = SimpleNamespace(score=lambda samples: ([31_995, -31_995, 900], []))
    assert teach(LabelTask(0, samples_of(boards[:3]), teacher))[0].count == 1
