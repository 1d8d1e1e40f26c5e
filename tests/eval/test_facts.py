"""The evaluation keeps cached forms of some chess facts. They must say what `chess_core.facts` says."""

import random

import chess
import pytest

from chess_core.facts.attacks import attackers_of, is_loose
from chess_core.facts.outposts import INNER_FILES, is_outpost, pawn_support
from chess_core.facts.pawns import is_passed
from chess_core.facts.tactics import pins_against
from eval import terms
from eval.listing import FeatureLister
from eval.weights.file import Weights

from helpers import random_games, scattered_board


@pytest.fixture(scope="module")
def listed():
    """Boards without a bare king, each with its features."""
    rng = random.Random(5)
    boards = [board.copy(stack=False) for board in random_games(seed=4, count=2, plies=120)]
    boards += [scattered_board(rng, rng.randrange(4, 26)) for _ in range(300)]
    boards = [board for board in boards if min(men.bit_count() for men in board.occupied_co) > 1]
    batch = FeatureLister(Weights(), with_pairs=False)(boards)
    return [(board, batch.items[batch.rows == row]) for row, board in enumerate(boards)]


def squares_in(features, term, field="men", label=None):
    found = chess.SquareSet()
    for feature in features[(features["cell"] >= term.span.start) & (features["cell"] < term.span.stop)]:
        if label is None or term.labels_of(feature["cell"])[label[0]] == label[1]:
            found |= int(feature[field]) & chess.BB_ALL
    return set(found)


def check(listed, by_evaluation, by_facts):
    cases = 0
    for board, features in listed:
        expected = by_facts(board)
        assert by_evaluation(board, features) == expected, board.fen()
        cases += len(expected)
    assert cases > 20


def is_foremost(board, square):
    side = board.color_at(square)
    on_file = chess.BB_FILES[chess.square_file(square)] & board.pieces_mask(chess.PAWN, side)
    return square == (chess.msb(on_file) if side == chess.WHITE else chess.lsb(on_file))


def test_passed_pawns(listed):
    def foremost_passed(board):
        return {at for at in chess.SquareSet(board.pawns) if is_passed(board, at) and is_foremost(board, at)}

    check(listed, lambda _, features: squares_in(features, terms.PASSED), foremost_passed)


def test_pins_to_the_king(listed):
    def pinned(board):
        pins = [pin for side in chess.COLORS for pin in pins_against(board, side)]
        return {pin.pinned for pin in pins if board.piece_type_at(pin.behind) == chess.KING}

    check(listed, lambda _, features: squares_in(features, terms.PINNED), pinned)


def test_supported_outposts(listed):
    def on_outposts(board):
        minors = [(board.color_at(square), square) for square in chess.SquareSet(board.knights | board.bishops)]
        return {at for side, at in minors if is_outpost(board, side, at) and pawn_support(board, side, at)}

    def by_evaluation(_, features):
        return squares_in(features, terms.OUTPOST, "squares", (1, "supported")) & set(chess.SquareSet(INNER_FILES))

    check(listed, by_evaluation, on_outposts)


def has_pin(board):
    """The evaluation lets a pinned pawn attack, and a battery fire through a pinned piece."""
    return any(board.is_pinned(board.color_at(square), square) for square in chess.SquareSet(board.occupied))


def attacked_men(board):
    men = chess.SquareSet(board.occupied & ~board.kings)
    return {square for square in men if attackers_of(board, not board.color_at(square), square)}


def test_attacked_and_loose_men(listed):
    listed = [(board, features) for board, features in listed if not has_pin(board)]
    check(listed, lambda _, features: squares_in(features, terms.ATTACKED), attacked_men)
    check(
        listed,
        lambda _, features: squares_in(features, terms.ATTACKED, label=(4, terms.ATTACKED.axes[4].labels[-1])),
        lambda board: {square for square in attacked_men(board) if is_loose(board, square)},
    )
