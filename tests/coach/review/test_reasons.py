"""The words for two given lines. Nothing is searched, so a change to the search cannot move them."""

from functools import partial

import chess
import pytest

from benchmarks.auditor import claims, sentences
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.concepts.valuing import find_concepts
from coach.review.judging.findings import Fault, Finding
from coach.review.judging.verdicts import Verdict
from coach.review.output.phrases import point_of, why
from coach.review.output.wording import lesson
from coach.review.reasons.claims import Kind, Pressure, Reason, Simplification, claim_as_json
from coach.review.reasons.concepts import concept_reason
from coach.review.reasons.concrete import Comparison
from coach.review.reasons.gains import gain_in
from coach.review.reasons.positional import positional_reason
from coach.review.reasons.tactics import tactic_of_move, telling_tactic


def scored(fen, sans, score):
    board = chess.Board(fen)
    return ScoredLine(PlayedLine(chess.Board(fen), [board.push_san(san) for san in sans.split()]), score)


def first_reason(fen, best, played):
    """Its words, once the auditor has passed them."""
    reasons = Comparison(scored(fen, *best), scored(fen, *played)).reasons()
    if not reasons:
        return None
    words, claim = why(chess.Board(fen), reasons[0]), claim_as_json(chess.Board(fen), reasons[0].claim)
    assert [*claims.contradictions(claim), *sentences.contradictions(words, claim)] == []
    return words


def test_a_defended_piece_does_not_hang_though_the_line_does_not_take_back():
    fen = "3r1rk1/p1q3p1/b3p2p/Pp2n3/2P1Pp2/1NQ2P1P/R3B1P1/3R1K2 w - - 2 29"
    best = "Nd4 Nxc4 Kg1 e5 Nf5 Qc5+ Kh2 Rxd1 Bxd1 Bc8 Bb3 Kh7", -142
    played = "c5 Rxd1+ Kf2 Rfd8 Rc2 Kh8 Ra2 Kg8 Rc2 Kh7", -833
    assert first_reason(fen, best, played) is None  # Nor is a whole rook lost, as 30. Bxd1 takes back.
    claim = {"type": "hung_piece", "fen": fen, "line": ["c4c5", "d8d1"]}
    assert list(sentences.contradictions("leaves the rook on d1 hanging: Rxd1+", claim))


def test_a_pawn_that_is_taken_elsewhere_is_no_price_for_a_hung_piece():
    fen = "rnbqk1nr/pppp1ppp/8/4p3/1b2P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
    best = "c3 Be7 Nxe5 Nf6 Bc4 O-O d3 d6 Nf3 Nc6", 103
    played = "Ba6 Nxa6 Nxe5 Nf6 Nf3 d6 c3 Bc5 d3 O-O O-O", -373
    assert first_reason(fen, best, played) == "hangs the bishop on a6: Nxa6"


def test_a_hung_queen_is_told_though_the_winner_gives_some_of_it_back():
    fen = "4r1k1/p4pp1/8/1B5p/8/N1P2KP1/PP3QP1/5q2 b - - 3 31"
    best = "Qd1+ Qe2 Qd5+ Kf2 Rxe2+ Bxe2 Qxa2 Nc4 Qa6 Ke1 Qe6 Nd2 g6 g4", 771
    played = "Qxb5 Nxb5 a5 Qe2 Rxe2 Kxe2 g5 Kd3 Kf8 Nd4 Ke7 Nf5+ Kd7 Kd4", -1092
    assert first_reason(fen, best, played) == "hangs the queen on b5: Nxb5"


@pytest.mark.parametrize("score", [-400, -523])
def test_a_piece_that_should_have_been_traded_hangs_though_the_winner_sacrifices_later(score):
    fen = "rn1qk3/pbp1p1b1/1p3nNr/8/4P3/5Q2/PPP2PP1/RN2KB1R w KQq - 0 12"
    best = "Rxh6 Bxh6 Qh3 Bg7 e5 Qd4 exf6 Qxf6", 0
    played = "Nc3 Rxh1 g4 Rxf1+ Kxf1 Qd7 g5 Qg4 Qxg4 Nxg4", score
    assert first_reason(fen, best, played) == "leaves the rook on h1 hanging: Rxh1"


