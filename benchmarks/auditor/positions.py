"""Checks the claims of `plywood explain --json` against the board, with python-chess alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum

import chess

from benchmarks.auditor import claims, sentences
from benchmarks.auditor.claims import SIDES, Json
from benchmarks.auditor.concepts import concept_contradictions, misplaced_men
from benchmarks.auditor.material import POINTS, captures_win, lead
from benchmarks.auditor.sentences import COUNTS
from benchmarks.auditor.stockfish import Stockfish

JUDGE_NODES, APPEAL_NODES = 50_000, 1_000_000
BETTER, LEVEL, WON = 50, 100, 250  # In Stockfish's centipawns. At 100 it wins half of its games against itself.
MEN = re.compile(rf"\b({'|'.join(COUNTS)}) (pawn|knight|bishop|rook|queen)")
BEFORE_NESTED_WORDS = re.compile(r", which |\. It |: it | threatens (?=to |mate|a forced)")
# For each idea, patterns for the stronger side's men and for the other's, without the kings.
KING_AND_PAWN = ("rule_of_the_square", "on_key_square", "key_squares", "key_squares_held", "rook_pawn")
MATERIAL = dict.fromkeys((*KING_AND_PAWN, "winning_opposition", "drawing_opposition"), ("P", "")) | {
    "queen_mate": ("QP*", ""),
    "rook_mate": ("RP*", ""),
    "two_bishops_mate": ("BB", ""),
    "bishop_and_knight_mate": ("BN", ""),
    "two_knights": ("NN", ""),
    "wrong_bishop": ("BP+", ""),
    "lucena": ("RP", "R"),
    "philidor": ("RP", "R"),
    "queen_against_rook": ("Q", "R"),
    "queen_against_pawn": ("Q", "P"),
    "stalemate_defence": ("Q", "P"),
    "rook_against_minor": ("R", "[BN]"),
    "opposite_bishops": ("BP+", "BP*"),
}


def played_out(claim: Json) -> chess.Board:
    """The board at the end of the claim's line. It raises `ValueError` for an illegal move."""
    board = chess.Board(claim["fen"])
    for move in claim.get("line", []):
        board.push_uci(move)
    return board


def _game_over(claim: Json) -> Iterator[str]:
    board = played_out(claim)
    holds = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient_material": board.is_insufficient_material(),
        "fifty_moves": board.is_fifty_moves(),
        "threefold_repetition": board.halfmove_clock >= 8,  # A FEN shows no more.
    }
    if not holds[claim["termination"]]:
        yield f"there is no {claim['termination']}"


def _standing(claim: Json) -> Iterator[str]:
    (score,) = claim["score"].values()
    named = [side for side in SIDES if side.title() in claim["text"]]
    if named != ([claim["leader"]] if claim["leader"] else []):
        yield "the sentence names another side than the claim"
    if claim["leader"] and SIDES[claim["leader"]] != (score > 0):
        yield "the leader is not the side that the score favours"
    board = played_out(claim)
    if "ending" in claim["text"] and len(board.piece_map(mask=~board.pawns)) > 10:
        yield "an ending has fewer pieces"
    if "opening" in claim["text"] and len(board.piece_map()) < 24:
        yield "an opening has more men"


def _nested(claim: Json) -> Iterator[str]:
    """The review's claims: a threat, a move's point, or the reason why it is bad. The sentence tells the last."""
    board = chess.Board(claim["fen"])
    inner = list(filter(None, map(claim.get, ("win", "point", "mated_by", "reason"))))
    for each in inner:
        yield from claims.contradictions(each)
    _, *words = BEFORE_NESTED_WORDS.split(claim["text"], maxsplit=1)
    if words and inner:
        yield from sentences.contradictions(words[0].removesuffix("."), inner[-1])
    yield from misplaced_men(board, claim["text"].partition(": it ")[0])
    if "only legal move" in claim["text"] and board.legal_moves.count() != 1:
        yield "there are other legal moves"
    if "out of check" in claim["text"] and not board.is_check():
        yield "there is no check"


def _wins_on_its_square(board: chess.Board, capture: str) -> bool:
    move = chess.Move.from_uci(capture)
    return board.is_en_passant(move) or captures_win(board, chess.BB_SQUARES[move.to_square]) > 0


def _threat(claim: Json) -> Iterator[str]:
    yield from _nested(claim)
    board, win = played_out(claim), claim["win"]
    if not claim["text"].startswith(chess.COLOR_NAMES[board.turn].title()):
        yield "the other side makes that threat"
    if win["type"] == "trade" and not _wins_on_its_square(board, win["line"][0]):
        yield "that capture wins nothing"


def _capture(claim: Json) -> Iterator[str]:
    yield from _nested(claim)
    if not _wins_on_its_square(played_out(claim), claim["move"]):
        yield "that man does not hang"


def _pinned_attacker(claim: Json) -> Iterator[str]:
    board = played_out(claim)
    yield from misplaced_men(board, claim["text"])
    capture = chess.Move.from_uci(claim["square"] + claim["target"])
    board.turn = bool(board.color_at(capture.from_square))
    is_attack = capture.to_square in board.attacks(capture.from_square)
    if not is_attack or board.is_legal(capture) or not board.is_pinned(board.turn, capture.from_square):
        yield "no pin stops that capture"


