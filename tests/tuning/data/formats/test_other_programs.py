"""bulletformat, marlinformat and Lichess's evaluations."""

import gzip
import json
import struct

import chess
import numpy as np
import pytest

from tuning.data.formats.conventions import Conventions, Format
from tuning.data.formats.sources import read_labelled, read_unlabelled
from tuning.data.samples import epds_of
from uci_engine.textbook.games import count_material

from helpers import LAB, refusal, run, shared, whole, write


def labels_of(board):
    """For White."""
    score = count_material(board) * (1 if board.turn else -1) + 7
    return score, 1 + (score > 7) - (score < 7)


def men_of(board, castling):
    codes = [
        (6 if castling & 1 << square else man.piece_type - 1) + 8 * (not man.color)
        for square, man in sorted(board.piece_map().items())
    ]
    return struct.pack("<Q", board.occupied) + sum(code << 4 * at for at, code in enumerate(codes)).to_bytes(
        16, "little"
    )


def from_mover(board):
    turned = board.copy() if board.turn else board.mirror()
    turned.castling_rights, turned.ep_square = 0, None
    return turned


def bullet(board):
    (score, result), turned = labels_of(board), from_mover(board)
    labels = (score, result) if board.turn else (-score, 2 - result)
    return men_of(turned, 0) + struct.pack("<hBBB3x", *labels, turned.king(chess.WHITE), turned.king(chess.BLACK) ^ 56)


def marlin(board):
    turn = (board.ep_square if board.has_legal_en_passant() else 64) + 128 * (not board.turn)
    return men_of(board, board.clean_castling_rights()) + struct.pack("<BBHhBx", turn, 0, 1, *labels_of(board))


@pytest.fixture(scope="module")
def some(boards):
    return boards[::7] + [board for board in boards if board.has_legal_en_passant()]


@pytest.mark.parametrize("record", [bullet, marlin])
def test_records_are_written_and_read_as_the_format_says(record, some, tmp_path):
    form = record.__name__
    lines = (f"{board.epd(shredder=True)} | {labels_of(board)[0]} | {labels_of(board)[1] / 2}" for board in some)
    run(LAB, "export", write(tmp_path / "in", lines), "--format", form, "--out", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == b"".join(map(record, some))

    (tmp_path / "out.gz").write_bytes(gzip.compress((tmp_path / "out").read_bytes()))
    samples = whole(read_labelled(tmp_path / "out.gz", Conventions(read_as=Format(form))))
    expected = some if form == "marlin" else map(from_mover, some)
    assert [chess.Board(epd, chess960=True).epd(shredder=True) for epd in epds_of(samples)] == [
        board.epd(shredder=True) for board in expected
    ]
    signs = np.array([1 if board.turn or form == "marlin" else -1 for board in some])
    scores, results = np.array(list(map(labels_of, some))).T
    assert (samples["score"] == signs * scores).all() and (2 * samples["result"] - 1 == signs * (results - 1)).all()


def test_a_file_that_is_not_what_it_should_be_is_named(some, tmp_path):
    as_bullet, as_marlin = (b"".join(map(record, some)) for record in (bullet, marlin))
    cases = {
        "is cut off": ("a.bf", as_bullet[:-5], []),
        "cannot read": ("a.bf.gz", gzip.compress(as_bullet)[:-20], []),
        "is not bulletformat; give --read-as marlin": ("a.bf", as_marlin, []),
        "is not marlinformat; give --read-as bullet": ("a.bin", as_bullet, ["--read-as", "marlin"]),
        "give --read-as bullet or": ("a.data", as_bullet, []),
        "binpack": ("a.data", b"BINP" + as_bullet, []),
        "not one of Lichess's": ("a.jsonl", b'{"games": 1}', []),
        "no positions": ("a.bf", b"", []),
    }
    for message, (name, content, flags) in cases.items():
        (tmp_path / name).write_bytes(content)
        assert message in refusal(LAB, "export", tmp_path / name, *flags, "--out", tmp_path / "out")
        assert not (tmp_path / "out").exists()


def test_missing_results_stay_missing_through_a_binary_file(some, tmp_path):
    lines = ["fen,score", *(f"{board.shredder_fen()},{labels_of(board)[0]}" for board in some)]
    run(LAB, "export", write(tmp_path / "in", lines), "--missing", "fill", "--out", tmp_path / "a.bf")
    assert np.isnan(whole(read_labelled(tmp_path / "a.bf"))["result"]).all()


@pytest.mark.usefixtures("undrawn")
def test_every_command_takes_them(some, network_file, tmp_path):
    (data := tmp_path / "a.bin").write_bytes(b"".join(map(marlin, some)))
    commands = [
        ["positions", "--count", 50, "--from", data],
        ["label", data, "--network", network_file],
        ["texel", data, "--epochs", 1, "--only", "material"],
    ]
    for command in commands:
        run(LAB, *command, "--read-as", "marlin", "--out", tmp_path / command[0])
    assert len(read_unlabelled(tmp_path / "positions")) == 50 and (tmp_path / "texel/weights.toml").exists()
    assert np.isfinite(whole(read_labelled(tmp_path / "label"))["result"]).all()


def test_the_real_bullet_sample():
    positions = read_labelled(shared("data/tuning/bullet_sample.bf"))
    first = whole(positions)[:1]
    assert epds_of(first) == ["r1bq1rk1/pp2bppp/2n2n2/2pp2B1/Q7/6P1/PPPNPPBP/R3K1NR w - -"]
    assert (len(positions), first["score"][0], first["result"][0]) == (8000, -343, 0)


def test_lichess_gives_the_deepest_score_of_quiet_positions(tmp_path, capsys):
    def record(fen, move, **score):
        searches = [{"depth": 9, "pvs": [{"cp": 1, "line": move}]}, {"depth": 30, "pvs": [{**score, "line": move}]}]
        return json.dumps({"fen": fen, "evals": searches})

    quiet = ["4k3/p7/8/8/8/8/PP6/4K3 b - -", "4k3/8/8/8/8/8/8/4K2R w K -"]
    lines = [record(quiet[0], "e8e7 e1e2", cp=312), record(quiet[1], "e1h1", cp=900)]
    lines.append(record("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "a1a8", mate=1))
    lines.append(record("4k3/8/8/3r4/4P3/8/8/4K3 w - -", "e1e2", cp=5))
    lines.append(record("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "e5d6", cp=5))
    lines += [record("4k3/8/8/8/8/8/8/K3R3 w - -", "a1a2", cp=5), record("8/8/8/8/8/8/8/K7 w - -", "a1a2", cp=5)]
    samples = whole(read_labelled(write(tmp_path / "evals.jsonl", lines)))
    assert epds_of(samples) == quiet and samples["score"].tolist() == [312, 900]
    assert "dropped 5 of 7 records: 1 mates, 2 illegal, 2 not quiet" in capsys.readouterr().err
    assert "cut off" in refusal(LAB, "texel", write(tmp_path / "cut.jsonl", [*lines, lines[0][:60]]), "--out", tmp_path)
