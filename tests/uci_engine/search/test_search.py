import random

import chess
import chess.engine
import pytest
from chess.engine import Mate

from eval.evaluator import Evaluator
from eval.weights.sources import load_weights
from uci_engine import Engine, Limit
from uci_engine.results import to_pov_score
from uci_engine.textbook.alphabeta import AlphaBeta
from uci_engine.textbook.games import Chess, count_material
from uci_engine.textbook.node import Tree

from helpers import debian_engine, random_games, scattered_board, shared

# Mates that start with a sacrifice, from engine games.
SACRIFICES = [
    "1r1r4/2p5/p1p1NNk1/3pPR2/3P2Pp/7K/PP6/5R2 w",
    "8/1p3kb1/p2p2n1/2pPp3/PPP1Pp2/2N2Pq1/4KQbr/1RB5 b",
    "r2r2k1/5pp1/1p1p4/p2RpPqp/P1P1Pbb1/1P1Q4/1B4K1/7R b",
    "4knQ1/pp3r2/4rp2/4p1p1/4q3/2PR4/PP3P1P/3R2K1 w",
]


def textbook(board, depth, evaluation, quiescence=True):
    game = Chess(board, evaluation)
    (root,) = AlphaBeta(game, ordering=True, quiescence=quiescence).iterate(Tree(game), depth)
    return root


@pytest.mark.parametrize("weights", ["default", "classic"])
def test_without_selectivity_the_value_is_plain_alpha_betas(weights):
    rng, evaluation = random.Random(weights), Evaluator(load_weights(weights))
    with Engine({"Selective": False, "EvalFile": weights}) as engine:
        for _ in range(50):
            board, depth = scattered_board(rng, rng.randrange(1, 7)), rng.choice([1, 2, 3, 4])
            board.halfmove_clock = rng.choice([0, 0, 97])
            expected = to_pov_score(textbook(board, depth, evaluation).value, board.turn)
            engine.play(board, Limit(depth=depth + 1))  # Deeper entries in the table must not leak in.
            assert engine.play(board, Limit(depth=depth)).score == expected, (board.fen(), depth)


@pytest.mark.parametrize("fen", SACRIFICES)
def test_a_mating_sacrifice_is_found_and_played_out(engine, fen):
    board = chess.Board(fen)
    attacker, score = board.turn, engine.play(board, Limit(nodes=400_000)).score.relative
    assert score.is_mate() and score.mate() > 0
    while not board.is_game_over() and len(board.move_stack) < 2 * score.mate():
        board.push(engine.play(board, Limit(nodes=400_000)).move)
    assert board.is_checkmate() and board.turn != attacker


def test_an_announced_mate_is_kept_on_the_next_move(engine):
    board = chess.Board(SACRIFICES[0])
    assert engine.play(board, Limit(mate=5)).score.relative.mate() == 5
    for move in ("Rg5+", "Kf7"):
        board.push_san(move)
    assert engine.play(board, Limit(nodes=20_000)).score.relative.mate() == 4
    engine.new_game()
    assert engine.play(board, Limit(nodes=20_000)).score.relative.mate() != 4


@pytest.mark.parametrize("fen", SACRIFICES)
def test_without_selectivity_an_attack_extends_nothing(fen):
    board = chess.Board(fen)
    expected = textbook(board, 2, Evaluator(load_weights("default"))).value
    with Engine({"Selective": False}) as engine:
        assert engine.play(board, Limit(depth=2)).score == to_pov_score(expected, board.turn)


def test_quiescence_prevents_a_horizon_blunder(engine):
    board, grab = chess.Board("4k3/8/4p3/3p4/8/8/8/3QK3 w"), chess.Move.from_uci("d1d5")
    assert textbook(board, 1, count_material, quiescence=False).best.action == grab
    assert textbook(board, 1, count_material).best.action != grab
    assert engine.play(board, Limit(depth=1)).move != grab


@pytest.mark.parametrize("limit", [Limit(depth=9), Limit(nodes=30_000)])
def test_a_search_repeats_after_new_game(engine, limit):
    def trail():
        return [(line.pv, line.score, line.nodes) for line in engine.analyse(chess.Board(), limit)]

    first = trail()
    assert trail() != first
    engine.new_game()
    assert trail() == first


@pytest.mark.parametrize("threads", [1, 2])
def test_lines_are_legal_and_end_with_the_game(threads):
    with Engine({"Threads": threads, "Hash": 1}) as engine:
        for number, board in enumerate(random_games(seed=1, count=4, plies=250)):
            if number % 6 or board.is_game_over():
                continue
            search = engine.analyse(board, Limit(nodes=6000), multipv=1 + number % 4)
            for line in search:
                after = board.copy(stack=board.halfmove_clock)
                for index, move in enumerate(line.pv):
                    assert after.is_legal(move)
                    assert index == 0 or not (after.is_repetition() or after.is_fifty_moves())
                    after.push(move)
            lines = search.wait().lines
            assert len({line.pv[0] for line in lines}) == len(lines) and lines[0].pv[0] == search.wait().move


def test_crowded_boards_are_searched_safely(engine):
    rng = random.Random(2)
    for _ in range(40):
        board = scattered_board(rng, rng.randrange(30, 48), rng.choice(["QQQq", "QqNn", "Pp", "PNBRQpnbrq"]))
        if max(map(chess.popcount, board.occupied_co)) <= 32:
            assert board.is_legal(engine.play(board, Limit(nodes=5000)).move)


def test_multipv_scores_match_single_move_searches():
    board = chess.Board("4k3/p7/8/3r4/8/2N5/P7/4K2R w K")
    with Engine({"Selective": False}) as engine:
        lines = engine.analyse(board, Limit(depth=3), multipv=256).wait().lines
        assert len(lines) == board.legal_moves.count()
        assert [line.score.relative for line in lines] == sorted((line.score.relative for line in lines), reverse=True)
        for line in lines:
            assert engine.play(board, Limit(depth=3), root_moves=line.pv[:1]).score == line.score


def test_go_mate_finds_short_mates_and_disproves_shorter_ones(engine):
    problems = [chess.Board.from_epd(line) for line in shared("data/suites/mates_1_to_6.epd").read_text().splitlines()]
    for board, operations in [problem for problem in problems if problem[1]["dm"] <= 3][::4]:
        moves = operations["dm"]
        assert engine.play(board, Limit(mate=moves)).score.relative == Mate(moves), board.fen()
        if moves > 1:
            assert engine.play(board, Limit(mate=moves - 1)).score.relative <= Mate(moves)


def test_fines_position_70(engine):
    result = engine.play(chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w"), Limit(nodes=2_000_000))
    assert result.move.uci() == "a1b1"
    assert result.score.relative.score(mate_score=30_000) > 200


@pytest.fixture(scope="module")
def stockfish():
    with chess.engine.SimpleEngine.popen_uci(debian_engine("stockfish")) as stockfish:
        yield stockfish


@pytest.mark.parametrize("men", ["1Q2K3", "R3K3", "2B1KB2", "1NB1K3", "1N2KB2"])
def test_it_mates_a_lone_king_against_stockfish(engine, stockfish, men):
    board = chess.Board(f"8/8/8/3k4/8/8/8/{men} w")
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        played = (
            engine.play(board, Limit(nodes=50_000))
            if board.turn
            else stockfish.play(board, Limit(nodes=20_000), game=men)
        )
        board.push(played.move)
    assert board.is_checkmate()
