import csv
import shutil

import numpy as np
import pytest

from tuning.match.scores.statistics import score_of

from helpers import LAB, refusal, run, shared, write


def games_file(path, games):
    return write(path, (f'[White "{white}"] [Black "{black}"] {result}' for white, black, result in games))


def three_in_four(winner, loser):
    as_white = [(winner, loser, "1-0")] * 3 + [(winner, loser, "0-1")]
    return as_white + [(loser, winner, "0-1")] * 3 + [(loser, winner, "1-0")]


def rated(tmp_path, *arguments):
    said = run(LAB, "rate", *arguments, "--out", tmp_path / "list.csv").stdout
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        return {row["player"]: float(row["rating"]) for row in csv.DictReader(file)}, said


def test_a_rating_list_from_anybodys_games(tmp_path):
    path = games_file(tmp_path / "games.pgn", [*three_in_four("A", "B") * 12, ("C", "D", "1/2-1/2"), ("A", "C", "*")])
    done = run(LAB, "rate", path, "--anchor", "B=2000")
    lines = done.stdout.splitlines()
    assert "2 groups that never met" in lines[0] and "Group 2: C; D" in lines
    assert lines[4].split()[:4] == ["1", "A", "2192", "±80"] and lines[9].split() == ["1", "A", "-", "72/96"]
    assert "passed over 1 games" in done.stderr
    assert "no player is called 'E'" in refusal(LAB, "rate", path, "--anchor", "E=1")


def test_a_game_or_a_file_that_is_given_twice_counts_once(tmp_path):
    moves = ["1. e4 1-0", "1. d4 0-1", "1.e4 {again} 1-0", "1-0", "1-0"]
    path = games_file(tmp_path / "games.pgn", [("A", "B", text) for text in moves])
    done = run(LAB, "rate", tmp_path, shutil.copy(path, tmp_path / "copy.pgn"))
    assert done.stdout.splitlines()[-2].split()[-1] == "3/4"
    assert "1 games repeat" in done.stderr and "copy.pgn is the same as" in done.stderr


def test_two_games_against_each_of_many(tmp_path):
    ratings, _ = rated(tmp_path, shared("cases/few-games-each.pgn"))
    assert ratings["New"] - ratings["O1"] == pytest.approx(190, abs=15)


def test_whites_advantage_is_not_taken_for_strength(tmp_path):
    rng, games = np.random.default_rng(1), []
    for white, black, count in [("A", "B", 4000), ("B", "A", 400), ("B", "C", 2000), ("C", "B", 2000)]:
        games += [(white, black, "1-0" if won else "0-1") for won in rng.random(count) < score_of(60)]
    ratings, said = rated(tmp_path, games_file(tmp_path / "games.pgn", games))
    assert ratings == pytest.approx(dict.fromkeys("ABC", 0), abs=12)
    assert float(said.partition("White's advantage:")[2].split()[0]) == pytest.approx(60, abs=10)


def test_anchors_aliases_few_games_and_names_that_stay_text(tmp_path):
    games = [*three_in_four("A", "=B()") * 9, *three_in_four("b old", "<C>") * 9, ("A", "D", "1-0")]
    flags = [games_file(tmp_path / "games.pgn", games), "--alias", "b old==B()", "--min-games", 2]
    flags += ["--anchor", "A=2300", "--anchor", "<C>=2000"]
    assert rated(tmp_path, *flags)[0] == pytest.approx({"A": 2300, "'=B()": 2150, "<C>": 2000}, abs=2)
    run(LAB, "rate", *flags, "--out", tmp_path / "list.html")
    assert "&lt;C&gt;" in (tmp_path / "list.html").read_text(encoding="utf-8")
    assert "no player is called 'x'" in refusal(LAB, "rate", *flags, "--alias", "x=y")
    assert ".csv or .html" in refusal(LAB, "rate", *flags, "--out", tmp_path / "games.pgn")
