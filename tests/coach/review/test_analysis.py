import re
import subprocess

import chess
import chess.pgn
import pytest

from chess_core.notation import read_games

from helpers import PLYWOOD, refusal, run, slow, wait_until

GAME = """[White "<script>alert(1)</script>"]
[Black "Bé \\"B\\""]
[Own "tag"]

1. e4 {mine [%clk 0:05:00]} e5 {[%eval 0.25/18] solid} (1... c5 {Sicilian}) 2. Nf3 Qg5
3. Nxg5 f6 4. Bc4 Nc6 5. Qh5+ Ke7 6. Qf7+ Kd6 *
"""


@pytest.fixture
def pgn(tmp_path):
    (tmp_path / "in.pgn").write_text(GAME, encoding="utf-8")
    return tmp_path / "in.pgn"


def test_a_game_is_annotated_and_keeps_what_the_user_wrote(pgn, tmp_path):
    run(PLYWOOD, "analyse", pgn, "--nodes", 20_000, "--out", tmp_path / "out.pgn", "--html", tmp_path / "out.html")
    (game,) = read_games(tmp_path / "out.pgn")
    nodes = list(game.mainline())
    assert (game.headers["Own"], game.headers["Black"]) == ("tag", 'Bé "B"')
    assert "mine" in " ".join(nodes[0].comments) and nodes[0].clock() == 300
    assert nodes[0].variations[1].comments == ["Sicilian"]
    assert all(node.eval() is not None for node in nodes)
    assert nodes[3].nags == {chess.pgn.NAG_BLUNDER} and "hangs the queen on g5: Nxg5" in " ".join(nodes[3].comments)
    assert len(nodes[2].variations) == 2 and re.search(r"was better \(\S+ for Black\)", " ".join(nodes[3].comments))
    assert " ".join(nodes[1].comments).count("%eval") == 1 and "solid" in " ".join(nodes[1].comments)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.pgn", "out.html", "out.pgn"]


@slow
def test_one_players_review_goes_on_after_a_kill(tmp_path):
    moves = GAME.partition("\n\n")[2]
    games = [f'[White "{white}"] [Black "{black}"] {moves}' for white, black in ("AB", "BA", "CD", "EB")]
    (tmp_path / "in.pgn").write_text("\n".join(games))
    command = [*PLYWOOD, "analyse", tmp_path / "in.pgn", "--nodes", "20000", "--player", "b", "--out"]
    progress = tmp_path / "cut.pgn.progress"
    with subprocess.Popen([*command, tmp_path / "cut.pgn", "--concurrency", "1"]) as first:
        wait_until(lambda: progress.exists() and progress.read_text().endswith("\n"))
        first.kill()
    progress.write_text(progress.read_text().replace('"verdict": "blunder"', '"verdict": "mistake"', 1))
    said = run(command, tmp_path / "cut.pgn").stdout
    assert (said.count("Mistake: hangs the queen"), said.count("Blunder: hangs the queen")) == (1, 1)
    assert "C - D" not in said
    assert "In 3 games, B: accuracy" in said and re.search(r"hanging a piece +\d", said)
    assert [game.next().eval() is None for game in read_games(tmp_path / "cut.pgn")] == [False, False, True, False]


def test_games_side_by_side_give_the_same_review(tmp_path):
    moves = GAME.partition("\n\n")[2]
    games = [f'[White "A"] [ECO "C40"] {moves}', '[Black "A"] 1. f3 e5 2. g4 Nc6 *', '[White "A"] *']
    (tmp_path / "in.pgn").write_text("\n".join(games))
    command = [*PLYWOOD, "analyse", tmp_path / "in.pgn", "--nodes", 5000, "--player", "A", "--concurrency"]
    alone, together = (run(command, count, "--out", tmp_path / f"{count}.pgn").stdout for count in (1, 3))
    assert alone == together and (tmp_path / "1.pgn").read_bytes() == (tmp_path / "3.pgn").read_bytes()
    assert "A: no moves to judge" in alone
    rows = dict(re.findall(r"^  (\S.*?)  +(\d+)  +[\d.]+  +[\d.]+$", alone, re.MULTILINE))
    counts = {"opening": "8", "White": "6", "Black": "2", "C40": "6", "over 5 minutes": "1"}
    assert rows.items() >= counts.items() and "missing mate" in rows


def test_a_position_gets_its_best_lines_in_san():
    lines = run(PLYWOOD, "analyse", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "--depth", 3, "--lines", 2).stdout.splitlines()
    assert lines[-3].endswith("#1  1. Ra8#") and lines[-1] == "Best move: Ra8# (#1)"


def test_bad_arguments_are_named_and_the_input_is_safe(pgn, tmp_path):
    assert "input file" in refusal(PLYWOOD, "analyse", pgn, "--out", pgn)
    assert "neither a file nor a FEN" in refusal(PLYWOOD, "analyse", tmp_path / "none.pgn")
    assert "folder is missing" in refusal(PLYWOOD, "analyse", pgn, "--html", tmp_path / "none" / "a.html")
    assert "king is missing" in refusal(PLYWOOD, "analyse", "8/8/8/8/8/8/8/K7 w - - 0 1")
    assert "--depth" in refusal(PLYWOOD, "analyse", pgn, "--depth", "0")
    assert pgn.read_text(encoding="utf-8") == GAME


def test_a_bad_game_is_named_and_kept_and_tags_stay_text(tmp_path):
    bad = ['[White "A"]\n\n1. e4 e5 2. Ke4 ; sic\n1-0', '[Variant "Atomic"]\n\n1. e4 *']
    good = '[White "\x1b[31mE"]\n[Result "<i>1-0"]\n\n1. e4 Sc6 *'
    (tmp_path / "in.pgn").write_text("\n\n".join([*bad, good]))
    done = run(
        PLYWOOD, "analyse", tmp_path / "in.pgn", "--depth", 1, "--letters", "KDTLS", "--out", tmp_path / "out.pgn"
    )
    assert "in.pgn:3: illegal" in done.stderr and "2 of 3 games" in done.stderr and "\u241b[31mE - ?" in done.stdout
    written = (tmp_path / "out.pgn").read_text(encoding="utf-8")
    assert written.startswith("\n\n".join(bad)) and "Nc6" in written and written.endswith(" *\n")
