"""Whether a sentence says what its claim holds: the same moves, the same men, and the same amount."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import chess

from benchmarks.auditor.material import POINTS, hangs, lead, name_at, passed, replayed

COUNTS = {"a": 1, "the": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
PIECE = "(pawn|knight|bishop|rook|queen|king)"
MAN_ON_SQUARE = re.compile(rf"\b{PIECE} on ([a-h][1-8])\b")
MEN = re.compile(rf"\b({'|'.join(COUNTS)}) (?:[a-h][1-8] |[a-h]-)?{PIECE}")
NUMBERED_MOVE = re.compile(r"\b(\d+)(\.\.\.|\.) (\S+?)(?=[,;]?(?: |$))")
MATE_IN = re.compile(r"mate in (\w+)")
HUNG_MAN = re.compile(rf"(?:hangs|leaves) the {PIECE} on ([a-h][1-8])")
AFTER_THE_MEN = re.compile(r":|;| to \d| with \d| on balance|, as in")
FIRST_CAPTURE = re.compile(r"takes the \w+ on \w+, but ")
REASONS = ("loses", "can ", "costs", "misses", "fails", "takes the")
EXCHANGE_POINTS = 2


def _points(words: str) -> int:
    men = sum(COUNTS[count] * POINTS[name] for count, name in MEN.findall(words))
    return men + EXCHANGE_POINTS * words.count("the exchange")


def spoken_points(sentence: str) -> int:
    """As in "loses a knight for a pawn, to 6... Nxd5"."""
    men = AFTER_THE_MEN.split(FIRST_CAPTURE.sub("", sentence))[0]
    won, *given = re.split(r", and gets only | for (?!it)", men)
    return _points(won) - sum(map(_points, given))


def _shows_the_count(sentence: str, claim: dict[str, Any], boards: list[chess.Board]) -> bool:
    """The moves run to the end of the count, or stop at a tactic before anything is taken."""
    winner, shown = claim["winner"] == "white", boards[: claim["shown"] + 1]
    gained = lead(shown[-1], winner) - lead(shown[claim["start"]], winner)
    is_printed = shown[-2].san(shown[-1].peek()) in sentence
    return is_printed and (gained == claim["points"] or (gained == 0 and claim["tactic"] is not None))


def contradictions(sentence: str, claim: dict[str, Any]) -> Iterator[str]:
    boards = replayed(chess.Board(claim["fen"]), claim["line"])
    for name, square in MAN_ON_SQUARE.findall(sentence):
        if all(name_at(board, chess.parse_square(square)) != name for board in boards):
            yield f"no {name} stands on {square}"
    steps = pairwise(boards)
    moves = {(board.fullmove_number, board.turn, board.san(after.peek())) for board, after in steps}
    for number, dots, san in NUMBERED_MOVE.findall(sentence):
        if (int(number), dots == ".", san) not in moves:
            yield f"{san} is not in the line"
    for count in MATE_IN.findall(sentence):
        if COUNTS[count] != claim["moves"]:
            yield f"the claim is a mate in {claim['moves']}"
    for san in re.findall(r"threatens (\S+#)", sentence):
        if not passed(boards[claim["tactic"]["ply"] + 1]).parse_san(san):
            yield f"{san} is no threat"
    hung = HUNG_MAN.match(sentence)
    if hung and not hangs(boards[1], chess.parse_square(hung[2])):
        yield f"nothing hangs on {hung[2]}"
    if claim["type"] == "gain" and not claim["promoted"]:
        spoken = spoken_points(sentence)
        if hung and "gets only" not in sentence:  # Pawns that fall elsewhere go unsaid.
            spoken -= sum(man["piece"] == "pawn" for man in claim["given"])
        if spoken != claim["points"]:
            yield f"the sentence counts {spoken_points(sentence)} points, and the claim {claim['points']}"
        if not hung and sentence.startswith(REASONS) and not _shows_the_count(sentence, claim, boards):
            yield "the moves that are given do not add up to the count"