def test_a_pawn_at_the_end_of_a_long_line_is_not_told():
    fen = "rn1qkbnr/pbpp2pp/1p2p3/5p2/2BPPQ2/8/PPP2PPP/RNB1K1NR b KQkq - 1 5"
    best = "Bxe4 Qg3 Bd6 Qxg7 Qf6 Qxf6 Nxf6 Ne2 Rg8 Bf4 Rxg2 Bg3 Nc6 c3 Ke7 Nd2 Bd5", 140
    played = "g6 Nc3 Nf6 f3 Nh5 Qe3 Nc6 Nge2 Na5 Bd3 Bg7 Bd2 O-O O-O", -4
    assert first_reason(fen, best, played) is None


def test_a_pin_does_not_win_a_pawn_that_has_no_move_anyway():
    fen = "r5k1/1pq3pp/p2p1r2/2pP1b2/2P5/6PP/PP1QRPB1/4R1K1 b - - 3 24"
    played = "Rf7 Re8+ Rxe8 Rxe8+ Rf8 Rxf8+ Kxf8 Qf4 Qf7 Qxd6+ Qe7 Qf4 Qf7 Bf1 h6 Qb8+ Qe8", -471
    gain = gain_in(scored(fen, *played).line, chess.WHITE)
    assert gain.taken[0].square == chess.D6 and gain.tactic is None


def test_a_line_does_not_stop_at_the_capture_of_another_piece_than_the_prize():
    fen = "6k1/p4ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b - - 0 1"
    best = "Be6 f3 h6 Be3 a6 Kf2 Kh7 Ke2 Kg6", -200
    played = "h6 Bxf6 gxf6 Rxd5 Kg7 f3 Kg6 Kf2 a6 Ke3", -700
    words = first_reason(fen, best, played)
    assert words.startswith("loses a bishop on balance: 2. Bxf6 gxf6 3. Rxd5, where 2. Bxf6 removes a defender")


def test_what_the_opponent_sacrifices_by_choice_is_not_won():
    fen = "rn1qkbnr/pb3ppp/1p2p3/2p5/2B2P2/2NP1N2/PPP3PP/R1BQ1RK1 b kq - 0 8"
    best = "Nh6 f5 Nxf5 Ng5 Qd4+ Kh1 Qf6 Nce4 Qg6 Nxf7 Kxf7 Rxf5+ Qxf5 Ng5+ Ke7 Qe2 Nc6 Be3 h6 Nf3"
    played = "Nf6 f5 Nc6 fxe6 fxe6 Bxe6 Be7 Bd2 Nd4 Nxd4 Qxd4+ Kh1 Qh4 Rf4 Qh6 Qe2"
    assert "misses" not in (first_reason(fen, (best, -50), (played, -257)) or "")


@pytest.mark.parametrize(
    ("fen", "best", "played", "idle"),
    [
        (
            "3r1rk1/pb4pp/1pq1p3/4np2/P1P1P3/4Q2P/R2NBPP1/5RK1 w - - 0 23",
            ("a5 fxe4 Rb1 Nd7 Nb3 Qc7 Nd4 Nc5 Nb5 Qb8 Nc3 Ba8", 30),
            ("f3 fxe4 fxe4 Rxf1+ Bxf1 a5 Rb2 Nd7 Nb3 Qxa4 Rd2 Qc6", -76),
            "a5 fxe4",
        ),
        (
            "r3kb1r/3bqp2/2p1pp2/1p5p/1p1P1B2/1Q1B1PP1/1PPK3P/4R1NR w q - 0 18",
            ("Nh3 c5 dxc5 Qxc5 Be3 Qd6 Ra1 Rd8 Kc1 Qe5 Re1 h4", 262),
            ("g4 e5 dxe5 Be6 exf6 Qxf6 Rxe6+ fxe6 Be3 hxg4 fxg4 Bh6 Be4", 132),
            "development",
        ),
    ],
)
def test_no_concept_passes_over_a_lost_pawn_or_finds_development_late(engine, fen, best, played, idle):
    reason = concept_reason(scored(fen, *best), scored(fen, *played), partial(find_concepts, engine.evaluator()))
    assert reason is None or idle not in why(chess.Board(fen), reason)


def test_a_drill_with_no_reason_gives_the_better_line():
    best, played = (scored(chess.STARTING_FEN, sans, 0).line.moves for sans in ("e4 e5", "g4"))
    fault = Fault(Verdict.MISTAKE, None, played)
    words = lesson(chess.Board(), Finding(-130, 0.13, best, 30, fault), fault)
    assert words == "Mistake. 1. e4 e5 was better (+0.30 for White)."


