import math
from contextlib import suppress

import numpy as np
import pytest

from plywood_base.errors import InputError
from tuning.match.schedules import Gauntlet, Rounds, Schedule, Swiss
from tuning.match.scores.likelihood import frequencies, with_t_value
from tuning.match.scores.ratings import fit, ratings
from tuning.match.scores.statistics import Z_95, EloModel, Sprt, elo_of, estimate, score_of


def pair_chances(elo, draws=0.4, bias=0.15):
    """The openings favour one colour, so the games of a pair are not independent draws of one kind."""
    games = [
        [1 - score - draws / 2, draws, score - draws / 2] for score in (score_of(elo) + bias, score_of(elo) - bias)
    ]
    return np.convolve(*games)


@pytest.mark.parametrize(("elo", "pairs"), [(0, 100), (60, 50), (-100, 400)])
def test_the_interval_covers_the_true_elo_95_times_in_100(elo, pairs):
    samples = np.random.default_rng(1).multinomial(pairs, pair_chances(elo), 4000).tolist()
    assert np.mean([found.low <= elo <= found.high for found in map(estimate, samples)]) == pytest.approx(
        0.95, abs=0.015
    )


def normalized_elo(elo):
    chances, scores = pair_chances(elo), np.linspace(0, 1, 5)
    mean = chances @ scores
    return (mean - 0.5) / math.sqrt(2 * chances @ (scores - mean) ** 2) * 800 / math.log(10)


@pytest.mark.parametrize("test", [Sprt(0, 30), Sprt(0, normalized_elo(30), model=EloModel.NORMALIZED)])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (30, "H0")])
def test_sprt_keeps_its_error_rates(test, elo, wrong):
    rng, verdicts = np.random.default_rng(2), []
    for _ in range(300):
        pairs = [0] * 5
        for outcome in rng.choice(5, 2000, p=pair_chances(elo)):
            pairs[outcome] += 1
            if verdict := test.verdict(pairs):
                break
        verdicts.append(verdict)
    assert None not in verdicts and 0.015 < verdicts.count(wrong) / len(verdicts) < 0.08


def test_sweeps_and_all_draws_give_sensible_answers():
    sweep, draws = estimate([0, 0, 0, 0, 20]), estimate([0, 0, 20, 0, 0])
    assert sweep.elo == sweep.high == math.inf and 200 < sweep.low < 600 and "at least" in str(sweep)
    assert estimate([20, 0, 0, 0, 0]).high == pytest.approx(-sweep.low)
    assert (draws.elo, draws.superiority) == (0, 0.5) and 5 < draws.high == pytest.approx(-draws.low)
    assert estimate([0] * 5) is None
    test = Sprt(0, 5)
    assert [test.verdict(pairs) for pairs in ([0, 0, 0, 0, 2], [0, 0, 0, 0, 300], [0, 0, 300, 0, 0])] == [
        None,
        "H1",
        "H0",
    ]


def test_the_likelihood_of_superiority_agrees_with_the_interval():
    for pairs in ([0, 0, 0, 0, 1], [0, 0, 0, 0, 2], [0, 0, 0, 0, 9], [0, 0, 3, 4, 0], [1, 0, 3, 4, 2], [3, 0, 0, 0, 0]):
        found = estimate(pairs)
        assert (found.low > 0, found.high < 0) == (found.superiority > 0.975, found.superiority < 0.025)


def test_ratings_recover_the_true_ones():
    true = [150, 0, -150]
    wins = np.array([[0 if a == b else 10_000 * score_of(a - b) for b in true] for a in true])
    assert ratings(wins, np.zeros((3, 3))) == pytest.approx(true, abs=0.5)
    assert elo_of(score_of(123)) == pytest.approx(123)


def test_many_opponents_shrink_no_rating_and_a_sweep_is_finite():
    wins, draws = np.zeros((2, 101, 101))
    wins[0, 1:] = draws[0, 1:] = draws[1:, 0] = 1
    found = ratings(wins, draws)
    assert found[0] - found[1] == pytest.approx(190, abs=25)
    assert 300 < ratings(np.array([[0, 50.0], [0, 0]]), np.zeros((2, 2)))[0] < 1000


