import pytest

from eval import terms
from eval.weights.file import format_weights
from eval.weights.sources import load_weights
from plywood_base.errors import InputError

from helpers import parse_weights, random_weights


def test_a_weights_file_round_trips(tmp_path):
    weights = random_weights(1, terms.MAX_WEIGHT, terms.MAX_PAIR_WEIGHT)
    weights.middlegame_scale = 70
    weights.search["razoring_margin"] = 300
    text = format_weights(weights)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / "w.toml").write_text(text, encoding=encoding, newline="\r\n")
        assert load_weights(tmp_path / "w.toml") == weights, encoding


def test_a_term_that_a_file_lacks_is_zero():
    weights = parse_weights("version = 1\n[tempo]\nmg = 10\neg = 4.6")
    assert (weights.table(terms.TEMPO, 0), weights.table(terms.TEMPO, 1), weights.values.sum()) == ([10], [5], 15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tempo]\nmg = 1\neg = 1", "no version"),
        ("version = 6", "version '6'"),
        ("version = 5\nmiddlegame_scale = 0\n[end]", "multiple of 10 from 40 to 250"),
        ("version = 4\nmiddlegame_scale = 60\n[end]", "unknown table"),
        ("version = 2\n[relative_pairs]\npacked = 'AAAA'", "relative_pairs. is damaged"),
        ("version = 2\nrelative_pairs = 1", "relative_pairs. is damaged"),
        ("version = 1\n[temp]\nmg = 1\neg = 1", "unknown table 'temp'"),
        ("version = 1\n[tempo]\nmg = 1", "keys mg and eg"),
        ("version = 1\n[material]\nmg = [1]\neg = [1]", "wrong shape, expected 5"),
        ("version = 1\n[tempo]\nmg = 'a'\neg = 1", "expected a number"),
        ("version = 1\n[tempo]\nmg = nan\neg = 1", "out of range"),
        ("version = 1\n[tempo]\nmg = 1e9\neg = 1", "out of range"),
        ("version = ", "not valid TOML"),
    ],
)
def test_a_bad_weights_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_weights(text)


def test_a_file_that_we_wrote_is_refused_wherever_it_is_cut():
    text = format_weights(load_weights("classic")).rstrip()
    for length in range(len(text)):
        with pytest.raises(InputError):
            parse_weights(text[:length])


def test_a_short_file_says_how_many_terms_it_lacks(engine, tmp_path):
    (tmp_path / "w.toml").write_text("version = 2\n[tempo]\nmg = 1\neg = 1")
    (note,) = engine.set_option("EvalFile", tmp_path / "w.toml")
    assert f"lacks {sum(term.since <= 2 for term in terms.TERMS) - 1} terms" in note
    (tmp_path / "w.toml").write_text(format_weights(load_weights("classic")))
    assert engine.set_option("EvalFile", tmp_path / "w.toml") == engine.set_option("EvalFile", "classic") == []