def test_an_offer_to_trade_is_no_fork():
    line = scored("r5k1/1pq2rpp/p2p4/2pP1b2/2P5/6PP/PP1QRPB1/4R1K1 w - - 4 25", "Re8+ Rxe8 Rxe8+", 0).line
    assert telling_tactic(line, 0) is None


def test_a_tactic_that_captures_says_so():
    line = scored("rn1qkbnr/pbpp2pp/1p2p3/5p2/2BPPQ2/8/PPP2PPP/RNB1K1NR b KQkq - 1 5", "Bxe4", 0).line
    claim = Pressure(line=line.moves, tactic=tactic_of_move(line, 0))
    assert point_of(line.boards[0], claim).startswith("takes the pawn on e4 and forks")


def test_a_pawn_that_takes_its_attacker_is_not_pinned():
    fen = "r3k2r/1pq2ppp/2n1pn2/pB1p1b2/QB1P4/P3PN1P/1P3PP1/R3K2R w KQkq - 0 14"
    best = "Rc1 Nd7 Bxc6 bxc6 Rxc6 Qb7 Bd6 Bd3 Rc7 Qb5 Qxb5 Bxb5 Kd2 f6", 257
    played = "Bxc6+ Qxc6 Qxc6+ bxc6 Bc5 Nd7 O-O f6 Rfc1 Kf7 Nd2 h5 f3 h4", 8
    words = first_reason(fen, best, played)
    assert words.startswith("misses a chance to win a pawn") and "pins the pawn" not in words


def test_nothing_is_said_of_a_line_that_is_not_printed():
    fen = "4kbnr/p1Qn1ppp/8/4p3/2p5/1P6/P1KP4/R1B2q2 b k - 0 33"
    best = "Qd3+ Kd1 Bd6 Qc8+ Ke7 Ke1 Ngf6 Qxh8 Qd4 Rb1 g6 Qc8 h5 Ke2 e4"
    played = "e4 Qc8+ Ke7 Ba3+ Ke6 Qc6+ Kf5 Rxf1+ Kg5 Qxd7 Bxa3 Kc3 Nf6 Qc7 h5 Kc2 Kh6 Kc3 Kh7", -1244
    assert "the best move" not in first_reason(fen, (best, 1107), played)
    assert "the best move" not in first_reason(fen, (best, -100), played)


def test_an_allowed_trade_starts_with_the_reply():
    line = scored("4k1nr/p4p1p/2p5/1qb1Pb2/5p2/1PQ5/PBP2PPP/2K4R w - - 0 20", "Rd1 Qb4 Qxb4 Bxb4", 0).line
    reason = Reason(Kind.EXCHANGE, Simplification(line=line.moves, ending=None, other=[]))
    assert why(line.boards[0], reason) == "allows a trade of queens: 20... Qb4 21. Qxb4 Bxb4"


def test_a_queen_that_can_be_won_is_told_though_the_move_trades_her():
    fen = "4kbnr/p1Qn1ppp/8/8/2p1p3/1P6/P1KP4/R1B2q2 w k - 0 34"
    best = scored(fen, "Qc8+ Ke7 Ba3+ Kf6 Rxf1+ Kg5 Qxd7 Nh6 Bxf8 Kh4 Rh1+ Kg5 Rg1+ Kh4", 1377)
    played = scored(fen, "Qxc4 Qxc4+ bxc4 h5 d4 exd3+ Kxd3 Ne7 Ke2 h4 Be3 Nc6", -1171)
    words = why(chess.Board(fen), positional_reason(best, played, lambda _board: []))
    assert words == "misses 34. Qc8+ Ke7 35. Ba3+, which uncovers an attack on the queen on f1"


def test_no_concept_is_blamed_for_a_move_that_drops_a_pawn_at_once(engine):
    fen = "rn2kbnr/p4ppp/8/1Ppqp3/3p4/8/PP1PPPPP/R1BQKB1R w KQkq - 0 12"
    best = scored(fen, "f3 e4 fxe4 Qxe4 d3 Qb7 e4 Nf6 Be2 Bd6 O-O O-O", -336)
    played = scored(fen, "e4 Qxe4+ Qe2 Qd5 f3 Nd7 d3 Qe6 g3 Rc8 b3 Ngf6", -476)
    assert concept_reason(best, played, partial(find_concepts, engine.evaluator())) is None


