"""What a tournament director uses."""

import json
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from chess_core.notation import read_games
from plywood_base.errors import InputError
from tuning.match.engines.notation import parse_engine
from tuning.match.game.openings import load_openings
from tuning.match.schedules import Knockout, Rounds, Swiss
from tuning.runs.folder import stored_settings

from helpers import LAB, refusal, run, shared, write
from matches import COLD, MOCK_ENGINE, QUICK, games_played, mock, results
from warm import warm


def test_a_match_is_extended_but_not_after_a_silent_rebuild(tmp_path):
    script, notes, out = shutil.copy(MOCK_ENGINE, tmp_path), write(tmp_path / "notes", ["a"]), tmp_path / "out"
    command = [*LAB, "match", mock("a", "name=a", script), mock("b", f"name=b 'option.Notes={notes}'"), *QUICK]
    run(command, "--games", 2, "--out", out)
    first = (out / "games.jsonl").read_text()
    assert "mixed" not in run(command, "--games", 4, "--out", out).stdout
    assert (out / "games.jsonl").read_text().startswith(first) and games_played(out) == 4
    write(Path(script), [MOCK_ENGINE.read_text(), "# rebuilt"])
    message = refusal(command, "--games", 6, "--out", out)
    assert "'a' has changed" in message and "--allow-changed" in message
    assert stored_settings(out)["games"] == 4
    write(notes, ["b"])
    assert "Builds were mixed: a and b" in run(command, "--games", 6, "--allow-changed", "--out", out).stdout
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "Builds were mixed" in page and "Now playing" not in page and results(out)["finished"]


def test_a_config_with_pondering_logs_and_odd_engines(tmp_path):
    engine = f"[[engine]]\ncmd = '{sys.executable}'\nargs = ['{MOCK_ENGINE}']"
    lines = ["tc = '0+5'", "games = 50", "draw = [1, 12, 0]", "ponder = true", "log = true", "openings = 'startpos'"]
    lines += ["[each]", "options = {'Table max size' = 16}", engine, "name = 'Zoë'", engine, "name = 'b'"]
    (tmp_path / "event.toml").write_text("\n".join(lines), encoding="utf-16")
    run(LAB, "match", "--config", tmp_path / "event.toml", "--games", 2, "--out", tmp_path / "out")
    log = (tmp_path / "out" / "game-00001.log").read_text(encoding="utf-8")
    for said in (
        "Zoë < setoption name Table max size value 16",
        "Zoë < go wtime 5000 ",
        "b < go ponder",
        "< ponderhit",
    ):
        assert said in log
    pgn = (tmp_path / "out" / "games.pgn").read_text(encoding="utf-8")
    assert "+0.00/3" in pgn and "-9.00" not in pgn and max(map(len, pgn.splitlines())) < 80
    assert results(tmp_path / "out")["terminations"] == {"adjudication": 2}


def test_a_flag_against_a_lone_king_is_a_draw_however_late(tmp_path):
    book = write(tmp_path / "book.epd", ["8/1k6/8/8/5K2/8/7r/8 b - -"])
    engines = [mock("asleep", **COLD), mock("asleep", **COLD), "--each", "tc=0.1", "option.Skill=2"]
    run(LAB, "match", *engines, "--games", 2, "--openings", book, "--out", tmp_path / "out")
    assert [engine["draws"] for engine in results(tmp_path / "out")["engines"]] == [2, 2]


def test_tablebases_adjudicate_and_polyglot_books_open(tmp_path):
    book = write(tmp_path / "book.epd", ["8/8/8/3k4/8/8/8/Q3K3 b - -", "8/8/8/3k4/8/8/8/NN2K3 b - -"])
    flags = ["--tb", shared("data/syzygy"), "--games", 4, "--openings", book, "--out", tmp_path / "out"]
    run(LAB, "match", mock(), mock(), *QUICK, *flags)
    games = read_games(tmp_path / "out" / "games.pgn")
    assert Counter((game.headers["Result"], game.headers["PlyCount"]) for game in games) == {
        ("1-0", "1"): 2,
        ("1/2-1/2", "1"): 2,
    }
    openings = load_openings(shared("data/polyglot/gm2001.bin"), 1, plies=3)
    assert len(openings) > 20 and {len(opening.board().move_stack) for opening in openings} == {3}


def test_engines_by_name_from_cute_chess(tmp_path):
    options = [
        {"name": "Hash", "default": 16, "value": 32},
        {"name": "Use NNUE", "default": True, "value": False},
        {"name": "Threads", "default": 1, "value": 1},
        {"name": "Clear Hash", "type": "button"},
    ]
    entries = [
        {"name": "My Fish", "command": './fish "a b"', "workingDirectory": "/x", "protocol": "uci", "options": options},
        {"name": "Old", "command": "old", "protocol": "xboard"},
    ]
    (registry := tmp_path / "engines.json").write_text(json.dumps(entries), encoding="utf-8-sig")
    spec = parse_engine("My Fish", registry=registry)
    assert (spec.name, spec.command, spec.arguments, spec.folder) == ("My Fish", "./fish", ("a b",), "/x")
    assert spec.options == {"Hash": "32", "Use NNUE": "False"}
    assert parse_engine('conf="My Fish" option.Hash=1', registry=registry).options["Hash"] == "1"
    with pytest.raises(InputError, match="'Old' speaks 'xboard'"):
        parse_engine("Old", registry=registry)


