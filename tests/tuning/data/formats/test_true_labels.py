"""Files as the field publishes them, and labels that are true or absent."""

import json

import numpy as np
import pytest

from chess_core.notation import read_games
from tuning.data.formats.sources import read_labelled
from tuning.texel.dataset import HeldOut

from helpers import LAB, refusal, run, shared, whole, write

WHITE, BLACK = (f"4k3/pp6/8/8/8/8/PP6/R3K3 {side} - - 0 1" for side in "wb")


@pytest.mark.parametrize(
    "lines",
    [
        ["FEN,Evaluation,Move", f"{WHITE},+512,a1b1", f"{BLACK},+480,a7a6"],
        ["fen_board,cp_score", f"{WHITE},512", f"{BLACK},480"],
        [f"512,{WHITE}", f"480,{BLACK}"],
    ],
)
def test_a_fen_and_a_score_are_read_whatever_else_there_is(lines, tmp_path):
    samples = whole(read_labelled(write(tmp_path / "data", lines)))
    assert samples["score"].tolist() == [512, 480] and not (samples["result"] < 1).any()


def test_columns_settle_a_doubt(tmp_path):
    data = write(tmp_path / "data.csv", ["pos,ours,theirs", f"{WHITE},300,512", f"{BLACK},310,480"])
    assert "--columns" in refusal(LAB, "export", data, "--out", tmp_path / "out.epd")
    run(LAB, "export", data, "--columns", "fen=pos,score=theirs", "--out", tmp_path / "out.epd")
    assert whole(read_labelled(tmp_path / "out.epd"))["score"].tolist() == [512, 480]


@pytest.mark.parametrize(
    "bad", ['"evals": []}', '"evals": [{"pvs": [{"cp": 1e999}], "depth": 9}]}', '"evals": ' + "[" * 10**5], ids=len
)
def test_a_bad_lichess_record_is_dropped_even_as_the_first(bad, tmp_path):
    good = json.dumps({"fen": WHITE[:-4], "evals": [{"pvs": [{"cp": 512, "line": "a1b1"}], "knodes": 1, "depth": 9}]})
    read = read_labelled(write(tmp_path / "data.jsonl", [f'{{"fen": "{WHITE[:-4]}", {bad}', good, good, good]))
    assert (whole(read)["score"].tolist(), read.skipped) == ([512] * 3, 1)


def test_export_makes_up_no_label_and_goes_by_the_name(tmp_path):
    scores, results = write(tmp_path / "a", [f"{WHITE[:-4]} ce 500;"]), write(tmp_path / "b", [f"{BLACK} [1.0]"])
    both, out = write(tmp_path / "c", [f"{BLACK} | 480 | 1.0"]), tmp_path / "all.bf.zst"
    for flags in ([results], [results, "--missing", "fill"], []):
        assert "cannot leave one out" in refusal(LAB, "export", scores, *flags, "--out", out) and not out.exists()
    run(LAB, "export", scores, results, both, "--missing", "drop", "--out", out)
    assert out.read_bytes()[1:4] == b"\xb5\x2f\xfd" and np.abs(whole(read_labelled(out))["score"]).tolist() == [480]


def test_a_folder_that_lacks_a_pack_says_so(tmp_path, network_file):
    run(LAB, "positions", "--count", 50, "--out", tmp_path / "bare")
    run(LAB, "label", tmp_path / "bare", "--network", network_file, "--out", tmp_path / "labelled")
    write(tmp_path / "labelled/extent.json", ['{"version": 1, "files": 3}'])
    for command in ("export", "texel"):
        said = refusal(LAB, command, tmp_path / "labelled", "--out", tmp_path / command)
        assert "2 of its 3 files are missing" in said and "plywood-lab label" in said


def test_a_game_is_held_out_in_every_source_or_in_none():
    first, second = np.arange(1000, dtype=np.int32), np.arange(999, 499, -1, dtype=np.int32)
    split = HeldOut(np.concatenate([first, second]), 0.1, 1)
    assert split.among(first).sum() == 100 and (split.among(second) == split.among(first)[second]).all()


def test_tags_alone_are_games(tmp_path):
    tags = [f'[White "{name}"]\n[Black "B"]\n[Result "1-0"]' for name in "XYZ"]
    assert [game.headers["White"] for game in read_games(write(tmp_path / "tags.pgn", tags))] == list("XYZ")


@pytest.mark.parametrize(
    ("command", "name", "said"),
    [
        ("rate", "tags-only.pgn", "Alder"),
        ("extract", "name-in-termination.pgn", "9 positions"),
        ("extract", "decimal-comma.pgn", "12 of them with a score"),
        ("export", "stockfish.plain", "5 positions"),
        ("export", "scores-no-header.csv", "12 positions"),
    ],
)
def test_the_shared_cases(command, name, said, tmp_path):
    out = [] if command == "rate" else ["--out", tmp_path / "out"]
    assert said in run(LAB, command, shared(f"cases/{name}"), *out).stdout


def test_a_damaged_first_record_is_no_title(tmp_path):
    read = read_labelled(write(tmp_path / "data", ["fen,score", f"{WHITE.replace('-', '–')},1", *[f"{WHITE},512"] * 3]))
    assert (len(read), read.skipped) == (3, 1)
