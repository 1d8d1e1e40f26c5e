import re
from functools import partial

import chess
import chess.pgn
import pytest

from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.concepts.valuing import find_concepts
from coach.review.judging.review import Reviewer
from coach.review.lines.scores import MATE
from coach.review.output.wording import describe, why
from coach.review.reasons.concrete import concrete_reason
from coach.review.reasons.long_run import slow_material, wrong_exchange
from coach.review.reasons.positional import positional_reason
from uci_engine import Limit

from helpers import shared


def text(fen, reason):
    return reason and why(chess.Board(fen), reason)


def scored(fen, line, score=0):
    board = chess.Board(fen)
    walker = board.copy()
    return ScoredLine(PlayedLine(board, [walker.push_san(move) for move in line.split()]), score)


@pytest.mark.parametrize(
    ("fen", "played", "better", "reason"),
    [
        ("4k3/8/5n2/8/8/7P/8/4K3 b", "Ng4 hxg4 Ke7 Ke2", "Ke7 Ke2", "hangs the knight on g4: hxg4"),
        ("r3k3/7p/8/3N4/8/8/8/4K3 b", "h6 Nc7+ Kd7 Nxa8 Kc6 Kd2", "Kd7 Kd2", "loses a rook to 2. Nc7+, a fork"),
        (
            "8/7p/8/3k2q1/8/8/1R6/1K6 b",
            "h6 Rb5+ Ke6 Rxg5 hxg5 Kc2",
            "Kc6 Rc2+",
            "loses the queen to 2. Rb5+, a skewer, for a rook",
        ),
        ("4k3/7p/4n3/8/3P4/8/8/4RK2 b", "h6 d5 Kd7 dxe6+ Ke7 Kg2", "Kd7 Kg2", "loses a knight to 2. d5, a pin"),
        (
            "3qk3/7p/8/4N3/8/8/8/4RK2 b",
            "h6 Nc6+ Kd7 Nxd8 Kxd8 Kg2",
            "Kf8 Kg2",
            "loses the queen to 2. Nc6+, a discovered check, for a knight",
        ),
        (
            "2k5/8/8/8/8/8/bPP5/2K5 b",
            "Kd7 b3 Kc6 Kb2 Kb5 Kxa2 Kb4 Kb2",
            "Be6 Kd2",
            "loses a bishop to 2. b3 Kc6 3. Kb2, which traps it",
        ),
        ("4k3/3p4/8/4p3/8/5N2/8/4K3 b", "Ke7 Nxe5 d6 Nf3", "d6 Kd2", "loses the e5 pawn to 2. Nxe5"),
        ("4k3/8/8/4n3/8/5N2/8/4K3 w", "Nd4 Kd7", "Nxe5 Ke7", "misses winning a knight with 1. Nxe5"),
        ("4k3/3p4/8/4n3/8/5N2/8/4K3 b", "d6 Nxe5 dxe5 Ke2", "Ng6 Kd2", None),
        ("4k3/3p4/8/8/8/2N5/8/4K3 b", "Kf7 Ke2 d5 Nxd5 Kg6 Ke3", "Kd8 Ke2", None),
        ("4k3/8/8/p7/8/8/8/1N2K3 b", "Kf7 Nd2 Kg7 Nc4 Kh7 Nxa5 Kg7 Ke2", "Kd7 Ke2", None),
        ("2b1k3/8/8/8/8/8/8/3RK3 b", "Ke7 Kd2 Kf7 Ra1 Ba6 Rxa6 Kg7 Ke3", "Kf7 Kd2", None),
        ("2b1k3/8/8/8/8/8/8/3RK3 b", "Ke7 Kd2 Kf7 Ra1 Kg7 Ra8 Kg6 Rxc8 Kg5 Ke3", "Kf7 Kd2", None),
    ],
)
def test_material_is_counted_in_men_and_the_device_is_named(fen, played, better, reason):
    found = concrete_reason(scored(fen, better, 50), scored(fen, played, -100))
    assert text(fen, found) == reason


def test_mates_and_draws():
    start = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq"
    assert (
        text(start, concrete_reason(scored(start, "e4", 0), scored(start, "g4 Qh4#", 1 - MATE)))
        == "allows mate in one: Qh4#"
    )
    fen = "6k1/6p1/8/7Q/8/8/qr6/7K b"
    perpetual = scored(fen, "Rc2 Qe8+ Kh7 Qh5+ Kg8 Qe8+")
    assert (
        text(fen, concrete_reason(scored(fen, "Qf7", 900), perpetual)) == "allows perpetual check, starting with Qe8+"
    )


def test_a_positional_reason_is_a_concept_that_one_line_has_and_the_other_lacks(engine):
    def reason(better, played):
        found = positional_reason(scored(fen, better), scored(fen, played), partial(find_concepts, engine.evaluator()))
        return text(fen, found)

    fen = "r5k1/ppp2ppp/8/3P4/4P3/8/PP3PPP/R3K3 b"
    assert re.fullmatch(r"after 2. Kd2, White has .*passed pawn on d5", reason("a6 Kd2", "c5 Kd2"))
    assert reason("c5 Kd2", "c5 Kd2") is None


def test_a_forcing_line_is_followed_to_its_end():
    fen = "r1bqkb1r/pppn1ppp/5n2/3p2B1/3P4/2N5/PP2PPPP/R2QKBNR w KQkq - 0 6"
    trap = scored(fen, "Nxd5 Nxd5 Bxd8 Bb4+ Qd2 Bxd2+ Kxd2 Kxd8 e3 Re8", -300)
    said = "loses a knight for a pawn, to 6... Nxd5 7. Bxd8 Bb4+ 8. Qd2 Bxd2+ 9. Kxd2 Kxd8"
    assert text(fen, concrete_reason(scored(fen, "e3 Be7", 30), trap)) == said


