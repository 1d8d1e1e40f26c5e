import chess
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.weights.sources import STYLES, load_weights
from plywood_base.errors import InputError
from uci_engine.bench import BENCH_POSITIONS

from helpers import LAB, refusal, run, write

BOARD = chess.Board("r1bq1rk1/pp2bpp1/2np3p/3Np2Q/2B1P3/5N2/PPP2PPP/R4RK1 w - - 0 12")


def style(path, base, *lines):
    return write(path, ["version = 3", f"base = '{base}'", *lines])


def test_a_multiplier_scales_its_theme_and_no_other(tmp_path):
    plain = load_weights("default")
    doubled = load_weights(style(tmp_path / "a.toml", "default", "[themes]", "king_safety = 2", "endings = 2"))
    before, after = (Evaluator(weights).explain(BOARD).themes for weights in (plain, doubled))
    for theme, share in before.items():
        assert after[theme].net == pytest.approx(share.net * (2 if theme in ("king safety", "endings") else 1))
    assert all((doubled.of(term) == plain.of(term)).all() for term in terms.SCALE_TERMS)


def test_tables_replace_those_of_a_base_that_is_found_from_the_file(tmp_path):
    (tmp_path / "styles").mkdir()
    style(tmp_path / "a.toml", "classic", "[bishop_pair]", "mg = 60", "eg = 80", "[search]", "razoring_margin = 300")
    lines = ["[themes]", "material = 1.5", "[bishop_pair]", "mg = 7"]
    weights = load_weights(style(tmp_path / "styles/b.toml", "../a.toml", *lines))
    assert weights.of(terms.BISHOP_PAIR).tolist() == [[7, 120]] and weights.search == {"razoring_margin": 300}
    assert weights.table(terms.MATERIAL, 0) == [150, 450, 450, 750, 1350]
    assert load_weights("classic").table(terms.MATERIAL, 0)[0] == 100


@pytest.mark.parametrize(
    ("base", "lines", "message"),
    [
        ("none.toml", [], "its base .*none.toml.: no such file"),
        ("other.toml", [], "circle"),
        ("classic", ["[themes]", "king = 2"], "unknown theme 'king'; there are material, piece_placement"),
        ("classic", ["[themes]", "material = 1e300"], "overflows.*material"),
        ("classic", ["[themes]", "material = 'a'"], "expected a number"),
        ("classic", ["[tempo]", "middlegame = 1"], "keys mg and eg"),
    ],
)
def test_a_bad_style_is_refused(tmp_path, base, lines, message):
    style(tmp_path / "other.toml", "a.toml")
    with pytest.raises(InputError, match=message):
        load_weights(style(tmp_path / "a.toml", base, *lines))


def test_the_shipped_styles_load_and_differ():
    boards = list(map(chess.Board, BENCH_POSITIONS))
    scores = {tuple(Evaluator(load_weights(name)).scores(boards)) for name in ("default", *STYLES)}
    assert len(scores) == 1 + len(STYLES)


def test_run_folders_notice_that_a_base_has_changed(tmp_path):
    base, top = style(tmp_path / "base.toml", "classic"), style(tmp_path / "top.toml", "base.toml")
    selfplay = [*LAB, "selfplay", "--weights", top, "--games", 1, "--nodes", 50, "--out", tmp_path / "data"]
    engines = [f"cmd=plywood option.EvalFile={top}", "plywood"]
    match = [*LAB, "match", *engines, "--nodes", 50, "--max-moves", 2, "--out", tmp_path / "match", "--games"]
    run(selfplay)
    run(match, 2)
    style(base, "classic", "[tempo]", "mg = 9")
    assert "weights" in refusal(selfplay) and "--allow-changed" in refusal(match, 4)
