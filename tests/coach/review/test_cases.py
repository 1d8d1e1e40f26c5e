"""Moves for which release 4 gave a false reason or a wrong verdict. Each stands for a kind of fault."""

import io
import json
import re

import chess
import chess.pgn
import pytest

from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.review.judging.judge import Judge
from coach.review.judging.practice import good_moves, refutations
from coach.review.output.phrases import why
from coach.review.output.wording import refusal, refute
from coach.review.reasons.concrete import Comparison
from coach.review.reasons.positional import positional_reason
from uci_engine import Limit

from helpers import PLYWOOD, run, write

FORKED = (
    "1. d4 e5 2. dxe5 Nc6 3. Nf3 f6 4. exf6 Nxf6 5. e3 d5 6. Nd4 Bd7 7. Be2 Bd6 8. O-O Qe7 9. Re1 O-O-O 10. c3 Rdf8 "
    "11. Na3 Ne4 12. f3 Qe5 13. f4 Qf6 14. Qa4 Kb8 15. Qb3 g5"
)
SKEWER = "8/5k2/4R3/4Kp2/1P3Ppp/P7/7r/8 b"
ROOK_ENDING = "8/8/4k3/1R3p2/2K2Ppp/P7/1P1r2PP/8 w"


def board_of(position):
    is_game = position.startswith("1. ")
    return chess.pgn.read_game(io.StringIO(position)).end().board() if is_game else chess.Board(position)


def judged(engine, position, san, nodes=30_000):
    board = board_of(position)
    return Judge(engine, Limit(nodes=nodes)).judge(board, board.parse_san(san))


def reasons_of(judgement):
    return [why(judgement.board, reason) for reason in judgement.reasons]


def scored(board, sans, score):
    played = board.copy()
    return ScoredLine(PlayedLine(board, [played.push_san(san) for san in sans.split()]), score)


@pytest.mark.parametrize(
    ("position", "san", "words"),
    [
        (FORKED, "Ba6", ["loses a bishop", "16... Nc5", "forks the queen on b3 and the bishop on a6"]),
        ("4r1k1/2p2pp1/2q2b1p/p2p4/P7/1NP5/1PQ2PPP/1R4K1 b", "Qb6", ["misses", "Qxa4"]),
        ("rnbq1rk1/pp3ppp/2pp1n2/8/1b1NP3/2N2Q2/PPPB1PPP/R3KB1R w KQ", "O-O-O", ["loses the exchange to"]),
        (SKEWER, "g3", ["misses winning a rook", "Re2+", "skewers the king and the rook on e6"]),
        ("r3kb1Q/pp1b1p1p/4p1p1/3p4/3P4/P1N5/1q2BPPP/R4RK1 w q", "Rac1", ["loses a knight", "pins the knight on c3"]),
        ("1rb1k3/8/7Q/1p1pn3/2p3P1/2q4P/4R3/2B3K1 w", "Qh5+", ["misses", "Bf4", "knight on e5 while it is pinned"]),
        ("r1bqk2r/ppp2ppp/2n1p3/3p4/2PPN3/4PN2/PP1b1PPP/R2QKB1R w KQkq", "Nfxd2", ["leaves the knight on e4 hanging"]),
        ("r2qkbnr/p1p1pppp/2n5/1p1pPb2/3P2P1/2P5/PP3P1P/RNBQKBNR b KQkq", "Be4", ["pins the knight on c6"]),
    ],
)
def test_the_reason_is_the_cause(engine, position, san, words):
    judgement = judged(engine, position, san, nodes=60_000)
    reason = reasons_of(judgement)[0]
    assert judgement.verdict and [part for part in words if part not in reason] == [], reason


@pytest.mark.parametrize(
    ("position", "san", "untrue"),
    [
        (SKEWER, "g3", "f5 pawn"),
        ("r1bqr1k1/1p4pp/1Qpb1n2/p3pp2/P1pP4/2P1PPP1/1R5P/1NB1K1NR b K", "exd4", "of queens"),
        ("R7/P5p1/8/5pk1/r7/3K4/8/8 b", "g6", "queen"),
        ("3r2k1/ppp1R1p1/1b1r3p/8/1PP5/5NP1/P4PP1/4R1K1 b", "Rd2", "hangs the rook"),  # It goes for a knight.
        ("r3k2r/1pp2ppp/p3qn2/1b2b3/3NP3/P1QP4/1P3PPP/R1B1R1K1 w kq", "Qb4", "castle"),  # In mid-exchange.
    ],
)
def test_what_both_lines_share_or_neither_shows_is_no_reason(engine, position, san, untrue):
    judgement = judged(engine, position, san)
    assert judgement.verdict and untrue not in " ".join(reasons_of(judgement))


