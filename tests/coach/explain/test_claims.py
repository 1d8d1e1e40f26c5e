"""What `explain` claims. The cases are plain enough that any sound search gives the same answer."""

import chess
import pytest

from benchmarks.auditor.positions import contradictions, verdict_fault
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.explain.causes import causes_of
from coach.explain.claims import BestMove, JudgedMove, MaterialBalance
from coach.explain.data import claims_as_json
from coach.explain.move import explain_move
from coach.explain.position import NODES, explain_position
from coach.explain.standing import is_about_as_good, standing_of
from coach.explain.tactics import is_sure_win, with_shown_causes
from coach.explain.wording import sentence_of
from coach.review.judging.judgement import Judgement
from coach.review.lines.scores import MATE
from coach.review.reasons.claims import ConceptClaim, Kind, Reason
from coach.review.reasons.gains import gain_in
from uci_engine import Engine

QUICK = 40_000
OPEN_GAME = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq"
SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq"
HANGING_ROOK = "r3kb1r/pp1b1p1p/1q2p1p1/3pQ3/3P4/P1N5/1P2BPPP/R4RK1 w kq"


@pytest.fixture(scope="module")
def explained():
    with Engine() as engine:

        def explained(fen, move=None, nodes=QUICK):
            board = chess.Board(fen)
            if move:
                claims = claims_as_json(explain_move(engine, board, board.parse_san(move), nodes))
            else:
                claims = claims_as_json(explain_position(engine, board, nodes))
            assert not [fault for claim in claims for fault in contradictions(claim)]
            return claims

        yield explained


def text_of(claims):
    return " ".join(claim["text"] for claim in claims)


def first(claims, kind):
    return next(claim for claim in claims if claim["type"] == kind)


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, OPEN_GAME])
def test_an_opening_is_no_ending(explained, fen):
    standing = explained(fen)[0]
    assert "opening" in standing["text"] and standing["advantage"] in ("level", "slightly_better")


@pytest.mark.parametrize(
    ("fen", "leader", "words"),
    [
        (HANGING_ROOK, "white", "rook on h8"),
        ("r1b1k3/p2p1prp/2p1p3/8/6Q1/2P2NP1/PP3P2/R3K2R b KQq", None, "Rxg4, which takes the queen on g4"),
        ("r1b1k2r/ppp2ppp/4p3/2bpPN2/8/2N5/PPP1BPPP/R1BQ1RK1 b kq", "white", "White is winning"),
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w", "white", "forks the king and the rook on a8"),
        ("rn2kbnr/pp2qp1p/2p3p1/3p1b2/8/3B1N2/PPPPQPPP/RNB1K2R w KQkq", None, "is Bxf5"),
    ],
)
def test_the_verdict_follows_the_search_and_not_the_static_score(explained, fen, leader, words):
    claims = explained(fen)
    assert words in text_of(claims) and "ending that" not in text_of(claims)
    assert leader is None or claims[0]["leader"] == leader


def test_a_side_that_loses_its_queen_is_not_winning_by_a_queen(explained):
    claims = explained("r1b1k3/p2p1prp/2p1p3/8/6Q1/2P2NP1/PP3P2/R3K2R b KQq")
    assert claims[0]["score"]["cp"] < 150 and "queen" not in first(claims, "balance")["white"]


def test_where_material_decides_no_concept_is_given(explained):
    kinds = [claim["type"] for claim in explained(HANGING_ROOK)]
    assert "balance" in kinds and "assets" not in kinds


def test_a_threat_of_mate_is_named_and_so_is_a_move_that_allows_it(explained):
    assert first(explained(SCHOLAR), "threat")["text"] == "White threatens mate in one: Qxf7#."
    assert explained(SCHOLAR, "Nf6")[0]["text"] == "Nf6 is a blunder: it allows mate in one: Qxf7#."


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        (OPEN_GAME, "Nf3", "it attacks the pawn on e5"),
        ("r1b1k2r/pp3ppp/2qbp3/2p5/2Q5/1BP5/P1PBNPPP/R3K2R b KQkq", "Qxg2", "the pawn on g2"),
        ("8/8/4k3/8/8/4K3/4P3/8 w", "Kd3", "Kd3 is a blunder: it turns a win into a draw"),
        ("7k/8/5K2/8/8/8/8/6Q1 w", "Qg6", "Black is stalemated"),
        ("7k/8/5K2/8/8/8/8/6Q1 w", "Qg7#", "Qg7# is the best move: it is checkmate."),
    ],
)
def test_a_move_is_told_by_what_it_does(explained, fen, move, words):
    assert words in text_of(explained(fen, move))


