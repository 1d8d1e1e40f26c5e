import chess
import numpy as np
import pytest

from tuning.data.formats.text import samples_of
from tuning.data.samples import Positions
from tuning.improve.temporal_difference import relabelled, with_returns


@pytest.fixture
def games():
    samples = samples_of([chess.Board()] * 5)
    samples["game"], samples["result"] = [7, 7, 7, 3, 3], [1, 1, 1, 0, 0]
    return samples


def test_a_label_blends_the_later_scores_and_the_result_of_its_own_game(games):
    games["score"] = [0, np.nan, 100 * np.log(4), 0, 0]  # The third expects 0.8.
    labelled = with_returns(games, 100)
    assert labelled["result"] == pytest.approx([0.808, 0.94, 0.94, 0.255, 0.15])
    assert np.isnan(labelled["score"]).all() and games["result"].tolist() == [1, 1, 1, 0, 0]


@pytest.mark.parametrize("score", [np.nan, 0])
def test_an_engine_without_scores_learns_from_results(score, games):
    games["score"] = score
    (labelled,) = relabelled(Positions("", lambda: iter([games]), [5]))
    assert labelled["result"].tolist() == [1, 1, 1, 0, 0]
