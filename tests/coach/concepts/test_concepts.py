"""What a chess book would say of a position, in both colours."""

import chess
import pytest

from coach.concepts import table
from coach.concepts.finding import sightings

from helpers import random_games

ITALIAN = "r2q1rk1/ppp2ppp/3p1n2/4p3/4P3/3P1N2/PPP2PPP/R2Q1RK1 w -"
ROOKS = "r4rk1/ppp2ppp/2n5/4p3/4P3/2N5/PPP2PPP/3R1RK1 w -"
PASSER = "r5k1/pp3ppp/8/3P4/8/8/PP3PPP/3R2K1 w -"
PAWNS = "6k1/pp3ppp/8/8/3K4/8/PP3PPP/8 w -"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq"

# Each concept: a position and the edits that make White have it, one more edit that takes it away, and its words.
# An edit moves a man (e2e4), puts one down (Nd5, nd5), removes one (-d5), or passes the turn (pass).
CASES = {
    "extra": (ITALIAN, "Nc3 Nd2", "nc6 nd7", "White has two knights more than Black"),
    "tempo": (START, "", "pass", "White has the move"),
    "isolated": (ITALIAN, "-c2 -e4", "Pe3", "White's pawn on d3 is isolated"),
    "backward": (ITALIAN, "c2c4", "c4c2", "White's pawn on d3 is backward"),
    "doubled": (ITALIAN, "b2c3", "c3b3", "White has doubled pawns on the c-file"),
    "islands": (ITALIAN, "-c2 -f2", "Pf2", "White's pawns are split into three islands"),
    "pawn_duo": (ITALIAN, "d3d4", "d4d5", "White's pawns on d4 and e4 stand side by side"),
    "pawn_chain": (START, "d2d4 e2e5", "e5e4", "White's pawn on e5 is supported from d4"),
    "pawn_centre": (START, "e2e4", "e4e3", "White has a centre pawn on e4"),
    "wedge": (START, "e2e5", "e5e4", "White's pawn on e5 gains space in Black's half"),
    "space": (START, "e2e4", "e7e5", "White has more space in the centre"),
    "blocked_centre_pawn": (START, "f1d3", "d3c4", "White's centre pawn on d2 is blocked at home"),
    "passed": (PASSER, "", "b7c7", "White has a passed pawn on d5"),
    "outside_passed": (PASSER, "-a7 -b7 -b2", "pb7", "White has an outside passed pawn on a2"),
    "protected_passed": (PASSER, "b2c4", "c4c3", "White's passed pawn on d5 has another pawn to support it"),
    "free_passed": (PASSER, "", "nd6", "White's passed pawn on d5 is free to advance"),
    "blockaded": (PASSER, "nd6", "d6d7", "White's passed pawn on d5 is blockaded"),
    "unstoppable": (
        PAWNS, "-a7 -b7 -b2 a2a5 g8e8", "pass", "Black's king is outside the square of White's passed pawn on a5"),
    "escorted": (
        PASSER, "g1d4", "g8e7",
        "White's king is nearer than Black's to the square in front of White's passed pawn on d5"),
    "overtaken": (
        PASSER, "", "g1d4", "Black's king is nearer than White's to the square in front of White's passed pawn on d5"),
    "rook_behind": (PASSER, "", "d1d7", "White's rook stands behind White's passed pawn on d5"),
    "candidate": (PAWNS, "-a7", "pa7", "White's pawn on a2 may become a passed pawn"),
    "bishop_pair": (ITALIAN, "Be2 Be3", "e2d2", "White has the bishop pair"),
    "outpost": (ITALIAN, "f3d5 -c7", "pc7", "White's knight has an outpost on d5"),
    "centralised": (ITALIAN, "f3d5", "d5b5", "White's knight is centralised on d5"),
    "on_the_rim": (ITALIAN, "f3h4", "h4f5", "White's knight on h4 is on the rim"),
    "active": (ROOKS, "", "Pd2", "White's rook on d1 is active"),
    "passive": (ROOKS, "", "f1e3", "White's rook on f1 has little scope"),
    "trapped": ("2kr3r/B1p2ppp/1p3n2/8/8/8/PPP2PPP/R4RK1 w -", "", "-c7", "White's bishop on a7 has no safe move"),
    "invasion": (ROOKS, "", "Pd2", "White's rook on d1 controls squares in Black's half"),
    "bad_bishop": (ITALIAN, "Be2 h2h3", "e2d2", "White's bishop on e2 is on the same colour as most of White's pawns"),
    "good_bishop": (ITALIAN, "Bd2", "d2e2", "White has a good bishop on d2"),
    "long_diagonal": (START, "g2g3 f1g2", "e2e4", "White's bishop on g2 is well placed on the long diagonal"),
    "closed_knight": (ITALIAN, "d3d5 c2c4 c7c5", "-c5", "White's knight on f3 suits the closed position"),
    "open_file": (ROOKS, "", "pd6", "White's rook on d1 stands on an open file"),
    "half_open_file": (ROOKS, "pd6", "Pd3", "White's rook on d1 stands on a half-open file"),
    "seventh_rank": (ROOKS, "d1d7", "d7d5", "White's rook on d7 has reached the seventh rank"),
    "doubled_rooks": (ROOKS, "f1d3", "Nd2", "White's rooks are doubled on d1 and d3"),
    "connected_rooks": (ROOKS, "", "Ne1", "White's rooks are connected"),
    "shut_in_rook": (ITALIAN, "f1h1", "g1h3", "White's rook on h1 is shut in by its own king"),
    "development": (START, "g1f3", "b8c6", "White has a lead in development"),
    "early_queen": (START, "e2e4 d1h5", "h5e2", "White's queen has come out early"),
    "centre_control": (START, "g1f3", "b8c6", "White has more control of the centre"),
    "pinned": (ITALIAN, "bg4", "d1d2", "White's knight on f3 is pinned to the queen on d1"),
    "loose": (ITALIAN, "", "a1b1 a2b3", "White's pawn on b2 is undefended"),
    "under_attack": (ITALIAN, "g7g4", "g4g5", "White's knight on f3 is under attack"),
    "under_pressure": (ITALIAN, "d3d2 Nc3", "d2d3", "White's pawn on e4 is under pressure"),
    "kickable": (ITALIAN, "f3g5", "g5f3", "White's knight on g5 can be attacked by a pawn"),
    "uncastled": (START, "", "e1e2", "White has yet to castle"),
    "king_in_centre": (ITALIAN, "g1e1", "e1h1", "White's king on e1 is near the centre, where it is easier to attack"),
    "king_in_open": (ITALIAN, "g1e3", "e3e2", "White's king on e3 has left the shelter of its back ranks"),
    "pawn_cover": (ITALIAN, "g2g4", "g4g3", "White's king lacks pawn cover on the g-file"),
    "pawn_storm": (ITALIAN, "h2h5", "h5h4", "White's pawn on h5 has advanced toward Black's king"),
    "attackers": (ITALIAN, "f3g5", "g5h3", "White aims at the squares around Black's king with the knight on g5"),
    "safe_check": (ITALIAN, "-f2 bb4", "d3d4", "White's king is open to a check from c5"),
    "weak_squares": (ITALIAN, "f6g4 f3d2", "d2f3", "White is short of defenders for h2, near White's king"),
    "open_lines": (ITALIAN, "-f2", "Pf2", "White's king on g1 is exposed along open lines"),
    "defenders": (ITALIAN, "", "f3c3", "White's knight on f3 helps to guard White's king"),
    "back_rank": (PASSER, "d1d3", "h2h3", "White's back rank is weak"),
    "active_king": (PAWNS, "", "d4h1", "White has the more active king"),
    "king_at_pawns": (PAWNS, "", "d4d3", "White's king is close to Black's pawn on a7"),
    "king_away": ("8/6kp/8/7P/8/8/8/K7 w -", "", "a1e3", "White's king on a1 is far from the pawns"),
    "king_confined": (PAWNS, "d4h1", "h1e1", "White's king on h1 has little room"),
    "opposition": (PAWNS, "g8d6 pass", "pass", "White has the opposition"),
    "simplified": (PASSER, "", "pd7", "White's extra material counts for more in an ending"),
    "few_pawns": ("6k1/8/8/8/8/8/5PP1/6K1 w -", "", "Ph2", "White has only two pawns left to promote"),
    "both_wings": (
        "6k1/7p/8/8/8/8/P5P1/6K1 w -", "", "a2f2", "White is ahead in material, and there are pawns on both wings"),
    "lone_king": ("6k1/7p/8/8/8/8/8/6K1 w -", "", "Pa2", "White has only the king left"),
}  # fmt: skip