def test_a_move_does_not_trap_a_piece_that_was_trapped_before():
    fen = "r6r/4kp1p/2pp2p1/1p2p2n/p3P3/1B1P4/PPP2PPP/2R2RK1 w - - 0 19"
    best = "Bxf7 Kxf7 f4 exf4 c4 bxc4 Rxc4 Rhc8 g4 Nf6 Rxf4 Ke7 g5 Nd7 Rh4 Nf8", -490
    played = "g4 Nf4 Kh1 axb3 axb3 h5 g5 Nh3 b4 Nxg5 f4 Ne6 fxe5 dxe5 h4 Ra2", -647
    assert first_reason(fen, best, played) == "can lose a bishop for a pawn, as in 19... Nf4 20. Kh1 axb3 21. axb3"


def test_a_rook_is_won_whole_though_the_winner_later_lets_a_knight_go():
    fen = "8/5nk1/8/4R3/4P3/pP2K3/P1r5/8 w - - 1 39"
    taking = "Nxg5 Kf4 Rxa2 Kxg5 Rf2 Kh4 Kf7 Kg3 Rb2 Kf4 Ke6 Ke3 Ke5"
    best = "Ra5 Rxa2 Kd4 Ra1 b4 Nd6 e5 Nf5+ Kc3 Kf7 b5 Ke8", -53
    assert first_reason(fen, best, (f"Rg5+ {taking}", -1662)).startswith("hangs the rook on g5: Nxg5")
    fen = "8/5nk1/8/6R1/4P3/pP2K3/P1r5/8 b - - 2 39"
    played = "Kf6 Ra5 Rxa2 Kd4 Ra1 b4 Ng5 b5 Ke6 Kc4", 131
    assert first_reason(fen, (taking, 1636), played).startswith("misses winning a rook with 39... Nxg5")
    assert first_reason(fen, (taking, 400), played).startswith("misses winning the exchange")


def test_a_piece_that_is_offered_for_an_attack_is_not_lost():
    fen = "r3rnk1/2q2Npp/p1b1p3/P1pnN1b1/1p2B2P/5Q2/1PP2PP1/R3R1K1 w - - 0 23"
    best = "Nxg5 Bb7 Rad1 h6 Nh3 Rad8 Qg3 Kh8 b3 Kg8 Kh2 Kh8"
    played = "hxg5 Re7 Bxh7+ Nxh7 g6 Nhf6 Qh3 Be8 b3 Rb8 Rad1 Rb7"
    assert first_reason(fen, (best, 242), (played, 80)) is None
    assert first_reason(fen, (best, 242), (played, -200)) is None


def test_a_count_does_not_pass_over_a_recapture_that_the_line_declines():
    fen = "8/P6p/5p1k/1P5P/5r2/2KN4/5P2/7R b - - 0 47"
    best = "Ra4 b6 Ra3+ Kc4 Ra4+ Kb5 Ra3 Rd1 Kg5 Nc5 Kf5 h6 Kg6 Kc6", -1709
    played = "Kg5 Nxf4 Kh6 Rb1 Kg7 b6 f5 b7 Kf6 Nd3 Ke6 Kc4 Kd7 Kb5", -2702
    assert not scored(fen, *played).line.is_settled_at(2)  # Kxf4 fails only to a promotion.
    assert first_reason(fen, best, played) is None


def test_a_loss_that_the_loser_can_plainly_lessen_is_only_an_example():
    fen = "r4rk1/pp3ppp/1np5/2n1P3/5Pb1/P2BRNN1/1PP3PP/R2K4 w - - 1 15"
    best = "Re1 Rad8 Kc1 Nxd3+ cxd3 Be6 Kc2 h6 b3 a6", -30
    played = "Ke1 Nd5 Kf2 Nxe3 Kxe3 Be6 b3 Rad8 h3 h6 Rd1 a6", -230
    assert first_reason(fen, best, played).startswith("can lose the exchange, as in 15... Nd5 16. Kf2 Nxe3 17. Kxe3")


