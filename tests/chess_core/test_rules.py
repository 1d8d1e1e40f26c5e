import os
import random
import re
from functools import cache

import chess
import chess.polyglot
import numpy as np
import pytest

from chess_core.boards import parse_fen
from chess_core.bridge import decode_move, encode_move, fill_position, recent_history
from chess_core.constants import PIECE_POINTS
from plywood_base.jit.records import allocate, mirror, signed
from uci_engine.thinking.perft import Perft

from helpers import random_games, scattered_board, shared
from probes import Probe, exchange_reaches, list_legal_codes, list_moves_under, looks_like_check, queen_attacks, replay


def probe_of(start, codes=()):
    probe = allocate(Probe)
    fill_position(mirror(probe).pos, start)
    replay(probe, np.array(codes, np.int16))
    return probe


def codes_of(moves):
    return sorted(moves.moves[: moves.length].tolist())


def perft(board, depth):
    return sum(leaves for _, leaves in Perft(board, depth).divide())


@cache
def positions():
    rng = random.Random(2)
    played = [board.copy(stack=False) for board in random_games(seed=1, count=24)]
    return played + [scattered_board(rng, rng.randrange(2, 40)) for _ in range(600)]


def test_moves_match_python_chess():
    for board in positions():
        probe, legal = probe_of(board), list(board.legal_moves)
        noisy = [move for move in legal if board.is_capture(move) or move.promotion == chess.QUEEN]
        assert codes_of(probe.noisy) == sorted(encode_move(board, move) for move in noisy), board.fen()
        everything = sorted(codes_of(probe.noisy) + codes_of(probe.quiet))
        assert {decode_move(code, board.chess960) for code in everything} == set(legal), board.fen()
        assert len(everything) == len(legal)
        assert probe.scratch.moves[: list_legal_codes(probe)].tolist() == everything, board.fen()


def test_the_quick_check_test_errs_only_as_documented():
    checks = 0
    for board in positions()[::5]:
        probe = probe_of(board)
        for move in board.legal_moves:
            if not (move.promotion or board.is_castling(move) or board.is_en_passant(move)):
                after = board.copy(stack=False)
                after.push(move)
                direct = move.to_square in after.checkers()
                assert looks_like_check(probe, encode_move(board, move)) == direct, (board.fen(), move)
                checks += direct
    assert checks > 0


def test_hash_after_a_move_matches_polyglot_and_a_fresh_one():
    for board in random_games(seed=3, count=16):
        if board.move_stack:
            before = board.copy(stack=1)
            move = before.pop()
            played, fresh = probe_of(before, [encode_move(before, move)]).pos, probe_of(board).pos
            expected = chess.Board(board.shredder_fen(), chess960=True)  # Keeps only a legal en passant square.
            assert played.key == fresh.key == signed(chess.polyglot.zobrist_hash(expected)), board.fen()
            assert (played.pawn_key, *played.piece_keys) == (fresh.pawn_key, *fresh.piece_keys)
            assert played.material_key == fresh.material_key
            assert (played.checkers, played.halfmove_clock) == (signed(board.checkers_mask()), board.halfmove_clock)


def test_the_material_key_tells_counts_and_bishops_colours_apart_and_nothing_else():
    pairs = set()
    for board in random_games(seed=6, count=16):
        light_bishops = board.bishops & chess.BB_LIGHT_SQUARES
        light = [chess.popcount(light_bishops & men) for men in board.occupied_co]
        material = (*sorted(man.symbol() for man in board.piece_map().values()), *light)
        pairs.add((material, int(probe_of(board).pos.material_key)))
    assert len(pairs) == len(dict(pairs)) == len({key for _, key in pairs}) > 100


def test_knowing_the_attacked_squares_changes_no_move():
    for board in random_games(seed=7, count=16):
        attacked = chess.SquareSet(square for square in chess.SQUARES if board.is_attacked_by(not board.turn, square))
        probe = probe_of(board)
        count = list_moves_under(probe, signed(int(attacked)))
        assert sorted(probe.scratch.moves[:count]) == sorted(encode_move(board, move) for move in board.legal_moves)


def test_draw_rules_match_python_chess():
    rng, seen = random.Random(4), set()
    for _ in range(60):
        board = scattered_board(rng, rng.randrange(1, 5))
        board.halfmove_clock = rng.choice([0, 85])
        while len(board.move_stack) < 40 and board.halfmove_clock <= 100 and (moves := list(board.legal_moves)):
            last = board.move_stack[-2] if len(board.move_stack) > 1 else moves[0]
            back = chess.Move(last.to_square, last.from_square)
            board.push(back if back in moves and rng.random() < 0.6 else rng.choice(moves))
            rules = (board.is_repetition(), board.is_fifty_moves(), board.is_insufficient_material())
            assert board.is_stalemate() or probe_of(*recent_history(board)).drawn == any(rules), board
            seen.add(rules)
    assert {(True, False, False), (False, True, False), (False, False, True), (False, False, False)} <= seen


