"""An explanation, for the terminal. Figures are whole centipawns, and add up as they are printed."""

import textwrap
from collections.abc import Iterator

import chess

from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.explain.account import Account, headline, telling
from coach.explain.claims import Explanation
from coach.explain.concepts import rest_of
from coach.explain.naming import is_beyond_doubt
from coach.explain.wording import sentences_of
from coach.wording import side_name
from eval.terms import Theme

SMALLEST_SHOWN, SMALLEST_CONCEPT = 2, 10  # Centipawns.
MOST_CONCEPTS = 6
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
    yield "The figure under each man is what the score would lose without that man."


def _diagram(board: chess.Board) -> Iterator[str]:
    for name, row in zip(reversed(chess.RANK_NAMES), str(board).splitlines(), strict=True):
        yield f"  {name}  {row}"
    yield f"     {' '.join(chess.FILE_NAMES)}   {side_name(board.turn)} to move"


def _concept_table(account: Account, concepts: list[Sighting]) -> Iterator[str]:
    material = [seen for seen in concepts if seen.concept == table.EXTRA]
    others = [seen for seen in concepts if is_beyond_doubt(seen) and abs(seen.value) >= SMALLEST_CONCEPT]
    rows = [(round(seen.value), seen.name) for seen in others[:MOST_CONCEPTS]]
    if material:
        rows.insert(0, (round(sum(seen.value for seen in material)), "the difference in material"))
    rest = round(rest_of(account.total, concepts))
    if unnamed := account.total - rest - sum(value for value, _ in rows):
        rows.append((unnamed, "other concepts, and rounding"))
    rows += [(rest, "finer points"), (account.total, "total")]
    yield "The static score, which looks no move ahead, in pawns for White:"
    yield from (f"{_pawns(value):>7}  {name}" for value, name in rows)
    yield from _network_note(account)


def explanation_lines(explanation: Explanation, account: Account, concepts: list[Sighting]) -> Iterator[str]:
    """The account's board is the one that is drawn. The concepts are listed only for a quiet position."""
    board = explanation.statements[0].board
    for sentence in sentences_of(explanation):
        yield from textwrap.wrap(sentence, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    if len(explanation.line) > 1:
        yield from textwrap.wrap(
            f"The search's line: {board.variation_san(explanation.line)}", WIDTH, subsequent_indent="  "
        )
    yield from ("", *_diagram(account.board))
    if explanation.is_quiet and concepts:
        yield from ("", *_concept_table(account, concepts))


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