def test_a_move_does_not_miss_the_man_that_it_takes():
    fen = "4r2k/6qp/pp6/2P1b3/4Pp2/P4P1P/2QR2P1/6K1 b - - 0 30"
    best = "Bd4+ Kh1 bxc5 Qc4 Rb8 Rd1 a5 a4 h6 Qd3 Kh7", 435
    played = "bxc5 Qxc5 Bc3 Rd1 a5 Kh1 h6 Qc4 Kh7 a4 Rb8", 200
    assert first_reason(fen, best, played) is None


def test_castling_is_not_lost_to_a_check_that_another_man_can_answer():
    fen = "r2qk2r/pppb1ppp/n2b1n2/1B1Pp1B1/4P3/P1N2N2/1PP3PP/R2QK2R b KQkq - 8 10"
    best, played = scored(fen, "Bxb5 Nxb5 O-O Qe2", -27), scored(fen, "h6 Bxd7+ Kxd7 Be3 Re8", -130)
    reason = positional_reason(best, played, lambda _board: [])
    assert reason is None or "castle" not in why(chess.Board(fen), reason)


def test_a_capture_that_no_count_bears_out_is_told_as_a_capture():
    fen = "r1bqkb1r/pppp1ppp/2n2n2/8/2BpP3/2P5/PP3PPP/RNBQK1NR w KQkq - 0 5"
    reason = positional_reason(scored(fen, "Nf3 Bc5", 0), scored(fen, "e5 Nxe5", -150), lambda _board: [])
    assert why(chess.Board(fen), reason) == "allows 5... Nxe5, which takes the pawn on e5"
    assert claims.contradictions(claim_as_json(chess.Board(fen), reason.claim)) == []


def test_a_pawn_break_is_a_reason():
    fen = "r3k2r/ppq5/2nbpp1p/3p4/3Pp3/1BP3P1/PP3P1P/RN1Q1RK1 w kq - 0 14"
    reason = positional_reason(scored(fen, "c4 dxc4 Bxc4", 48), scored(fen, "Qg4 Kf7", -160), lambda _board: [])
    assert why(chess.Board(fen), reason) == "misses 14. c4, which challenges the pawn on d5"
    assert claims.contradictions(claim_as_json(chess.Board(fen), reason.claim)) == []


def test_the_auditor_counts_the_moves_that_are_printed():
    fen = "6k1/p4ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b - - 0 1"
    best = scored(fen, "Be6 f3 h6 Be3 a6 Kf2 Kh7 Ke2 Kg6", -200)
    played = scored(fen, "h6 Bxf6 gxf6 Rxd5 Kg7 f3 Kg6 Kf2 a6 Ke3", -700)
    claim = claim_as_json(chess.Board(fen), Comparison(best, played).reasons()[0].claim)
    assert list(sentences.contradictions("loses a bishop to 2. Bxf6", claim))


@pytest.mark.parametrize(
    "rest", ["c5 Nb4 d6 Nc6 a3 Rg8 a4 a5", "Kxg4 Rxh2 Kg3 Rdh8 c5 Nb4 d6 Nc6 a3 Kd7"], ids=["short", "long"]
)
def test_no_count_is_told_where_the_printed_moves_leave_the_winners_rook_to_be_taken(rest):
    fen = "2kr4/pp5r/5p2/2NPnP2/2P3p1/8/P1Q2PpP/4R1K1 w - - 1 27"
    best = "Rxe5 Kb8 Re1 b6 Ne6 Rdh8 Qe4 a5 Qf4+ Ka7 Kxg2", 917
    played = f"Ne6 Nf3+ Kxg2 Nxe1+ Kg3 Nxc2 {rest}", -914
    assert first_reason(fen, best, played) is None  # Nxd8 would win the exchange back.


def test_a_count_is_told_where_the_line_makes_the_losers_capture():
    fen = "2kr4/pp5r/5p2/2NPnP2/2P3p1/8/P1Q2PpP/4R1K1 w - - 1 27"
    best = "Rxe5 Kb8 Re1 b6 Ne6 Rdh8 Qe4 a5 Qf4+ Ka7 Kxg2", 917
    played = "Ne6 Nf3+ Kxg2 Nxe1+ Kg3 Nxc2 Nxd8 Kxd8 Kf4 Nb4 a3 Nd3+ Ke3 Ne5", -914
    assert "the queen and a knight for a pawn" in first_reason(fen, best, played)