def test_slider_attacks_match_python_chess():
    rng, board = random.Random(5), chess.BaseBoard(None)
    for _ in range(20_000):
        square = rng.randrange(64)
        board.queens = 1 << square
        board.occupied = rng.getrandbits(64) & rng.getrandbits(64) | board.queens
        assert queen_attacks(square, signed(board.occupied)) == signed(board.attacks_mask(square))


def swap_off(board, square, side, standing, victim, tied):
    """What `side` gains by capturing on a square with its cheapest man, if it wants to."""
    ready = chess.SquareSet(board.attackers_mask(side, square, standing) & standing & ~tied)
    if not ready:
        return 0
    origin = min(ready, key=board.piece_type_at)
    kind = board.piece_type_at(origin)
    if kind == chess.KING and board.attackers_mask(not side, square, standing) & standing & ~tied:
        return 0
    reply = swap_off(board, square, not side, standing ^ 1 << origin, 100 * PIECE_POINTS[kind - 1], tied)
    return max(0, victim - reply)


def tied_by_pins(board, move):
    them = not board.turn
    in_front = chess.between(board.king(them), move.from_square)
    men = chess.SquareSet(board.occupied_co[them] & ~in_front)
    return int(chess.SquareSet(man for man in men if move.to_square not in board.pin(them, man)))


@pytest.mark.parametrize(
    ("fen", "move", "value"),
    [
        ("2k5/2q5/8/2b5/8/5P2/5P2/6K1 b", "c7g3", 0),  # The pawn on f2 is pinned.
        ("2k5/2q5/8/8/8/5P2/5P2/6K1 b", "c7g3", -900),
        ("2k5/8/8/2q5/8/8/5P2/6K1 b", "c5e3", -900),  # It takes along the pin.
        ("2k5/8/8/8/4r3/8/4N3/4K3 b", "e4d4", -500),  # The pinner lets go.
    ],
)
def test_a_pinned_man_defends_nothing_off_the_line(fen, move, value):
    board = chess.Board(fen)
    probe, code = probe_of(board), encode_move(board, chess.Move.from_uci(move))
    assert exchange_reaches(probe, code, value) and not exchange_reaches(probe, code, value + 1)


def test_exchange_evaluation_matches_a_plain_swap_off():
    values = set()
    for board in random_games(seed=6, count=10, plies=80):
        probe = probe_of(board)
        for move in board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]):
            if not move.promotion:
                mover, victim = (
                    100 * PIECE_POINTS[board.piece_type_at(at) - 1] for at in (move.from_square, move.to_square)
                )
                standing = board.occupied ^ 1 << move.from_square
                value = victim - swap_off(
                    board, move.to_square, not board.turn, standing, mover, tied_by_pins(board, move)
                )
                code = encode_move(board, move)
                assert exchange_reaches(probe, code, value), (board.fen(), move)
                assert not exchange_reaches(probe, code, value + 1), (board.fen(), move)
                values.add(value)
    assert min(values) < 0 < max(values)


def test_perft_of_the_starting_position():
    assert [perft(chess.Board(), depth) for depth in range(1, 6)] == [20, 400, 8902, 197_281, 4_865_609]


def leaves(board, depth):
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += leaves(board, depth - 1)
        board.pop()
    return total


@pytest.mark.parametrize(
    "fen",
    [
        "r3k2r/1P4p1/8/3pP3/8/1b6/6p1/R3K2R w KQkq d6",  # Castling, and promotions that take the rooks.
        "8/8/8/K1pP3r/8/8/5k2/8 w - c6",  # En passant would bare the king along the rank.
        "8/8/4k3/3Pp3/8/1B6/4p3/K3R3 b - -",
        "4r3/8/2k5/8/1b2N3/8/3P4/R3K1n1 b Q -",  # Pins, and double checks.
        "1r2k1r1/p6p/8/8/8/8/P6P/RK5R w AHbg -",  # Chess960.
    ],
)
def test_perft_matches_python_chess(fen):
    board = parse_fen(fen, chess960=True)
    assert perft(board, 3) == leaves(board, 3)


def perft_cases(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".perft":
        for fen, counts in re.findall(r"^epd (.*)\n((?:perft .*\n?)*)", text, re.MULTILINE):
            yield fen, re.findall(r"perft (\d+) (\d+)", counts)
    else:
        for line in text.splitlines():
            yield line.partition(";")[0], re.findall(r";\s*D(\d+) (\d+)", line)


@pytest.mark.parametrize(
    "name", ["standard.epd", "chess960.epd", "random.epd", "en_passant.epd", "double_check.epd", "tricky.perft"]
)
def test_perft_suites(name):
    """PERFT_LEAVES in the environment sets how deep to go, and takes every position, not a sample."""
    most, checked = int(os.environ.get("PERFT_LEAVES", 20_000)), 0
    cases = list(perft_cases(shared(f"data/perft/{name}")))
    for fen, counts in cases if "PERFT_LEAVES" in os.environ else cases[:: 1 + len(cases) // 200]:
        board = parse_fen(fen.strip(), chess960=True)
        affordable = [(int(depth), int(count)) for depth, count in counts if int(count) <= most]
        depth, count = max(affordable, default=tuple(map(int, counts[0])))
        assert perft(board, depth) == count, fen
        checked += 1
    assert checked >= 19