def play_out(schedule, count, result):
    rounds, duels = Rounds(), []
    legs = schedule.legs([f"e{number}" for number in range(count)], 1, rounds)
    leg = next(legs)
    try:
        while True:
            duels += leg.duels
            leg = legs.send([result(*duel) for duel in leg.duels])
    except StopIteration:
        return duels, rounds.lines


@pytest.mark.parametrize("count", [4, 5, 8, 11, 16])
def test_swiss_and_knock_out_pair_fairly_and_the_best_wins(count):
    strength = random.Random(count).sample(range(count), count)
    best, rounds = f"e{strength.index(count - 1)}", (count - 1).bit_length()
    duels, notes = play_out(Swiss(rounds), count, lambda a, b: 2.0 * (strength[a] > strength[b]))
    played = Counter(engine for duel in duels for engine in duel)
    assert len(set(map(frozenset, duels))) == len(duels) == count // 2 * rounds
    assert set(played.values()) <= {rounds, rounds - count % 2} and notes[-count].startswith(f"Place 1: {best},")
    duels, notes = play_out(Knockout(), count, lambda a, b: 2.0 * (strength[a] > strength[b]))
    assert len(duels) == count - 1 and notes[-1] == f"Winner: {best}"
    assert play_out(Knockout(), count, lambda a, b: 1.0)[1][-1] == "Winner: e0"


def test_a_knock_out_resumes_in_a_later_round(tmp_path):
    engines = [mock(fault, f"name={name}") for name, fault in zip("abc", ["null", "illegal", "none"], strict=True)]
    command = [*LAB, "match", *engines, *QUICK, "--knockout", "--games", 2, "--out", tmp_path]
    whole = run(command).stdout
    write(tmp_path / "games.jsonl", (tmp_path / "games.jsonl").read_text().splitlines()[:3])
    assert run(command).stdout == whole and "Round 1: b 0 - 2 c\nRound 2: a 0 - 2 c\nWinner: c" in whole


@pytest.mark.parametrize("count", [5, 6, 8, 10])
def test_a_swiss_repeats_no_pairing_or_bye(count):
    rng = random.Random(count)
    for _ in range(60):
        duels, notes = play_out(Swiss(count - 2 + count % 2), count, lambda a, b: rng.randrange(5) / 2)
        byes = [note.split()[2] for note in notes if "bye" in note]
        assert len(set(map(frozenset, duels))) == len(duels) and len(set(byes)) == len(byes)


@pytest.mark.usefixtures("undrawn")
def test_a_swiss_has_one_ranking_and_its_headline_names_the_winners(tmp_path):
    engines = [mock("null" if name == "a" else name, f"name={name}") for name in "abcde"]
    said = run(
        LAB, "match", *engines, "--nodes", 1, "--draw", "1,4,0", "--swiss", 2, "--games", 2, "--out", tmp_path
    ).stdout
    places = re.findall(r"Place \d: (\w), (\S+) points", said)
    assert places == re.findall(r"^ \d (\w) +\S+ +(\S+)", said, re.MULTILINE) and len(places) == 5
    assert [engine["name"] for engine in results(tmp_path)["engines"]] == [name for name, _ in places]
    assert said.startswith("b, c, d and e share first place") and "by a (illegal move)" in said.splitlines()[0]


@pytest.mark.usefixtures("undrawn")
def test_repeated_games_give_no_verdict_and_end_the_match(tmp_path):
    flags = ["--tc", 60, "--sprt", "0,200", "--openings", "startpos", "--out", tmp_path]
    said = run(LAB, "match", mock(), mock("null"), *flags).stdout
    assert "undecided" in said and "8 of the games repeat" in said and "--openings" in said
    assert sum(results(tmp_path)["pairings"][0]["pairs"]) == 1 and games_played(tmp_path) == 10


def test_resuming_loses_nothing(tmp_path):
    out, notes = tmp_path / "out", tmp_path / "experience"
    command = [
        *LAB,
        "match",
        mock("learner", f"'option.Notes={notes}' 'option.Book File=x'"),
        mock(),
        *QUICK,
        "--out",
        out,
    ]
    run(command, "--games", 2)
    said = run(warm(command), "--games", 4, "--concurrency", 1, env={"MOCK_NAME": "Mock\x1b 2"}).stdout
    assert said.startswith("Mock against Mock (2)") and "mixed" not in said and games_played(out) == 4
    pgn = (out / "games.pgn").read_text()
    (out / "games.jsonl").unlink()
    assert "games.jsonl" in refusal(command, "--games", 4) and (out / "games.pgn").read_text() == pgn


def test_a_shared_option_needs_one_engine_that_has_it(tmp_path):
    command = [*LAB, "match", mock(), "plywood", *QUICK, "--games", 2, "--out", tmp_path, "--each"]
    assert "no engine has the option 'Nothing'" in refusal(command, "option.Nothing=1")
    assert "Mock will play without the option 'Hash'" in run(command, "option.Hash=1").stderr


def test_a_swiss_keeps_the_duels_that_were_begun():
    first, other = (Swiss(2, played).legs(list("abcde"), 1, Rounds()) for played in ({}, {4: (0, 3)}))
    assert next(first).duels == next(other).duels
    assert first.send([2, 2]).duels[0] != (0, 3)
    begun, rest = other.send([2, 2]).duels
    assert begun == (0, 3) and 4 in rest and not {*rest} & {*begun}