def test_a_move_that_the_static_score_likes_is_still_judged_by_the_search(explained):
    claims = explained("r1q1kb1r/p1ppp2p/1p3p1n/6p1/1n1PP3/2N1BN1P/PPP1QPP1/R3K2R w KQkq", "O-O-O", NODES)
    assert claims[0]["verdict"] and "Qa6" in claims[0]["text"] and claims[0]["best"] != claims[0]["move"]
    assert claims[0]["best_score"]["cp"] - claims[0]["score"]["cp"] > 100


def test_a_piece_that_hangs_is_named_whichever_move_is_best(explained):
    said = text_of(explained(HANGING_ROOK, nodes=NODES))
    assert said.startswith("White is winning") and "rook on h8" in said and "Qxh8" in said


def test_a_pinned_piece_threatens_nothing(explained):
    said = text_of(explained("r6k/1pp3pp/1p1p1n2/4r3/1P6/P1P2q2/R3B2P/3QK3 b"))
    assert "White's bishop on e2 is pinned to its king, so it cannot take Black's queen on f3." in said
    assert "threatens" not in said and "under attack" not in said


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        (
            "r1b1k2r/ppppbppp/8/1R2q3/2P1n3/4P3/P1PN1PPP/3Q1RK1 b kq",
            "White threatens to take Black's queen on e5",
        ),
        ("r1bqkb1r/pppp1ppp/2n2n2/4p1N1/2B1P3/8/PPPP1PPP/RNBQK2R b KQkq", "Nxf7, which takes the pawn on f7 and forks"),
        (
            "rn1qkb1r/ppp2ppp/5n2/3pp3/8/2P3Pb/PP1PPPBP/RNBQK2R w KQkq",
            "takes the bishop on h3. After Bxh3, material is level",
        ),
    ],
)
def test_a_threat_or_a_capture_is_told_as_shortly_as_it_can_be(explained, fen, words):
    assert words in text_of(explained(fen, nodes=NODES))


@pytest.mark.parametrize(
    ("fen", "idea", "verdict"),
    [
        ("8/8/4k3/8/4K3/4P3/8/8 w", "drawing_opposition", "The ending is a draw."),
        ("8/8/4k3/8/4K3/4P3/8/8 b", "winning_opposition", "White is winning"),
        ("8/8/4k3/8/8/4K3/4P3/8 w", "key_squares", "White is winning"),
        ("8/8/4k3/8/8/8/4P3/K7 w", "key_squares_held", "The ending is a draw."),
        ("8/8/8/7k/p7/8/8/6K1 b", "rule_of_the_square", "Black"),
        ("k7/8/8/PK6/8/8/8/8 w", "rook_pawn", "The ending is a draw."),
        ("7k/8/8/6KP/8/8/8/5B2 w", "wrong_bishop", "The ending is a draw."),
        ("8/8/4k3/8/8/8/8/R3K3 w", "rook_mate", "White"),
        ("1K6/1P1k4/8/8/8/8/r7/2R5 w", "lucena", "White is winning"),
        ("4k3/R7/1r6/3KP3/8/8/8/8 b", "philidor", "The ending is a draw."),
    ],
)
def test_a_book_ending_is_named_with_its_idea(explained, fen, idea, verdict):
    claims = explained(fen)
    assert first(claims, "theory")["idea"] == idea and claims[0]["text"].startswith(verdict)


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/8/8/3k4/3R4/7K b",  # The rook falls.
        "8/8/4k3/8/8/8/8/R3K3 w - - 98 90",  # The fifty moves run out.
        "8/8/8/8/8/3k4/3P4/7K b",  # So does the pawn.
    ],
)
def test_no_book_is_quoted_where_the_board_refutes_it(explained, fen):
    claims = explained(fen)
    assert "theory" not in [claim["type"] for claim in claims] and claims[0]["leader"] is None


