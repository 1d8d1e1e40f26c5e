import io

import chess.pgn
import pytest

from plywood_base.errors import InputError
from tuning.data.formats.comments import ScoreConventions
from tuning.data.formats.conventions import PointOfView


def game_with(*comments):
    moves = ["Nf3", "Nf6", "Ng1", "Ng8"] * len(comments)
    return chess.pgn.read_game(io.StringIO(" ".join(f"{m} {{{c}}}" for m, c in zip(moves, comments, strict=False))))


def scores(game, told=None):
    conventions = ScoreConventions.of([game], told)
    return [conventions.score_for(not node.turn(), node) for node in game.mainline()]


@pytest.mark.parametrize(
    "comments",
    [
        ("+2.00/12 0.1s", "-2.10/13 0.2s"),
        ("+2/12", "-2.1/13"),
        ("+200/12", "-210/13"),
        ("(Nf3) +2.00/12 3", "(Nf6) -2.10/13 4"),
        ("+2.00 12/19 140 120400", "-2.10 13/18 155 131900"),
        ("2.00", "2.10"),
        ("d=20, wv=2.00, mt=5", "d=21, wv=2.10,"),
    ],
)
def test_each_programs_scores_read_alike(comments):
    assert scores(game_with(*comments)) == [200, -210]


def test_words_times_and_results_are_no_scores():
    assert scores(game_with("book", "0.123s", "1/2-1/2", "12 moves later", "1-0")) == [None] * 5


def test_signs_overrule_a_spellings_usual_side_or_ask_for_the_flag():
    assert scores(game_with(*["+1.00/9"] * 12)) == scores(game_with(*["1.00", "-1.00"] * 6)) == [100, -100] * 6
    muddled = game_with(*["+1.00/9", "+1.00/9", "+1.00/9", "-1.00/9", "-1.00/9"] * 4)
    with pytest.raises(InputError, match="--scores-from"):
        scores(muddled)
    assert scores(muddled, PointOfView.MOVER)[:4] == [100, 100, 100, -100]


@pytest.mark.parametrize(
    "comments",
    [
        ("[%eval 2]", "[%clk 0:01:00] [%eval 2.1]"),
        ("[%eval 2.00,12]", "[%eval 2.10,13]"),
        ("[%eval 2.00/12]", "[%eval 2.10/13]"),
        ("[%eval 200,22] [%emt 0:00:03]", "[%eval 210,21]"),
    ],
)
def test_an_annotators_score_is_for_the_position_after_the_move(comments):
    assert scores(game_with(*comments, "a blunder [%eval -6]")) == [None, -200, 210]