def edited(fen, edits):
    board = chess.Board(fen)
    for edit in edits.split():
        if edit == "pass":
            board.turn = not board.turn
            continue
        source, target = edit[:-2], chess.parse_square(edit[-2:])
        if source in chess.SQUARE_NAMES:
            board.set_piece_at(target, board.remove_piece_at(chess.parse_square(source)))
        else:
            board.set_piece_at(target, None if source == "-" else chess.Piece.from_symbol(source))
    assert not board.was_into_check()
    return board


def seen_for(colour, key, board):
    return [seen for seen in sightings(board) if (seen.colour, seen.key) == (colour, key)]


@pytest.mark.parametrize("key", table.CONCEPTS)
def test_a_concept_is_said_where_it_stands_and_not_where_it_does_not(key):
    fen, edits, undoing, words = CASES[key]
    shown, denied = edited(fen, edits), edited(fen, f"{edits} {undoing}")
    (seen,) = [seen for seen in seen_for(chess.WHITE, key, shown) if seen.name == words]
    assert chess.flip_vertical(seen.men) in [twin.men for twin in seen_for(chess.BLACK, key, shown.mirror())]
    # The man that the edit has moved is the same man.
    men = seen.men | (denied.occupied_co[chess.WHITE] & ~shown.occupied_co[chess.WHITE])
    assert not [other.name for other in seen_for(chess.WHITE, key, denied) if other.men & men or not other.men]