def test_a_slow_loss_counts_if_the_score_bears_it_out():
    fen = "2b1k3/8/8/8/8/8/8/3RK3 b"
    played = scored(fen, "Ke7 Kd2 Kf7 Ra1 Kg7 Ra8 Kg6 Rxc8 Kg5 Ke3", -500)
    assert text(fen, concrete_reason(scored(fen, "Kf7 Kd2"), played)).startswith("loses a bishop to 2. Kd2")


def comment_on(engine, fen, move):
    board = chess.Board(fen)
    board.push_san(move)
    (finding,) = Reviewer(engine, Limit(nodes=20_000)).review(chess.pgn.Game.from_board(board))
    assert len(finding.best) >= 3
    return describe(chess.Board(fen), finding)


@pytest.mark.parametrize(
    ("fen", "move", "comment"),
    [
        (
            "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16",
            "Qb8+",
            "Well played: a sound sacrifice of the queen.",
        ),
        ("8/8/8/4k3/8/8/4PK2/8 w", "Ke3", "Well played: the only move that keeps the advantage."),
        ("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq", "Nf3", ""),
        ("rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq", "Nxg5", ""),
    ],
)
def test_praise_is_for_what_is_hard_to_find(engine, fen, move, comment):
    assert comment_on(engine, fen, move) == comment


def test_a_mate_in_a_lost_game_says_why_it_counts_for_little(engine):
    comment = comment_on(engine, "r5k1/5ppp/8/8/8/1N6/4QPPP/4R1K1 b", "Ra7")
    assert comment.startswith("Inaccuracy: allows mate in one: Qe8#.") and "already lost" in comment


def last_fault(engine, fen, moves):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    before = board.copy()
    before.pop()
    *_, finding = Reviewer(engine, Limit(nodes=20_000)).review(chess.pgn.Game.from_board(board), [not board.turn])
    return finding.fault and (finding.fault.verdict, why(before, finding.fault.reason))


@pytest.mark.parametrize(
    ("fen", "moves", "fault"),
    [
        ("k7/8/2K5/8/8/8/1Q6/8 w", "Qb6", ("blunder", "stalemate")),
        ("1k6/ppp5/8/8/8/8/PPP5/1K5R w", "a3", ("missed_mate", "misses mate in one: Rh8#")),
        ("8/8/8/3k4/8/8/3PK3/8 w", "Kd3 Ke5", None),  # Every move loses.
        ("8/8/8/4k3/8/8/PPP5/1K5R w", "a3", None),  # A slower win.
        ("4k3/ppp2ppp/5n2/8/8/7P/PPP2PP1/R1Q1K3 b", "Ng4", ("inaccuracy", "hangs the knight on g4: hxg4")),
    ],
)
def test_verdicts_are_fair(engine, fen, moves, fault):
    assert last_fault(engine, fen, moves) == fault


def test_a_pawn_that_can_be_won_back_is_not_lost(engine):
    fen = "4k3/pp3ppp/2pp4/8/4P3/8/PPP2PPP/4K3 b"
    better, gambit = scored(fen, "Ke7 Ke2"), scored(fen, "d5 exd5 c5 c4 Ke7 Ke2", -100)
    assert text(fen, concrete_reason(better, gambit)) == "loses the d5 pawn to 2. exd5"
    assert concrete_reason(better, Reviewer(engine, Limit(nodes=5000))._with_cheapest_defence(gambit)) is None


def test_tablebases_decide_when_they_are_set(engine):
    engine.set_option("SyzygyPath", shared("data/syzygy"))
    assert last_fault(engine, "8/8/8/3k4/8/8/8/1NB1K3 w", "Na3") is None
    assert last_fault(engine, "8/8/8/8/8/1k6/7r/1KN5 b", "Kc3") is None


def test_material_that_goes_in_the_long_run_needs_the_score_too():
    fen = "r3kb1r/p4ppp/npp1p2n/q2pP3/P2P2P1/1PP1BN1P/3Q1P2/RN2K2R b KQkq - 0 13"
    best, line = scored(fen, "Nc7 Qe2 Qa6 Qxa6 Nxa6 Ke2"), "Rg8 Qc2 Rh8 b4 Bxb4 Nfd2 Bxc3 Nxc3 Nb4 Qb3 c5 O-O a6"
    said = "loses a bishop for two pawns in the long run, as in 14. Qc2 Rh8 15. b4 Bxb4 16. Nfd2 Bxc3 17. Nxc3"
    assert text(fen, slow_material(best, scored(fen, line, -280))) == said
    assert slow_material(best, scored(fen, line, -30)) is None


def test_an_exchange_is_a_reason_if_only_one_line_has_it():
    fen = "8/1p3k2/5p2/4n2R/P1P1PB2/1PK3Pp/8/7r w - - 1 49"
    exchange, checks = scored(fen, "Bxe5 fxe5 Kb4 Kf6"), scored(fen, "Rh7+ Kg6 Rh4 Nf3")
    assert text(fen, wrong_exchange(exchange, checks)) == "misses an exchange into a rook ending: 49. Bxe5 fxe5"
    assert text(fen, wrong_exchange(checks, exchange)).startswith("allows an exchange into a rook ending")
    assert wrong_exchange(exchange, scored(fen, "Kb4 Kg6 Bxe5 fxe5 Rh8")) is None
