import random
import re
import sys

import chess
import pytest

from eval import terms
from eval.evaluator import Evaluator
from eval.explain.wording import PHRASES
from eval.weights.file import Weights, weight_slots
from eval.weights.sources import load_weights

from helpers import random_games, random_weights, run, scattered_board


@pytest.fixture(scope="module")
def noisy():
    return Evaluator(random_weights(1))


@pytest.fixture(scope="module")
def boards():
    rng = random.Random(3)
    played = [board.copy(stack=False) for board in random_games(seed=2, count=6, plies=200)]
    return played + [scattered_board(rng, rng.randrange(0, 44)) for _ in range(800)]


def test_colours_and_wings_are_treated_alike(noisy, boards):
    for board in boards:
        assert noisy(board) == noisy(board.mirror()), board.fen()
        if not board.castling_rights:
            assert noisy(board) == noisy(board.transform(chess.flip_horizontal)), board.fen()


def test_themes_and_terms_add_up_to_the_score(noisy, boards):
    for board in boards[::40]:
        evaluation = noisy.explain(board)
        assert sum(share.net for share in evaluation.themes.values()) == pytest.approx(evaluation.total, abs=0.5001)
        for theme in terms.Theme:
            parts = [part.value for part in evaluation.terms if part.theme == theme.key]
            assert sum(parts) == pytest.approx(evaluation.themes[theme].net, abs=0.02)


def test_a_term_names_the_men_that_stand_on_its_squares(noisy, boards):
    tables = set()
    for board in boards[::20]:
        for part in noisy.explain(board).terms:
            tables.add(part.table)
            assert not re.search(r"^:|  | $|[{}_]", part.name), part
            for colour, kind, square in re.findall(r"(white|black) (\w+?)s? on (\w\d)", part.name):
                man = chess.Piece(chess.PIECE_NAMES.index(kind), colour == "white")
                assert board.piece_at(chess.parse_square(square)) == man and square in part.squares, part
    assert len(tables) > 50 and set(PHRASES) <= set(terms.TERMS_BY_NAME)


def only(name, value=100):
    weights = Weights()
    for phase in terms.PHASES:
        weights.values[weight_slots()[f"{name}_{phase}"]] = value
    return Evaluator(weights)


@pytest.mark.parametrize(
    ("weight", "fen", "count"),
    [
        ("material_rook", "4k3/pppp4/8/8/8/8/PPPP4/RR2K3 w", 2),
        ("knight_mobility_2", "4k3/pppp4/8/8/8/8/4PPPP/N3K3 w", 1),
        ("isolated_open_ah", "4k3/4pppp/8/8/8/8/P3PPPP/4K3 w", 1),
        ("passed_free_safe_6", "4k3/4pppp/P7/8/8/8/4PPPP/4K3 w", 1),
        ("rook_file_open", "4k3/4pppp/8/8/8/8/4PPPP/R3K3 w", 1),
        ("outpost_knight_supported", "4k3/5ppp/8/3N4/4P3/8/5PPP/4K3 w", 1),
        ("centre_pawns", "4k3/5ppp/8/8/3PP3/8/5PPP/4K3 w", 2),
        ("safe_checks_queenless_rook", "6k1/5ppp/8/8/8/8/4PPPP/R3K3 w", -1),
        ("threat_moving_pawn_knight_weak", "4k3/4pppp/8/3n4/4P3/8/5PPP/4K3 w", 1),
        ("knight_fork_moving_king_fork", "r3k3/4pppp/8/3N4/8/8/4PPPP/4K3 w", 1),
        ("knight_fork_waiting_queen_alone", "7k/q4ppp/8/8/8/2N5/5PPP/7K b", -1),
        ("tempo", chess.STARTING_FEN, 1),
    ],
)
def test_a_term_counts_what_it_says(weight, fen, count):
    assert only(weight)(chess.Board(fen)) == 100 * count


def test_drawish_material_is_scaled_down():
    evaluate = Evaluator(load_weights("default"))
    assert abs(evaluate(chess.Board("8/8/3k4/3r4/8/3BK3/4R3/8 w"))) < 100
    assert abs(evaluate(chess.Board("8/8/3k4/8/8/3NK3/4N3/8 w"))) < 50
    assert evaluate(chess.Board("8/8/3k4/8/8/4K3/4R3/8 w")) > 800


def test_the_default_skips_the_idle_terms_until_one_is_set():
    weights, board = load_weights("default"), chess.Board("6k1/r4ppp/p7/8/8/8/P4PPP/3R2K1 w")
    plain = Evaluator(weights)
    assert not weights.has_idle_terms
    weights.of(terms.ROOK_FILE)[-1] = 100
    assert Evaluator(weights)(board) - plain(board) == pytest.approx(100 * plain.factors(board).sum(), abs=1)


def test_classic_is_the_textbook_count():
    classic = load_weights("classic")
    assert classic.table(terms.MATERIAL, 0) == classic.table(terms.MATERIAL, 1) == [100, 300, 300, 500, 900]
    used = [term for term in terms.TERMS if any(classic.table(term, 0) + classic.table(term, 1))]
    assert {term.theme for term in used} == {"material", "mobility", "king safety", "centre control"}


@pytest.mark.parametrize("weights", ["default", "release1"])
def test_a_leader_who_cannot_win_does_not_hide_the_other_sides_chances(weights):
    evaluate = Evaluator(load_weights(weights))
    assert evaluate(chess.Board("8/8/1PP5/8/8/1K6/8/4k2n w")) > 200
    assert evaluate(chess.Board("8/1P6/8/8/8/1K6/8/4k2n w")) > 100
    assert abs(evaluate(chess.Board("8/8/3k4/3n4/8/8/4P3/4K3 w"))) < 100


def test_scoring_a_board_needs_no_engine():
    code = "import sys, chess; from eval.evaluator import *; from eval.weights.sources import load_weights\n"
    code += "print(Evaluator(load_weights('classic'))(chess.Board()), 'uci_engine' in sys.modules)"
    assert run([sys.executable, "-c", code]).stdout.split() == ["0", "False"]