def _spoken_lead(text: str) -> int:
    """In points for White, as the sentence has it."""
    ours, _, theirs = text.partition(" for ")

    def points(words: str) -> int:
        men = MEN.findall(words)
        return sum(COUNTS[count] * POINTS[kind] for count, kind in men)

    spoken = points(ours) - points(theirs) + 2 * len(re.findall(r"the exchange\b", text))
    return -spoken if "Black" in text else spoken


def _balance(claim: Json) -> Iterator[str]:
    board = played_out(claim)
    if _spoken_lead(claim["text"]) != lead(board, chess.WHITE):
        yield f"White leads by {lead(board, chess.WHITE)} points, and not by {_spoken_lead(claim['text'])}"
    for side, colour in SIDES.items():
        for name, count in Counter[str](claim[side]).items():
            kind = chess.PIECE_NAMES.index(name)
            if len(board.pieces(kind, colour)) - len(board.pieces(kind, not colour)) < count:
                yield f"{side} has no such surplus of {name}s"
    if claim["line"] and (pending := captures_win(board)) > 1:
        yield f"the exchanges are not over: captures win {pending} more points"


def _men(board: chess.Board, side: chess.Color) -> str:
    letters = [man.symbol().upper() for man in board.piece_map().values() if man.color == side]
    return "".join(sorted(letters, key="KQRBNP".index)).removeprefix("K")


def _theory(claim: Json) -> Iterator[str]:
    """Stockfish or a tablebase has to judge the result."""
    board, side, idea = played_out(claim), SIDES[claim["side"]], claim["idea"]
    ours, theirs = MATERIAL[idea]
    if not (re.fullmatch(ours, _men(board, side)) and re.fullmatch(theirs, _men(board, not side))):
        yield f"this is not the material of {idea}"
        return
    king, enemy_king = (board.pieces(chess.KING, colour).pop() for colour in (side, not side))
    if idea.endswith("opposition"):
        holder = side if idea == "winning_opposition" else not side
        if abs(king - enemy_king) not in (2, 16) or board.turn == holder:
            yield "that side does not have the opposition"
    if idea == "on_key_square" and chess.square_name(king) not in claim["squares"]:
        yield "the king stands on none of these squares"
    if idea in ("wrong_bishop", "bishop_and_knight_mate"):
        is_light = bool(board.bishops & chess.BB_LIGHT_SQUARES)
        matches = {
            (chess.parse_square(name) in chess.SquareSet(chess.BB_LIGHT_SQUARES)) == is_light
            for name in claim["squares"]
        }
        if matches != {idea != "wrong_bishop"}:
            yield "the corner has the other colour"


def _concepts(claim: Json) -> Iterator[str]:
    board = played_out(claim)
    for concept in claim["concepts"]:
        yield from concept_contradictions(board, concept)
        if (concept["value"] > 0) != SIDES[claim["side"]] or concept["name"] not in claim["text"]:
            yield f"'{concept['name']}' does not favour {claim['side']}"


def _unexplained(claim: Json) -> Iterator[str]:
    if (claim["score"]["cp"] > claim["named"]) != SIDES[claim["side"]]:
        yield "the gap favours the other side"


CHECKS: dict[str, Callable[[Json], Iterator[str]]] = {
    "game_over": _game_over,
    "standing": _standing,
    "threat": _threat,
    "pinned_attacker": _pinned_attacker,
    "capture": _capture,
    "best_move": _nested,
    "move": _nested,
    "balance": _balance,
    "theory": _theory,
    "assets": _concepts,
    "effects": _concepts,
    "unexplained": _unexplained,
}


def contradictions(claim: Json) -> list[str]:
    """What the board, or the claim's own line, says against one of `explain`'s claims."""
    try:
        played_out(claim)
    except ValueError as error:
        return [f"the line is illegal: {error}"]
    return list(CHECKS[claim["type"]](claim))


class VerdictFault(StrEnum):
    WRONG_SIDE = "names the wrong side"
    LEVEL_CALLED_WON = "calls a level game won"
    WON_CALLED_LEVEL = "calls a won game level"


def verdict_fault(standing: Json, score: int) -> VerdictFault | None:
    """`score` is a stronger engine's, in centipawns for White."""
    if standing["leader"] is None:
        return VerdictFault.WON_CALLED_LEVEL if abs(score) >= WON else None
    for_leader = score if SIDES[standing["leader"]] else -score
    if for_leader <= -BETTER:
        return VerdictFault.WRONG_SIDE
    return VerdictFault.LEVEL_CALLED_WON if standing["advantage"] == "winning" and for_leader < LEVEL else None


def judged(stockfish: Stockfish, standing: Json) -> VerdictFault | None:
    """Where Stockfish first disagrees, its longer search decides."""
    board = played_out(standing)

    def fault_at(nodes: int) -> VerdictFault | None:
        score = stockfish.opinion(board, nodes).score
        return verdict_fault(standing, score if board.turn == chess.WHITE else -score)

    return fault_at(JUDGE_NODES) and fault_at(APPEAL_NODES)
