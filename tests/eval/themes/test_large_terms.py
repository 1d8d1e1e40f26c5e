"""The cells of the large terms, worked out by hand for one position."""

import chess
import pytest

from chess_core.constants import BLACK, WHITE
from eval import terms
from eval.evaluator import Evaluator
from eval.weights.file import Weights

BOARD = chess.Board("6k1/5ppp/P7/8/3n4/2P5/5PPP/R5K1 w")


@pytest.fixture(scope="module")
def evaluator():
    return Evaluator(Weights())


def spelt(cell):
    term = terms.term_of(cell)
    return " ".join([term.name, *term.labels_of(cell)])


@pytest.mark.parametrize("side", [WHITE, BLACK])
def test_each_finds_its_cell(evaluator, side):
    items = evaluator.lister([BOARD if side == WHITE else BOARD.mirror()]).items
    found = {spelt(feature.cell) for feature in items if (feature.for_white > 0) == (side == WHITE)}
    assert found >= {
        "armies R N",
        "armies_by_pawns R N 5 3",
        f"ring_flights queenless moving g1 {0b101}",
        f"cover queenless same_wing g1 {0x777}",
        "three_files 5 7 7 7",
        "pawn_by_own_king g1 g2 1",
        "pawn_by_enemy_king g8 a6 2",
        "passed_by_distances moving pieces 6 6 6",
        "passed_by_own_king N g1 a6",
        "passed_by_enemy_king N g8 c3",
        "passed_by_run N moving 6 7 defended safe",
        "passed_by_run N moving 3 2 loose safe",
        "race 2 6 1",
        "attacked moving knight pawn once none once",
        "lead_by_structure 4 2 2 2 0",
        f"piece_post rook moving {0b0001} a1",
        "checks_and_flights N moving 2 N",
        "passed_by_lead ahead2 moving free safe 6",
    }


def test_the_large_scale_terms_find_their_cells(evaluator):
    assert set(map(spelt, evaluator.lister([BOARD]).scalings[0].scale_cells)) >= {
        "scale_by_armies N R",
        "scale_by_structure 2 both_wings 4 2 0 2",
        "scale_by_race moving 2 6 1",
        "scale_by_pawn passed isolated 2 a6",
        "scale_by_pawn other connected 1 g2",
        "scale_by_piece ahead2 rook a1",
        "scale_by_piece behind2 knight d5",
    }
