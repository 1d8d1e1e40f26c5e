import random

import chess
import numpy as np
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.weight_file import Weights, load_weights
from plywood_base.errors import InputError
from tuning.data.labels import View, read_labelled
from tuning.texel.dataset import Dataset, Shard, extract, sigmoid
from tuning.texel.fit import centre, frozen_mask
from tuning.texel.recipe import Recipe
from tuning.texel.run import run_texel
from tuning.texel.wdl import fit_model
from uci_engine.textbook.games import count_material

from helpers import random_games, scattered_board


@pytest.fixture(scope="module")
def boards():
    rng = random.Random(1)
    played = [board.copy(stack=False) for board in random_games(seed=1, count=60, plies=120)]
    return played + [scattered_board(rng, rng.randrange(1, 30)) for _ in range(1000)]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def positions(boards, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "draws.epd"
    return read_labelled(write(path, (f"{board.shredder_fen()} [0.5]" for board in boards)))


def shard_of(positions):
    return Shard(*extract(positions.boards, positions.black_to_move, positions.castling), None, None)


def random_weights(seed):
    return np.random.default_rng(seed).integers(-30, 30, len(Weights().values)).astype(float)


def test_the_dot_product_is_the_engines_score(boards, positions):
    weights = random_weights(2)
    evaluate = Evaluator(Weights(weights.astype(int).tolist()))
    scores = [evaluate(board) * (1 if board.turn else -1) for board in boards]
    assert shard_of(positions).scores(weights) == pytest.approx(scores, abs=0.501)


def test_the_gradient_matches_finite_differences(positions):
    shard, weights = shard_of(positions), random_weights(3)
    shard.samples["steepness"], shard.samples["target"] = 1 / 200, 0.8
    loss, gradient = shard.gradient(weights)
    assert loss == pytest.approx(shard.squared_error(weights))
    for index in np.random.default_rng(4).choice(np.flatnonzero(gradient), 30):
        step = np.eye(1, len(weights), index)[0] * 0.01
        slope = (shard.squared_error(weights + step) - shard.squared_error(weights - step)) / 0.02
        assert gradient[index] == pytest.approx(slope, rel=1e-4, abs=1e-8)


def test_centring_changes_no_score(boards, positions):
    data, weights = Dataset([positions], 0, 0.05, 1, lambda done: None), random_weights(5)
    centred = weights.copy()
    centre(centred, np.ones_like(weights), frozen_mask([]))
    contested = [min(map(chess.popcount, board.occupied_co)) > 1 for board in boards]
    assert shard_of(positions).scores(centred)[contested] == pytest.approx(
        shard_of(positions).scores(weights)[contested]
    )
    centre(centred, data.occurrences(), frozen_mask([]))
    seen, values = (array.reshape(-1, 2)[terms.KNIGHT_MOBILITY.span] for array in (data.occurrences(), centred))
    assert np.average(values, axis=0, weights=seen) == pytest.approx([0, 0], abs=1e-6)


def test_planted_weights_are_recovered_and_frozen_ones_stay(boards, positions, tmp_path):
    start = load_weights("classic")
    planted = np.array(start.values, float).reshape(-1, 2)
    planted[terms.MATERIAL.span] = [(80, 120), (330, 280), (350, 320), (450, 550), (950, 940)]
    planted[terms.BISHOP_PAIR.span], planted[terms.TEMPO.span] = (25, 60), (20, 5)
    labels = sigmoid(shard_of(positions).scores(planted.ravel()) / 400)
    data = write(
        tmp_path / "data",
        (f"{board.shredder_fen()} [{label:.6f}]" for board, label in zip(boards, labels, strict=True)),
    )
    free = (terms.MATERIAL, terms.BISHOP_PAIR, terms.TEMPO)
    others = [term.name for term in terms.TERMS if term not in free]
    fitted = run_texel([data], start, Recipe(others, regularisation=0, scale=400), tmp_path / "a").after
    for term in (*free, terms.KNIGHT_MOBILITY):
        assert np.reshape(fitted.values, (-1, 2))[term.span] == pytest.approx(planted[term.span], abs=4)
    assert load_weights(tmp_path / "a" / "weights.toml") == fitted

    kept = run_texel([data], start, Recipe(["material"], epochs=20), tmp_path / "b").after
    assert kept.table(terms.MATERIAL, 0) == kept.table(terms.MATERIAL, 1) == [100, 300, 300, 500, 900]
    assert any(kept.table(terms.BISHOP_PAIR, 1)) and kept.table(terms.LONE_KING_EDGE, 1) == [
        terms.LONE_KING_EDGE.preset
    ]


WHITE_AHEAD = "4k3/8/8/8/8/8/8/R3K3 b Q -"
SPELLINGS = {
    '{} c9 "1-0"; ce -34; id "7";': 34,
    "{} c9 1-0;": None,
    "{} 0 1 [1.0]": None,
    "{} 0 1 [1.0] 34": 34,
    "{} 0 1 | 34 | 1.0": 34,
    "{} | 34 | 1-0": 34,
    "{} 5 20,1": None,
    '"{}",1.0,34': 34,
    "{} 0 1;34;1,0": 34,
    "{}\t1-0": None,
    "{} 0 1 1-0": None,
    "fen,result,score\n{},1,34": 34,
    "Score;Result;FEN\n1;1;{}": 1,
    "fen,,score,result,\n{},,34,1.0,": 34,
    "{} [1.0];": None,
    "id,fen,depth,eval,wdl\n3,{},9,34,1": 34,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_label_spellings(spelling, tmp_path):
    read = read_labelled(write(tmp_path / "data", [spelling.format(WHITE_AHEAD)]))
    assert (read.results.tolist(), read.material().tolist(), read.castling.tolist(), read.skipped) == ([1], [5], [1], 0)
    assert np.nan_to_num(read.scores, nan=-1).tolist() == [SPELLINGS[spelling] or -1]


def test_unreadable_lines_are_reported(tmp_path, capsys):
    good = f"{WHITE_AHEAD} [1.0]"
    read = read_labelled(
        write(tmp_path / "data", [good, good, "junk", good, f"{WHITE_AHEAD} [7]", good.replace("k", "q"), good])
    )
    assert (len(read), read.skipped) == (4, 3)
    errors = capsys.readouterr().err
    assert (
        "data:3: no FEN" in errors and "data:5: '7' is not a result" in errors and "data:6: each side needs" in errors
    )


def test_numbers_that_could_be_misread_are_not(tmp_path):
    for odd, good in ((",1,000,1", ",5,1"), (";1.534;1,0", ";5;1,0")):
        read = read_labelled(write(tmp_path / "data", [WHITE_AHEAD + rest for rest in (good, odd, good)]))
        assert (read.scores.tolist(), read.skipped) == ([5, 5], 1)


def test_reversed_labels_are_reported(boards, tmp_path):
    for_mover = write(tmp_path / "mover", (f"{board.fen()} [{int(count_material(board) > 0)}]" for board in boards))
    with pytest.raises(InputError, match="reversed when Black is to move"):
        read_labelled(for_mover)
    assert len(read_labelled(for_mover, results_from=View.MOVER)) == len(boards)
    lines = (f"{board.fen()} [{int((count_material(board) > 0) != board.turn)}]" for board in boards)
    with pytest.raises(InputError, match="less material"):
        read_labelled(write(tmp_path / "backward", lines))


def test_the_wdl_fit_recovers_a_planted_model():
    rng = np.random.default_rng(6)
    scores, material, luck = rng.normal(0, 250, 40_000), rng.random(40_000), rng.random(40_000)
    edge, spread = 200 - 80 * material, 60 + 50 * material
    results = np.where(
        luck < sigmoid((scores - edge) / spread), 1, np.where(1 - luck < sigmoid((-scores - edge) / spread), 0, 0.5)
    )
    assert fit_model(scores, material, results) == pytest.approx((200, 120, 60, 110), abs=8)
