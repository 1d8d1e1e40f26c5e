"""Checks the claims of `plywood explain --json` against the board, with python-chess alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import chess

from benchmarks.auditor import claims
from benchmarks.auditor.concepts import POINTS, concept_contradictions

Json = dict[str, Any]
SIDES = {"white": chess.WHITE, "black": chess.BLACK}
BETTER, LEVEL, WON = 50, 100, 250  # In Stockfish's centipawns. At 100 it wins half of its games against itself.
COUNTS = {"a": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
MEN = re.compile(rf"\b({'|'.join(COUNTS)}) (pawn|knight|bishop|rook|queen)")
# For each idea, patterns for the stronger side's men and for the other's, without the kings.
KING_AND_PAWN = ("rule_of_the_square", "on_key_square", "key_squares", "key_squares_held", "rook_pawn")
MATERIAL = dict.fromkeys((*KING_AND_PAWN, "winning_opposition", "drawing_opposition"), ("P", "")) | {
    "queen_mate": ("Q.*", ""),
    "rook_mate": ("R.*", ""),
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


def _lead(board: chess.Board) -> int:
    return sum(POINTS[man.piece_type] * (1 if man.color else -1) for man in board.piece_map().values())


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
    """The review's claims: a threat, a move's point, or the reason why it is bad."""
    board = played_out(claim | {"line": []})
    for inner in filter(None, map(claim.get, ("win", "point", "mated_by", "reason"))):
        yield from claims.contradictions(inner)
    if "only legal move" in claim["text"] and board.legal_moves.count() != 1:
        yield "there are other legal moves"
    if "out of check" in claim["text"] and not board.is_check():
        yield "there is no check"


def _spoken_lead(text: str) -> int:
    """In points for White, as the sentence has it."""
    ours, _, theirs = text.partition(" for ")

    def points(words: str) -> int:
        men = MEN.findall(words)
        return sum(COUNTS[count] * POINTS[chess.PIECE_NAMES.index(kind)] for count, kind in men)

    lead = points(ours) - points(theirs) + 2 * len(re.findall(r"the exchange\b", text))
    return -lead if "Black" in text else lead


def _best_capture(board: chess.Board, plies: int = 6) -> int:
    """The points that the side to move can win by captures alone."""
    best = 0
    for move in board.generate_legal_captures() if plies else ():
        taken = POINTS[board.piece_type_at(move.to_square) or chess.PAWN]
        if taken > best:
            board.push(move)
            best = max(best, taken - _best_capture(board, plies - 1))
            board.pop()
    return best


def _balance(claim: Json) -> Iterator[str]:
    board = played_out(claim)
    if _spoken_lead(claim["text"]) != _lead(board):
        yield f"White leads by {_lead(board)} points, and not by {_spoken_lead(claim['text'])}"
    for side, colour in SIDES.items():
        for name, count in Counter[str](claim[side]).items():
            kind = chess.PIECE_NAMES.index(name)
            if len(board.pieces(kind, colour)) - len(board.pieces(kind, not colour)) < count:
                yield f"{side} has no such surplus of {name}s"
    if claim["line"] and (pending := _best_capture(board)) > 1:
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
    "threat": _nested,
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


def verdict_fault(standing: Json, judged: int) -> str | None:
    """Of a first sentence, where `judged` is a stronger engine's score in centipawns for White."""
    if standing["leader"] is None:
        return "calls a won game level" if abs(judged) >= WON else None
    for_leader = judged if SIDES[standing["leader"]] else -judged
    if for_leader <= -BETTER:
        return "names the wrong side"
    return "calls a level game won" if standing["advantage"] == "winning" and for_leader < LEVEL else None