@pytest.mark.parametrize(
    ("key", "square", "fen"),
    [
        ("under_attack", "f3", "r6k/1pp3pp/1p1p1n2/4r3/1P6/P1P2q2/R3B2P/3QK3 b"),  # The bishop on e2 is pinned.
        ("trapped", "d3", "rn2kbnr/pp2qp1p/2p3p1/3p1b2/8/3B1N2/PPPPQPPP/RNB1K2R w KQkq"),  # It takes on f5.
        ("development", "f3", "r1bqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/R1BQK2R w KQkq"),  # A bishop is lost, not out.
        ("development", "g4", "4rrk1/5pp1/q1p2n1p/1pP5/PP4b1/5N2/2Q1RPPP/R2N2K1 w"),  # The knight has gone back to d1.
        ("development", "d5", "r5k1/pp3ppp/3Q1n2/q2b4/8/8/P4PPP/3RRBK1 w - - 0 25"),  # The bishop has gone back to f1.
        ("passive", "d3", "2r2rk1/1bqnbppp/p3p3/1pp5/3P4/1P1B2N1/PBP1QPPP/3RR1K1 w"),  # It bears on h7 and b5.
        ("candidate", "e5", "8/1p6/p2p2k1/P2Pp3/1PP3K1/8/5P2/8 b"),  # Its helper on d6 is blocked.
        ("free_passed", "d5", "3r2k1/pp2bppp/8/3P4/8/8/PP3PPP/3R2K1 w"),  # Two men guard d6, and one supports it.
        ("free_passed", "d5", "6k1/pp3ppp/8/3P4/8/8/PP1r1PPP/R5K1 w"),  # The rook behind it sees d6 once it moves.
        ("passive", "c6", "r1bqkbnr/pp3ppp/2npp3/1Bp5/4P3/2N3Q1/PPPP1PPP/R1B1K1NR b KQkq"),  # It is pinned.
        ("shut_in_rook", "h8", "r2nk2r/p1p1p1bp/1p1q4/3b1QN1/8/1P5P/P1PP1PP1/1RB1K2R w K"),  # It can go to f8.
        ("safe_check", "g8", "r1bq1rk1/pp2bpp1/2np3p/3Np3/2B1P3/5N2/PPP2PPP/R2Q1RK1 w"),  # Nxe7+ is only a trade.
        ("back_rank", "g8", "6k1/2Q3Np/5p2/6p1/p2q4/8/4KPPP/8 b"),  # A check by the queen frees f7 and g7.
        ("back_rank", "g8", "6k1/R7/5ppp/8/8/1r6/5PPP/6K1 w"),  # A check by the rook frees the seventh rank.
    ],
)
def test_what_only_seems_so_is_not_said(key, square, fen):
    assert not [seen.name for seen in sightings(chess.Board(fen)) if seen.key == key and seen.squares[0] == square]


def test_every_grade_lies_on_its_axes_and_the_colours_are_alike():
    def described(board, colour):
        return sorted((seen.key, seen.grade, seen.amount) for seen in sightings(board) if seen.colour == colour)

    for board in (board for board in random_games(5, 6) if board.ply() % 7 == 0):
        for seen in sightings(board):
            assert all(0 <= place < size for place, size in zip(seen.grade, seen.concept.shape, strict=True))
            assert seen.amount > 0 and seen.name.startswith(("White", "Black"))
        assert described(board, chess.WHITE) == described(board.mirror(), chess.BLACK)