def test_a_rook_that_takes_a_new_queen_is_given_for_the_pawn():
    board = chess.Board("R7/P5p1/8/5pk1/r7/3K4/8/8 b")
    best = scored(board, "Kg4 Kc3 f4 Kb3 Ra1 Kb4 f3 Kb5 Kg3 Kb6 f2 Kb7", 400)
    played = scored(board, "g6 Ke2 Kh5 Rh8+ Kg4 a8=Q Rxa8 Rxa8 f4 Kf2 g5 Kg2 Kf5 Kf3", -500)
    reason = Comparison(best, played).reasons()[0]
    assert why(board, reason).startswith("can cost a rook for the a-pawn")


def test_a_reason_says_whose_king_it_means():
    board = chess.Board("r2qk2r/ppp5/2n1p3/4P2p/Q1p5/2P3P1/PB5P/R3R1K1 b kq")
    best = scored(board, "Qd2 Qxc4 O-O-O Re2 Qd7 Rae1 h4 g4 h3 Bc1 Qe7", 130)
    played = scored(board, "Kf8 Ba3+ Kg7 Qxc4 Qe8 Rf1 Rg8 Rab1 b6 Rbd1 Kh8", -200)
    assert Comparison(best, played).reasons() == []  # The c4 pawn falls in both lines.
    reason = positional_reason(best, played, lambda _: [])
    assert why(board, reason) == "gives up the right to castle, and exposes Black's king to Ba3+"


def test_a_knight_cannot_mate(engine):
    judgement = judged(engine, "8/4P3/8/8/8/k7/8/7K w", "e8=N")
    assert not judgement.is_accepted and refusal(judgement) == "makes it a draw, with too little material left to mate"


@pytest.mark.parametrize("nodes", [30_000, 60_000])
def test_a_move_as_good_as_the_answer_is_accepted(engine, nodes):
    assert judged(engine, ROOK_ENDING, "g3", nodes).is_accepted


def test_every_refusal_says_why_with_the_largest_loss_first(engine):
    board = board_of("1. e4 e5 2. Qh5 Nf6 3. Bc4 Nc6")  # White's queen hangs, but mates at once.
    assert refusal(judged(engine, board.fen(), "a3")) == "misses mate in one, and leaves the queen on h5 hanging: Nxh5"

    board, judge = board_of("1. e4 e5 2. Qh5 Nf6"), Judge(engine, Limit(nodes=5000))
    judgement = judge.judge(board, board.parse_san("a3"))
    good = good_moves(judge, judgement.best, judgement.played)
    refused = {board.san(one.line[0]): refute(board, one) for one in refutations(judge, judgement.best, good)}
    assert board.parse_san("Qxe5+") in good and len(good) + len(refused) == board.legal_moves.count()
    queen_stays = [board.san(move) for move in board.legal_moves if move.from_square != chess.H5]
    assert {san: refused[san] for san in queen_stays if not re.match("(leaves|loses) the queen", refused[san])} == {}
    assert refused["g4"].startswith(("loses the queen for a knight", "leaves the queen on h5 to be taken by a cheaper"))
    assert all(words.startswith(("leaves", "hangs", "loses", "misses")) for words in refused.values()), refused


@pytest.mark.parametrize(
    ("position", "san", "words"),
    [
        ("1. e4 e5 2. Ba6 bxa6 3. Qh5 Qf6", "Qxh7", "hangs the queen on h7, and gets only a pawn for it: Rxh7"),
        ("r1b1k1nr/pppp1ppp/2n5/2b1p3/2B1P2q/8/PPPP1PPP/R1BQK1NR w KQkq", "a3", "allows mate in one: Qxf2#"),
        ("1nb1kbn1/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQ", "Ba6", "hangs the bishop on a6"),  # Far ahead.
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/1N2KBN1 w kq", "Ba6", "hangs the bishop on a6"),  # Far behind.
        ("1k1r3r/p4R2/2p2p1p/3p1n1Q/8/2PP2Pb/PP3P1P/R5K1 b", "Rh7", "hangs the rook on h7"),  # Amid other captures.
        ("1k1r3r/p4R2/2pp1p1p/5n2/8/2PP2Pb/PP3P1P/R2Q2K1 b", "d5", "allows mate in two"),
    ],
)
def test_the_coach_speaks_up_whatever_the_score(engine, position, san, words):
    judgement = judged(engine, position, san)
    assert judgement.needs_warning and not judgement.is_accepted and reasons_of(judgement)[0].startswith(words)


def test_the_coach_lets_a_sound_sacrifice_pass(engine):
    assert not judged(engine, "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ", "Qxh7+").needs_warning


def test_json_gives_each_game_its_number_and_an_unreadable_one_its_fault(tmp_path):
    games = ['[White "A"] 1. e4 *', "", '[White "B"] 1. e4 e5 2. Ke4 *', "", '[White "C"] 1. d4 *']
    done = run(PLYWOOD, "analyse", write(tmp_path / "in.pgn", games), "--nodes", 1000, "--json")
    first, bad, last = json.loads(done.stdout)["games"]
    assert [(game["number"], game["tags"]["White"]) for game in (first, bad, last)] == [(1, "A"), (2, "B"), (3, "C")]
    assert first["error"] is None and "Ke4" in bad["error"] and bad["moves"] == [] and bad.keys() == first.keys()
