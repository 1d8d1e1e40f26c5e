"""Files that release 4 wrote. Every later release must open them: add to these, never edit them."""

import contextlib
import io
import json
import lzma
from dataclasses import replace

import chess
import chess.pgn
import numpy as np
import pytest

from chess_core.notation import read_games, read_positions
from eval.weights.sources import load_weights
from tuning.data.formats.sources import read_labelled, read_unlabelled
from uci_engine import Engine, Limit

from helpers import LAB, PLYWOOD, run, slow
from interface import check_api, check_keys_and_types
from matches import games_played, results
from releases import FORMATS, check_tuned_from, restore, resume

VERSION_1, VERSION_3, VERSION_4 = FORMATS / "1", FORMATS / "3", FORMATS / "4"
ITS_DEFAULT = "default"
BY_HAND = VERSION_4 / "by_hand.toml"
GAMES = ["--nodes", 300, "--openings", VERSION_1 / "openings.epd"]
RUY_LOPEZ = "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9"


@pytest.fixture
def stored(tmp_path):
    return lambda name: restore(VERSION_4 / name, tmp_path / name)


def printed(name):
    """The JSON that a command of release 4 printed."""
    return json.loads(lzma.decompress((VERSION_4 / "json" / f"{name}.json.xz").read_bytes()))


def check_scores(weights, name):
    boards = [record.board for record in read_positions(VERSION_3 / "scores.epd")]
    with Engine({"EvalFile": weights}) as engine:
        assert engine.scores(boards).tolist() == json.loads((VERSION_4 / "scores.json").read_bytes())[name]


def test_its_api():
    check_api(VERSION_4)


def test_what_its_api_returned(engine):
    board = chess.Board(RUY_LOPEZ)
    review = engine.review(chess.pgn.read_game(io.StringIO("1. e4 e5 2. Nf3 Qg5 3. Nxg5")), Limit(nodes=2000))
    evaluation, blunder = engine.evaluate(board), review.moves[3]
    members = [
        (review, "opening accuracy moves"),
        (review.opening, "name eco plies"),
        (blunder, "move san score best best_score loss comment verdict kind reason good found_by"),
        (evaluation.concepts[0], "name squares value key side"),
        (evaluation.terms[0], "theme name squares value table"),
        (evaluation.themes["material"], "white black net"),
        (engine.features([board]), "rows columns counts weights factors name"),
    ]
    assert [name for value, names in members for name in names.split() if not hasattr(value, name)] == []
    assert (blunder.verdict, blunder.kind) == ("blunder", "hung_piece")
    assert review.accuracy[chess.WHITE] > review.accuracy[chess.BLACK]


@pytest.mark.parametrize(("name", "flags"), [("explain", []), ("explain_move", ["--move", "Na5"])])
def test_explain_as_json(name, flags):
    said = run(PLYWOOD, "explain", RUY_LOPEZ, *flags, "--option", f"EvalFile={ITS_DEFAULT}", "--json")
    now, released = json.loads(said.stdout), printed(name)
    check_keys_and_types(now, released)
    for key in released.keys() & {"fen", "total", "worth", "move", "before", "after"}:
        assert now[key] == released[key], key


def test_analyse_as_json():
    said = run(PLYWOOD, "analyse", VERSION_4 / "games.pgn", "--nodes", 3000, "--json")
    now, released = json.loads(said.stdout), printed("analyse")
    check_keys_and_types(now, released)
    for game, released_game in zip(now["games"], released["games"], strict=True):
        assert game["tags"] == released_game["tags"]
        assert [move["move"] for move in game["moves"]] == [move["move"] for move in released_game["moves"]]
    takes_the_queen = now["games"][0]["moves"][9]
    assert takes_the_queen.items() >= {"verdict": "blunder", "kind": "allowed_mate", "score": {"mate": 2}}.items()


@pytest.mark.parametrize(("weights", "name"), [(ITS_DEFAULT, "default"), (BY_HAND, "by_hand.toml")])
def test_its_weights_score_as_they_did(weights, name):
    check_scores(weights, name)


@pytest.mark.usefixtures("undrawn")
def test_a_fit_and_its_weights(stored):
    out = stored("texel")
    check_scores(out / "weights.toml", "texel/weights.toml")
    (out / "weights.toml").unlink()
    flags = ["--freeze", "pairs", "--drop", "idle", "--epochs", 2, "--held-out", 0.3]
    run(LAB, "texel", VERSION_1 / "improve/data", *flags, "--out", out)
    check_scores(out / "weights.toml", "texel/weights.toml")


def test_concept_values_are_found_for_their_weights(stored, tmp_path, monkeypatch):
    def values(explained):
        chosen = (concept for concept in explained["concepts"] if concept["key"] in ("isolated", "bishop_pair"))
        return {concept["key"]: concept["value"] for concept in chosen}

    stored("concepts")
    monkeypatch.setenv("PLYWOOD_DATA", str(tmp_path))
    released = printed("explain_concepts")
    said = run(PLYWOOD, "explain", released["fen"], "--option", f"EvalFile={BY_HAND}", "--json")
    assert values(json.loads(said.stdout)) == pytest.approx(values(released), abs=0.01)


