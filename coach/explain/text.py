"""An account of a score, for the terminal. Figures are whole centipawns, and add up as they are printed."""

import textwrap
from collections.abc import Iterator

import chess

from coach.explain.account import Account, headline, telling
from coach.explain.lesson import Lesson
from eval.terms import Theme

SMALLEST_SHOWN, SMALLEST_CONCEPT = 2, 4  # Centipawns.
CELL, WIDTH = 7, 100


def _pawns(centipawns: int) -> str:
    return f"{centipawns / 100:+.2f}"


def _board(account: Account) -> Iterator[str]:
    rule = "  +" + ("-" * CELL + "+") * len(chess.FILE_NAMES)
    for rank, name in reversed(list(enumerate(chess.RANK_NAMES))):
        squares = [chess.square(file, rank) for file in range(len(chess.FILE_NAMES))]
        men = [str(account.board.piece_at(square) or "") for square in squares]
        worth = [_pawns(account.worth[square]) if square in account.worth else "" for square in squares]
        yield rule
        yield f"{name} |" + "".join(f"{text:^{CELL}}|" for text in men)
        yield "  |" + "".join(f"{text:^{CELL}}|" for text in worth)
    yield rule
    yield "   " + " ".join(f"{name:^{CELL}}" for name in chess.FILE_NAMES).rstrip()
    yield "Under each man: the score, less the score without him."


def lesson_lines(lesson: Lesson, account: Account) -> Iterator[str]:
    yield from textwrap.wrap(lesson.summary, WIDTH)
    if lesson.is_over:
        return
    shown = [concept for concept in lesson.concepts if abs(concept.value) >= SMALLEST_CONCEPT]
    total, named = lesson.total - lesson.tempo, sum(round(concept.value) for concept in shown)
    rest = round(lesson.rest) - lesson.tempo
    yield from ("", *(f"{_pawns(round(concept.value)):>7}  {concept.name}" for concept in shown))
    if others := total - named - rest:
        yield f"{_pawns(others):>7}  {'smaller concepts, and ' * (len(shown) < len(lesson.concepts))}rounding"
    yield from (f"{_pawns(rest):>7}  finer points", f"{_pawns(total):>7}  total, for White", "", *_board(account))
    yield from _network_note(account)


def _network_note(account: Account) -> Iterator[str]:
    if account.network is not None:
        yield f"The network gives {_pawns(account.network)}. It has no terms: those above are the linear evaluation's."


def raw_lines(account: Account, most_terms: int) -> Iterator[str]:
    yield from (*_board(account), "")
    left = account.total
    for theme in Theme:
        parts = account.of(theme)
        total = round(sum(part.value for part in parts))
        shown = [part for part in telling(parts) if abs(part.value) >= SMALLEST_SHOWN][:most_terms]
        left -= total
        yield f"{_pawns(total):>7}  {theme.value}"
        yield from (f"{_pawns(round(part.value)):>13}  {part.name}" for part in shown)
        rest = total - sum(round(part.value) for part in shown)
        if shown and rest:
            yield f"{_pawns(rest):>13}  remainder: other terms, and rounding"
    if left:
        yield f"{_pawns(left):>7}  remainder, from rounding or the limit on scores"
    yield from (f"{_pawns(account.total):>7}  total", "", headline(account))
    yield from _network_note(account)
    if account.board.is_check() or account.board.is_stalemate():
        yield "The evaluation knows nothing of check, mate or stalemate. The search sees to those."
