"""Mistakes as puzzles in PGN."""

import textwrap
from collections.abc import Sequence

import chess
import chess.pgn

from chess_core.notation.pgn import COLUMNS
from coach.review.output.mistakes import Mistake, distinct, name_motif


def _wrapped(puzzle: chess.pgn.Game) -> str:
    """python-chess breaks no line within a comment."""
    tags, _, moves = puzzle.accept(chess.pgn.StringExporter(columns=None)).partition("\n\n")
    return f"{tags}\n\n{textwrap.fill(moves, COLUMNS, break_on_hyphens=False)}"


def _puzzle(tags: chess.pgn.Headers, mistake: Mistake) -> chess.pgn.Game:
    puzzle = chess.pgn.Game({tag: tags[tag] for tag in chess.pgn.TAG_ROSTER if tag in tags})
    puzzle.headers["Result"] = "*"
    puzzle.headers["Motif"] = name_motif(mistake.motif, mistake.missed)
    puzzle.setup(chess.Board(mistake.fen, chess960=tags.board().chess960))
    puzzle.add_line(mistake.answer)
    for other in mistake.good[1:]:
        puzzle.add_variation(other, comment="About as good.")
    puzzle.add_variation(mistake.played, comment=f"Played in the game. {mistake.why}")
    return puzzle


def puzzles(mistakes: Sequence[tuple[chess.pgn.Headers, Mistake]]) -> list[str]:
    """One for each position, the easiest first. Each mistake comes with the tags of its game."""
    tags_of = {id(mistake): tags for tags, mistake in mistakes}
    easiest_first = sorted(distinct(mistake for _, mistake in mistakes), key=lambda mistake: -mistake.ease)
    return [_wrapped(_puzzle(tags_of[id(mistake)], mistake)) for mistake in easiest_first]