@pytest.mark.parametrize(
    ("fen", "best", "played", "words"),
    [
        (
            "k5r1/p1q5/2pb1prp/8/3PP3/1QP3P1/PP5P/RN3R1K w - - 1 22",
            ("e5 fxe5 Nd2 exd4", 123),
            ("Rf3 Bxg3 Qd1 Bxh2 Nd2", -235),
            "allows 22... Bxg3, which takes the pawn on g3 although it is defended",
        ),
        (
            "r2n3R/pb1kbQP1/3q1p2/1p2pP2/4P3/2Pp1N2/P7/RN1K1B2 w - - 2 24",
            ("Qh5 Qa6 Bxd3", 872),
            ("g8=Q Nxf7 Qxa8 Bxa8 Rxa8 Qc5", 189),
            "allows 24... Nxf7, which takes the queen on f7",
        ),
        (
            "3q2nr/r3k1bp/4ppp1/pBn5/P3b3/5N1P/1PP2PP1/1R1QR1K1 w - - 0 21",
            ("Nd2 Bd5 b4 axb4 Rxb4 f5", -356),
            ("Rxe4 Qxd1+ Rxd1 Nxe4 Nd4 Rc7", -670),
            "allows play such as 21... Qxd1+ 22. Rxd1 Nxe4, which takes the rook on e4",
        ),
        (
            "4r3/6p1/3P1k1p/1PK5/4p3/8/P3B1PP/8 w - - 0 42",
            ("d7 Rf8 Kd6", 943),
            ("Kc6 Rc8+ Kd5 Rc2", 179),
            "misses 42. d7, which threatens dxe8=Q",
        ),
        (  # The bishop could flee, so its capture is no reason.
            "r2qk2r/pp3pnp/5b1B/2p1p1p1/3n2Q1/2NP2PP/PPP2PB1/1K1R3R w kq - 0 17",
            ("h4 Nge6 Ne4 Rg8", 432),
            ("Bxb7 Rb8 h4 Rxb7 hxg5 Ngf5 gxf6 Qa5", 253),
            "allows 17... Rb8, which attacks the bishop on b7",
        ),
    ],
)
def test_without_a_count_the_reason_says_what_the_moves_take_or_threaten(fen, best, played, words):
    reason = positional_reason(scored(fen, *best), scored(fen, *played), lambda _board: [])
    assert why(chess.Board(fen), reason) == words
    claim = claim_as_json(chess.Board(fen), reason.claim)
    assert [*claims.contradictions(claim), *sentences.contradictions(words, claim)] == []


@pytest.mark.parametrize(
    ("move", "pattern", "target"), [("a1a5", "defended_capture", "a5"), ("d6d7", "promotion_threat", "d8")]
)
def test_the_auditor_refuses_a_defender_or_a_threat_to_queen_that_is_not_there(move, pattern, target):
    tactic = {"pattern": pattern, "ply": 0, "attacker": move[2:], "targets": [target]}
    claim = {"type": "pressure", "fen": "5rk1/8/3P4/p7/8/8/8/R6K w - - 0 1", "line": [move], "tactic": tactic}
    assert list(claims.contradictions(claim)) == [f"there is no such {pattern}"]


@pytest.mark.parametrize(
    ("captured", "missed", "point"),
    [
        ("b", "fails to take back and get", "takes back and gets"),
        ("p", "misses winning", "wins"),  # The knight took only a pawn, so it is won.
    ],
)
def test_a_recapture_is_no_win_though_a_pawn_falls_after_it(captured, missed, point):
    board = chess.Board(f"1r3rk1/1ppqbp2/p6p/3n1{captured}2/3P2p1/1P3BN1/P1P2PPP/R1BQ1RK1 w - - 2 19")
    board.push_san("Nxf5")
    moves = scored(board.fen(), "Qxf5 Bxg4 Qg6 Bf3 c6 c4 Nf6", 0).line.moves
    gain = gain_in(PlayedLine(board, moves), chess.BLACK)
    words = why(board, Reason(kind=Kind.MISSED_GAIN, claim=gain, missed=True))
    assert words == f"{missed} a knight for a pawn with 19... Qxf5 20. Bxg4"
    assert point_of(board, gain) == f"{point} a knight for a pawn: 19... Qxf5 20. Bxg4"
    assert list(sentences.contradictions(words, claim_as_json(board, gain))) == []