def simulate(schedule, true, games, rng):
    """Level players draw 30% of their games."""
    wins, draws = np.zeros((2, len(true), len(true)))
    legs = schedule.legs(list(map(str, range(len(true)))), games / 2, Rounds())
    leg = next(legs)
    with suppress(StopIteration):
        while True:
            for a, b in leg.duels:
                score = score_of(true[a] - true[b])
                half = 0.6 * score * (1 - score)
                wins[a, b], draws[a, b], wins[b, a] = rng.multinomial(games, [score - half, 2 * half, 1 - score - half])
            leg = legs.send([wins[duel] + draws[duel] / 2 for duel in leg.duels])
    return wins, draws + draws.T


@pytest.mark.parametrize("games", [1, 2, 10, 100])
@pytest.mark.parametrize(("schedule", "players"), [(Schedule(), 12), (Gauntlet(), 20), (Swiss(6), 24)])
def test_ratings_keep_their_scale_and_95_in_100_intervals_hold_the_truth(schedule, players, games):
    rng, rows = np.random.default_rng(3), []
    for _ in range((3000 if games < 10 and isinstance(schedule, Gauntlet) else 900) // players):
        true = rng.normal(0, 150, players)
        found = fit(*simulate(schedule, true, games, rng))
        rows.append([true - true.mean(), found.ratings, Z_95 * found.errors])
    true, found, errors = np.hstack(rows)
    assert 0.9 <= true @ found / (true @ true) <= 1.1
    assert 0.92 <= np.mean(abs(found - true) <= errors) <= 0.98


def test_wide_normalized_bounds_get_the_exact_ratio():
    def log_likelihood(elo):
        """Of one pair at 0 and one at level, where those two outcomes have all the chance."""
        odds = 2 * (elo * math.log(10) / 800) ** 2
        return math.log(odds / (1 + odds) ** 2)

    llr = Sprt(-900, -400, model=EloModel.NORMALIZED).llr([1, 0, 1, 0, 0])
    assert llr == pytest.approx(log_likelihood(-400) - log_likelihood(-900), abs=0.02)


@pytest.mark.parametrize("elo", [100, 300, -400, 900])
def test_no_distribution_that_a_hypothesis_allows_is_likelier_than_the_one_taken(elo):
    rng, scores = np.random.default_rng(5), np.linspace(0, 1, 5)
    t_value = elo * math.log(10) / 800 * math.sqrt(2)

    def t_values(chances):
        mean = chances @ scores
        return (mean - 0.5) / np.sqrt(chances @ scores**2 - mean**2)

    rivals = rng.dirichlet([0.5] * 5, 200_000)
    for pairs in ([30, 30, 30, 0, 0], [2, 30, 0, 5, 0], [1, 30, 30, 5, 30], [30, 30, 1, 0, 30]):
        seen = np.array(frequencies(pairs))
        taken = np.array(with_t_value(frequencies(pairs), t_value))
        beyond = rivals[(t_values(rivals) > t_value) != (t_values(seen) > t_value)]
        assert t_values(taken) == pytest.approx(t_value, rel=0.002)
        assert np.log(taken) @ seen >= (np.log(beyond) @ seen).max()


@pytest.mark.parametrize(
    ("text", "named"), [("-1500,-500", "between -1000 and 1000"), ("5,0", "below"), ("0,5,0.6,0.1", "0 and 0.5")]
)
def test_a_refused_test_names_its_fault(text, named):
    with pytest.raises(InputError, match=named):
        Sprt.parse(text)


def pairs_to_pass(test, outcomes):
    pairs = [0] * 5
    for count, outcome in enumerate(outcomes, 1):
        pairs[outcome] += 1
        if test.verdict(pairs) == "H1":
            return count
    return None


def test_lopsided_matches_end_as_soon_as_the_exact_likelihood_has_it():
    test, rng = Sprt(0, 5, model=EloModel.NORMALIZED), np.random.default_rng(4)
    assert pairs_to_pass(test, [4] * 200) == pytest.approx(147, abs=2)
    lengths = [pairs_to_pass(test, rng.choice(5, 400, p=pair_chances(368, 0.1, 0))) for _ in range(10)]
    assert np.mean(lengths) == pytest.approx(166, abs=10)
