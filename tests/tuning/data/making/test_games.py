import subprocess

import chess

from chess_core.notation import read_positions
from eval.weights.sources import load_weights
from tuning.data.making import book
from uci_engine import Engine

from helpers import LAB, refusal, run, slow, wait_until


def batches(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.epd")}


@slow
def test_selfplay_resumes_to_the_same_data_which_texel_and_wdl_read(tmp_path):
    command = [*LAB, "selfplay", "--games", "50", "--nodes", "50", "--out"]
    run(command, tmp_path / "whole", "--concurrency", 2)
    with subprocess.Popen([*command, tmp_path / "cut", "--concurrency", "1"], stderr=subprocess.DEVNULL) as first:
        wait_until(lambda: batches(tmp_path / "cut"))
        first.kill()
    assert len(batches(tmp_path / "cut")) < 3
    run(command, tmp_path / "cut")
    assert batches(tmp_path / "cut") == batches(tmp_path / "whole")
    assert "different run: its seed" in refusal(command, tmp_path / "cut", "--seed", 2)
    for entry in read_positions(tmp_path / "cut" / "positions-000000.epd"):
        assert set(entry.operations) == {"c9", "ce", "id"} and not entry.board.is_check()

    fit = [*LAB, "texel", tmp_path / "cut", "--epochs", "3", "--out", tmp_path / "fit"]
    run(fit)
    Engine({"EvalFile": tmp_path / "fit" / "weights.toml"}).close()
    assert (tmp_path / "fit" / "report.html").read_text(encoding="utf-8").count("<svg") >= 5
    assert "edge_full" in run(LAB, "wdl", tmp_path / "cut", "--out", tmp_path / "wdl.toml").stdout


def test_extract_reads_each_kind_of_score_and_reports_bad_games(tmp_path):
    start = '[FEN "4k3/pp6/8/8/8/8/PP6/R3K3 b - - 0 30"]\n'
    moves = ["a6 {-4.50/12 0.1s} 1-0", "b6 {4.50} ½-½", "a5 {[%eval 4.5]} 31. a3 {[%eval -1]} 1-0", "a3 1-0", "a6 *"]
    moves += ["b5 {+4,50|12} 1-0", "a6 1-0", "Ke7 {-4.50/9} 31. a3 {White loses on time} 0-1"]
    (tmp_path / "games.pgn").write_text("\n".join(f"{start}30... {text}" for text in moves), encoding="utf-8")
    done = run(LAB, "extract", tmp_path / "games.pgn", "--out", tmp_path / "out")
    assert "4 of them with a score" in done.stdout
    said = ["cannot read the score '+4,50|12'", "pgn:8: illegal", "pgn:9: the game has no result", "1 games repeat"]
    assert all(text in done.stderr for text in [*said, "whose results are no labels: 1"]) and "3.0.0" not in done.stderr
    labels = [entry.operations for entry in read_positions(tmp_path / "out" / "positions-000000.epd")]
    assert [(label.get("c9"), label.get("ce"), label["id"]) for label in labels] == [
        ("1-0", -450, "1"),
        ("1/2-1/2", -450, "2"),
        ("1-0", None, "3"),
        ("1-0", 450, "3"),
        ("1-0", None, "6"),
        (None, -450, "8"),
    ]


def test_generated_openings_are_seeded(tmp_path):
    run(LAB, "openings", "--count", 2, "--out", tmp_path / "book")
    fens = (tmp_path / "book").read_text().splitlines()
    assert book.find_openings(("1/0", load_weights("default"), 3))[1][:2] == fens
    assert len({chess.Board(fen).epd() for fen in fens}) == 2
