import random

import chess
import pytest

from chess_core.facts.attacks import (
    attackers_of,
    exchange_after,
    hanging_men,
    is_hanging,
    is_loose,
    threat_to,
    with_turn,
)
from chess_core.facts.exchanges import exchanges, settled_lead
from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points_ahead
from chess_core.facts.tactics import (
    DiscoveredAttack,
    Fork,
    Pin,
    Skewer,
    discovered_attacks,
    fork_by,
    has_no_safe_move,
    is_trapped,
    pins_against,
    skewers_against,
)


@pytest.fixture(scope="module")
def boards():
    rng, found = random.Random(1), []
    for _ in range(6):
        board = chess.Board()
        while len(board.move_stack) < 90 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
            found.append(board.copy(stack=False))
    return [board for board in found[::3] if not board.is_check()]


def test_an_attacker_is_a_man_that_may_legally_take(boards):
    for board in boards:
        for square in chess.SquareSet(board.occupied_co[not board.turn] & ~board.kings):
            legal = {move.from_square for move in board.legal_moves if move.to_square == square}
            king = {board.king(board.turn)}
            assert set(attackers_of(board, board.turn, square)) - king == legal - king


def test_the_exchanges_are_a_legal_line_that_gains_what_is_said(boards):
    gains = set()
    for board in boards:
        found, end = exchanges(board), board.copy()
        for move in found.moves:
            assert end.is_legal(move)
            end.push(move)
        assert found.gain == points_ahead(end, board.turn) - points_ahead(board, board.turn) >= 0
        assert settled_lead(board, chess.BLACK) == points_ahead(end, chess.BLACK)
        assert exchanges(board.mirror()).gain == found.gain
        gains.add(found.gain)
    assert {0, 1, 3} <= gains


def test_exchanges_are_not_over_while_a_recapture_is_put_off():
    board = chess.Board("r2q1rk1/2p3pp/bp1pp3/P4p2/3P4/P1n1P2P/2P1BPP1/R3QRK1 b")
    moves = [chess.Move.from_uci(move) for move in ["c3e2", "g1h1", "f5f4", "a5b6", "f4f3", "g2g3", "c7b6", "e1d2"]]
    line = PlayedLine(board, moves)
    assert not line.is_settled_at(5)
    assert line.is_settled_at(7) and line.gain_at(7, chess.BLACK) == 3


def test_a_pinned_man_neither_attacks_nor_defends():
    board = chess.Board("r6k/1pp3pp/1p1p1n2/4r3/1P6/P1P2q2/R3B2P/3QK3 b")
    assert not is_hanging(board, chess.F3) and Pin(chess.E5, chess.E2, chess.E1) in pins_against(board, chess.WHITE)
    board = chess.Board("4k3/4n3/8/3p4/8/2N5/8/4RK2 b")
    assert is_loose(board, chess.D5) and hanging_men(board, chess.BLACK) == {chess.D5: 1}


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        ("4k3/2p5/3p4/8/8/8/3R4/3RK3 w", "Rxd6", -3),
        ("3rk3/8/3p4/8/8/8/3R4/3RK3 w", "Rxd6", 1),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", 1),
        ("1r2k3/P7/8/8/8/8/8/4K3 w", "axb8=Q+", 13),
        ("4k3/8/8/8/1p6/8/P7/4K3 w", "a4", -1),
        ("4k3/p7/1q6/8/8/4B3/8/4RK2 w", "Bxb6+", 9),  # The discovered check leaves no time to take back.
    ],
)
def test_the_exchange_on_a_square(fen, move, gain):
    board = chess.Board(fen)
    assert exchange_after(board, board.parse_san(move)) == gain


def test_a_check_does_not_make_a_defended_man_hang():
    board = chess.Board("r3k3/p1N5/8/1p1n4/4p3/8/8/4K3 b")
    assert (threat_to(board, chess.A8), threat_to(board, chess.B5)) == (5, 1)
    board = chess.Board("4k3/2N5/p7/1p6/8/8/8/4K3 b")
    assert threat_to(board, chess.B5) == 0 and with_turn(board, chess.BLACK) is board


def test_forks_skewers_and_discovered_attacks():
    assert fork_by(chess.Board("r3k3/2N5/p7/1p6/8/8/8/4K3 b"), chess.C7) == Fork(chess.C7, (chess.E8, chess.A8))
    assert fork_by(chess.Board("2r1r1k1/2n5/8/8/8/8/8/2N1K3 w"), chess.C7) is None
    board = chess.Board("8/7p/8/1R1k2q1/8/8/8/1K6 b")
    assert skewers_against(board, chess.BLACK) == [Skewer(chess.B5, chess.D5, chess.G5)]
    assert not pins_against(board, chess.BLACK)
    board = chess.Board("3qk3/7p/8/4N3/8/8/8/4RK2 w")
    assert discovered_attacks(board, board.parse_san("Nc6+")) == [DiscoveredAttack(chess.E1, chess.E8)]


@pytest.mark.parametrize(
    ("fen", "square", "trapped"),
    [
        ("8/3k4/8/8/8/1P6/bKP5/8 b", chess.A2, True),
        ("rn2kbnr/pp2qp1p/2p3p1/3p1b2/8/3B1N2/PPPPQPPP/RNB1K2R w KQkq", chess.D3, False),  # It can trade itself.
        ("4k3/8/4n3/3P4/8/8/8/4RK2 b", chess.E6, False),  # It is pinned.
    ],
)
def test_trapped(fen, square, trapped):
    board = chess.Board(fen)
    assert is_trapped(board, square) == has_no_safe_move(board, square) == trapped