@pytest.mark.parametrize(
    ("fen", "termination"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b", "stalemate"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b", "checkmate"),
        ("8/8/4k3/8/8/8/8/R3K3 w - - 100 90", "fifty_moves"),
        ("8/8/4k3/8/8/8/8/N3K3 w", "insufficient_material"),
    ],
)
def test_a_game_that_is_over_gets_one_sentence(explained, fen, termination):
    (claim,) = explained(fen)
    assert claim["termination"] == termination


@pytest.mark.parametrize("nodes", [QUICK, NODES])
def test_material_is_not_called_level_in_a_line_that_gives_up_both_rooks(explained, nodes):
    claims = explained("r6r/4pk1p/pqnp4/5N2/6n1/P1QP1N2/1P3PPP/R3K2R b KQ - 0 20", nodes=nodes)
    assert "material is level" not in text_of(claims)
    is_behind = any(claim["type"] == "balance" and "rook" in claim["white"] for claim in claims)
    assert claims[0]["score"]["cp"] != 0 or not is_behind or "Black holds even so" in text_of(claims)


def test_a_move_in_a_bad_position_is_no_blunder_without_a_cause(explained):
    said = explained("7R/8/6p1/6k1/4K3/5P2/6rp/8 w - - 2 49", "f4+", NODES)[0]["text"]
    assert said.startswith("f4+ makes a bad position worse.") and "pawns worse" not in said


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        ("3r3k/pp4bp/2b3p1/7r/2Q5/2N3P1/PPP2PP1/R4RK1 w", "Rad1", "offers a trade of rooks"),
        ("5rk1/1b3ppp/8/8/7n/7P/PP2B2P/1NKR4 b", "Bf3", "offers a trade of bishops"),
        ("6k1/5pp1/7p/3q4/8/7P/4QPP1/5RK1 w", "Qd1", "offers a trade of queens"),
        ("4k3/pp3ppp/4r3/8/8/8/PP1R1PPP/4K3 w", "Re2", "blocks the check and "),
        ("3r2k1/3p2p1/2r1p2p/p2nPp2/3R1P1P/PP4P1/1B6/1KR5 b", "Rxc1+", "trades rooks on c1"),
    ],
)
def test_a_block_and_a_trade_are_called_by_their_names(explained, fen, move, words):
    assert words in explained(fen, move)[0]["text"]


def test_two_moves_that_are_as_good_share_one_verdict(explained):
    claims = explained("r1bq1rk1/ppp2pbp/2np1np1/3Pp3/2P5/2N2NP1/PP2PPBP/R1BQ1RK1 b - - 0 8", "Nb8", NODES)
    (verdict,) = [claim["text"] for claim in claims if claim["type"] == "standing"]
    assert "about as good" in claims[0]["text"] and "opening" not in verdict


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        ("8/8/5p2/8/6k1/7p/7K/8 b", None, "mate"),
        ("r5k1/pp3pbp/2n3p1/3p4/3Pr3/2P1Bq2/PP1Q1P2/R2R2K1 b", "Qh3", "mate in two"),
    ],
)
def test_a_mate_is_told_once(explained, fen, move, words):
    assert text_of(explained(fen, move, NODES)).count(words) == 1


@pytest.mark.parametrize(
    ("fen", "best", "idle"),
    [
        ("r2qk2r/1ppnbppp/2bp4/4p1P1/p3P2P/1P1P4/PBPNQP2/2KR2NR b kq", "O-O", "yet to castle"),
        ("r1b5/8/1p1pk1nB/p1p1n3/P3P3/1NPP3P/2P2rP1/R5K1 w", "Kxf2", "pawn cover"),
    ],
)
def test_a_king_that_castles_next_or_faces_no_queen_is_not_called_unsafe(explained, fen, best, idle):
    said = text_of(explained(fen, nodes=NODES))
    assert f"is {best}" in said and idle not in said


def test_it_says_so_where_its_reasons_fall_short(explained):
    claims = explained("r1b2rk1/pp1q1pp1/n1pbp2p/3p4/3P1nPB/P1N2P2/1PPQP2P/R3KBNR w KQ", nodes=NODES)
    assert claims[0]["leader"] == "white" and "cannot name the main cause of White's advantage" in claims[-1]["text"]


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("standing", {"leader": "black"}),
        ("best_move", {"line": ["e5h7"]}),
        ("balance", {"text": "White is then a queen up."}),
        ("balance", {"line": ["e5e6"]}),
    ],
)
def test_the_auditor_catches_a_false_claim(explained, kind, change):
    assert contradictions(first(explained(HANGING_ROOK), kind) | change)


