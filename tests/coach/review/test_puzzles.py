"""The rules that puzzles and drills share."""

import pytest

from chess_core.notation import read_games

from helpers import PLYWOOD, run, write

FORK = '[FEN "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 1"] 1. h3 h6 2. a3 a6 *'
MATE_IN_TWO = '[FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"] 1. h3 *'
HUNG_QUEEN = "1. e4 e5 2. Nf3 Qg5 *"
MATED_ANYWAY = '[FEN "8/8/1PR2k2/p7/5Bp1/1P4Pp/P3RK1P/8 b - - 1 37"] 37... Kf5 *'


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("puzzles")
    games = [FORK, MATE_IN_TWO, HUNG_QUEEN, f'[Round "2"] {HUNG_QUEEN}', MATED_ANYWAY]
    source = write(folder / "in.pgn", ["\n\n".join(games)])
    run(PLYWOOD, "analyse", source, "--nodes", 8000, "--puzzles", folder / "out.pgn")
    return folder / "out.pgn"


def answers(path, motif):
    found = [game for game in read_games(path) if game.headers["Motif"] == motif]
    return [[node.san() for node in game.mainline()] for game in found]


def test_a_move_that_is_missed_twice_is_asked_once_and_up_to_its_prize(written):
    ((fork, _, prize),) = answers(written, "missing a fork")
    assert (fork, prize) == ("Nc7+", "Nxa8")


def test_a_mate_is_played_out(written):
    assert answers(written, "missing mate") == [["Re8+", "Rxe8", "Rxe8#"]]


def test_a_position_that_comes_twice_is_asked_once_and_one_safe_move_answers_it(written):
    assert list(map(len, answers(written, "hanging a piece"))) == [1]


def test_a_position_with_no_defence_is_not_asked(written):
    assert answers(written, "allowing mate") == []


def test_lines_have_80_characters_and_comments_stay_whole(written):
    assert max(map(len, written.read_text().splitlines())) <= 80
    comments = [" ".join(" ".join(game.variations[-1].comments).split()) for game in read_games(written)]
    assert any(len(text) > 80 and text.endswith("forks the king and the rook on a8.") for text in comments), comments