def test_a_move_model():
    """It has learnt from games.csv, whose games begin with 1. a3, and in which nine moves in ten are by a knight."""
    board = chess.Board("r1bqk2r/pp2bppp/2n1pn2/3p4/3P4/2NBPN2/PP3PPP/R1BQK2R w KQkq - 0 8")
    with Engine({"UCI_LimitStrength": True, "UCI_Elo": 1500, "PeopleFile": VERSION_4 / "people"}) as engine:
        assert engine.play(chess.Board(), Limit(time=5)).move.uci() == "a2a3"
        moves = [engine.play(board, Limit(time=5)).move for _ in range(60)]
    # About 55 of them are, and about 10 with the shipped model.
    assert sum(board.piece_type_at(move.from_square) == chess.KNIGHT for move in moves) > 35


@slow
def test_an_unfinished_move_model(stored):
    out = stored("unfinished/people")
    resume(out, "examples-*.npz", "people", VERSION_4 / "games.csv", "--positions", 100)
    Engine({"PeopleFile": out}).close()


def fitted_features(folder):
    return json.loads((folder / "weights.json").read_bytes())


@pytest.mark.usefixtures("undrawn")
def test_fitted_features(stored):
    (out := stored("features")).joinpath("weights.json").unlink()
    run(LAB, "texel", "--features", VERSION_4 / "features.txt", "--epochs", 200, "--out", out)
    assert fitted_features(out).items() >= fitted_features(VERSION_4 / "features").items()


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("name", ["weights.json", "weights.toml"])
def test_fitted_features_start_another_fit(name, tmp_path):
    start = ["--start", VERSION_4 / "features" / name, "--only", "queen"]
    run(LAB, "texel", "--features", VERSION_4 / "features.txt", *start, "--epochs", 5, "--out", tmp_path)
    now, released = fitted_features(tmp_path), fitted_features(VERSION_4 / "features")
    for term in ("knight", "passed[1]", "passed[6]"):
        assert now[term] == pytest.approx(released[term], abs=0.5)


@pytest.mark.usefixtures("undrawn")
def test_an_unfinished_fit_of_features(stored):
    def losses():
        with np.load(out / "checkpoint.npz") as checkpoint:
            return checkpoint["validation_losses"].tolist()

    out = stored("unfinished/features")
    begun = losses()
    run(LAB, "texel", "--features", VERSION_4 / "features.txt", "--epochs", 200, "--out", out)
    assert len(losses()) > len(begun) and losses()[: len(begun)] == begun
    assert min(fitted_features(out)["knight"]) > 150


def test_an_unfinished_review(stored):
    out = stored("unfinished/analyse")
    progress = out / "out.pgn.progress"
    records = [json.loads(line) for line in progress.read_text().splitlines()]
    for record in records:
        record["findings"][0]["score"] = 1234  # No search gives this, so it shows that the stored work was used.
    progress.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    run(PLYWOOD, "analyse", out / "games.pgn", "--nodes", 3000, "--out", out / "out.pgn")
    *finished, last = read_games(out / "out.pgn")
    assert [game.next().eval().white().score() for game in finished] == [1234] * 5 and last.next().eval()
    assert chess.pgn.NAG_BLUNDER in list(finished[0].mainline())[9].nags


def test_positions_of_one_stage(stored):
    resume(out := stored("positions"), "*.npz", "positions", "--count", 150, "--men", 13, 24, "--detours", 2)
    assert len(read_unlabelled(out)) == 150


@pytest.mark.parametrize(("name", "games", "packs"), [("selfplay", 1, 1), ("unfinished/selfplay", 21, 2)])
def test_another_engines_selfplay(name, games, packs, stored):
    command = ["selfplay", "--engine", "plywood", "--games", games, "--nodes", 30, "--allow-changed"]
    said = resume(out := stored(name), "*.npz", *command)
    assert len(list(out.glob("*.npz"))) == packs and said.startswith(f"{len(read_labelled(out)):,} positions")


def test_a_match_gives_the_same_figures(stored):
    command = ["match", "plywood", "plywood", "--draw", "1,8,999", *GAMES, "--games", 4, "--sprt", "0,5"]
    resume(out := stored("match"), "games.*", *command)
    now, released = results(out), results(VERSION_4 / "match")
    check_keys_and_types(now, released)
    for engine, released_engine in zip(now["engines"], released["engines"], strict=True):
        assert engine.items() >= released_engine.items()


def test_an_unfinished_match_from_a_pasted_line(tmp_path):
    restore(VERSION_1, tmp_path / "1")
    out = restore(VERSION_4 / "unfinished/match", tmp_path / "4" / "match")
    with contextlib.chdir(out.parent):
        resume(out, "games.jsonl", "match", "--allow-changed")
    assert results(out)["finished"] and games_played(out) == 4


@slow
@pytest.mark.usefixtures("undrawn")
def test_unfinished_spsa(stored):
    command = ["spsa", "--param", "material_knight_mg", "razoring_margin", *GAMES, "--rate", 1, "--iterations", 4]
    said = resume(out := stored("unfinished/spsa"), "*.jsonl", *command, "--allow-changed")
    in_its_unit = replace(load_weights(ITS_DEFAULT), middlegame_scale=100)
    check_tuned_from(in_its_unit, out / "weights.toml", said, 2)