@pytest.mark.parametrize(
    ("fen", "kind", "true", "false"),
    [
        (SCHOLAR, "threat", "White threatens", "Black threatens"),
        (SCHOLAR, "threat", "mate in one", "mate in two"),
        (OPEN_GAME, "best_move", "pawn on e5", "knight on e5"),
        ("6k1/5ppp/8/3n4/8/5B2/5PPP/6K1 w", "best_move", "wins", "wins a pawn and"),
        ("r6k/1pp3pp/1p1p1n2/4r3/1P6/P1P2q2/R3B2P/3QK3 b", "pinned_attacker", "White's bishop", "Black's bishop"),
    ],
)
def test_the_auditor_catches_a_sentence_that_strays_from_its_claim(explained, fen, kind, true, false):
    claim = first(explained(fen), kind)
    assert true in claim["text"] and contradictions(claim | {"text": claim["text"].replace(true, false)})


def test_the_auditor_catches_a_false_concept_and_a_false_verdict():
    outpost = {"key": "outpost", "side": "white", "squares": ["d5"], "name": "an outpost on d5", "value": 30}
    claim = {"type": "assets", "side": "white", "concepts": [outpost], "text": outpost["name"]}
    assert not contradictions(claim | {"fen": "6k1/pp6/8/3N4/8/8/8/6K1 w"})
    assert contradictions(claim | {"fen": "6k1/ppp5/8/3N4/8/8/8/6K1 w"})
    winning = {"leader": "white", "advantage": "winning"}
    faults = [verdict_fault(winning, judged) for judged in (400, 20, -80)]
    assert faults == [None, "calls a level game won", "names the wrong side"]


@pytest.mark.parametrize(
    ("best", "played", "is_as_good"),
    [(-1640, -1762, True), (1762, 1640, True), (-600, -720, False), (20, -30, False), (MATE - 9, MATE - 50, False)],
)
def test_a_small_gap_between_large_scores_does_not_rank_two_moves(best, played, is_as_good):
    board = chess.Board()
    first, second = (PlayedLine(board, [board.parse_san(move)]) for move in ("e4", "d4"))
    assert is_about_as_good(Judgement(ScoredLine(first, best), ScoredLine(second, played))) == is_as_good


@pytest.mark.parametrize(
    ("fen", "move", "is_threatened"),
    [
        ("rn1k2r1/4qbpp/2pb1n2/P2p1p1P/1N1PpN2/P1B1P1P1/3QBPK1/R6R w", "Nc2", False),  # Rxa5 loses to Nxc6+.
        ("r1bqkbnr/pppp1ppp/2n5/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq", "d6", True),
        ("r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R w KQkq", "Ba4", True),
    ],
)
def test_a_man_is_saved_only_if_taking_it_would_pay(explained, fen, move, is_threatened):
    said = explained(fen, move, NODES)[0]["text"]
    assert ("meets the threat" in said or "saves the" in said) == is_threatened


@pytest.mark.parametrize(
    ("fen", "moves", "score", "counts"),
    [
        (
            "2bB4/8/5pk1/2K3p1/P7/1NP3P1/5P2/8 b",
            "Ba6 Bxf6 Kxf6 Kd6 Bf1 a5 Kf5 Nc5 Kg4",
            -1059,
            ["For now, White is a knight and two pawns up."],
        ),
        (
            "4r1k1/2q5/2pb1R1p/pp1p2p1/3p2P1/2P1P3/PP5P/2RQ2K1 w",
            "Qf3 Bxh2+ Kg2 Rxe3 Rf8+ Kh7 Qf5+ Kg7 Qf6+ Kh7",
            242,
            ["For now, White is the exchange up for a pawn."],
        ),
        (
            "r3k3/pp5p/8/8/8/2N5/PP5P/4K3 w",
            "Nd5 h6 Nc7+ Kd7 Nxa8 Kd6 Kd2 Ke5 Nc7 Kd6 Nb5+ Kc5",
            400,
            [
                "For now, Black is the exchange up.",
                "After 1. Nd5 h6 2. Nc7+ Kd7 3. Nxa8, White is a knight up.",
            ],
        ),
    ],
)
def test_a_later_count_of_material_does_not_hide_the_present_one(fen, moves, score, counts):
    board = chess.Board(fen)
    line = PlayedLine(chess.Board(fen), [board.push_san(move) for move in moves.split()])
    standing = standing_of(ScoredLine(line, score), None)
    with Engine() as engine:
        causes, _ = causes_of(standing, line, BestMove(line.boards[0], line.moves), engine.evaluator())
    assert [sentence_of(cause) for cause in causes if isinstance(cause, MaterialBalance)] == counts


def scored(fen, moves, score):
    board = chess.Board(fen)
    return ScoredLine(PlayedLine(chess.Board(fen), [board.push_san(move) for move in moves.split()]), score)


@pytest.mark.parametrize(
    ("fen", "moves", "score", "is_sure"),
    [
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w", "Nc7+ Kd7 Nxa8 Kd6 Kd2 Ke5 Nc7 Kd6 Nb5+ Kc5", 400, True),
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w", "Nc7+ Kd7 Nxa8 Kd6 Kd2 Ke5 Nc7 Kd6 Nb5+ Kc5", 0, False),
        ("6k1/5ppp/8/3n4/8/5B2/5PPP/6K1 w", "Bxd5 Kf8 Kf1 Ke7 Ke2 Kf6 Ke3", 500, True),
        ("4R3/3p1p1p/6pk/6Q1/8/5P1P/r5P1/6K1 b", "Kxg5 Re4 Kf6 Rf4+ Ke7 Re4+ Kd6", 100, False),  # It takes back.
    ],
)
def test_a_win_of_material_needs_more_than_one_line(fen, moves, score, is_sure):
    best = scored(fen, moves, score)
    assert is_sure_win(gain_in(best.line, best.line.boards[0].turn), best) == is_sure


@pytest.mark.parametrize(
    ("best", "played", "words"),
    [
        (-16, -50, "d4 is playable."),
        (8, -63, "d4 is not the search's choice."),
        (700, 590, "d4 keeps a winning position."),
        (-794, -947, "d4 is not the search's choice."),
    ],
)
def test_a_gap_too_small_for_a_verdict_does_not_say_which_move_is_best(best, played, words):
    judgement = Judgement(scored(chess.STARTING_FEN, "e4", best), scored(chess.STARTING_FEN, "d4", played))
    assert sentence_of(JudgedMove(judgement.board, judgement, None)) == words


def test_a_move_is_the_best_only_if_no_other_comes_near(explained):
    assert first(explained(chess.STARTING_FEN), "best_move")["text"].startswith("The search's choice for White is")
    assert first(explained("6k1/5ppp/8/3q4/8/5B2/5PPP/6K1 w"), "best_move")["text"].startswith("White's best move is")


def test_a_concept_is_not_given_as_the_cause_of_a_mistake():
    best, played = scored(chess.STARTING_FEN, "Nf3", 30), scored(chess.STARTING_FEN, "Nh3", -150)
    rim = ConceptClaim(line=played.line.moves, key="on_the_rim", side=True, squares=[chess.H3], name="", other=[])
    assert with_shown_causes(Judgement(best, played, [Reason(Kind.POSITIONAL, rim)])).reasons == []


def test_of_two_mates_the_threat_and_its_answer_name_the_same(explained):
    claims = explained("5rk1/1p3pp1/p2p4/8/5BP1/P5KQ/1PP1q3/R6R b")
    assert first(claims, "threat")["win"]["line"] == [first(claims, "best_move")["point"]["threat"]]


def test_a_prize_that_depends_on_the_defence_is_not_named():
    fen = "r1b1k2r/ppp1bppp/5n2/4Q1N1/8/1P6/1PPP1PqP/RNB1KR2 b Qkq"
    best = scored(fen, "h6 Qg3 Qxg3 hxg3 hxg5 d3 g4 Nc3 c6 Be3 a6", 578)
    other = scored(fen, "h6 Nxf7 Kxf7 d3 Re8 Nc3 Kg8 Be3 c6 Kd2", 578)
    assert is_sure_win(gain_in(best.line, chess.BLACK), best)
    assert not is_sure_win(gain_in(other.line, chess.BLACK), best)
