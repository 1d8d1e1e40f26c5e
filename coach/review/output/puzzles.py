"""Mistakes as puzzles in PGN."""

from collections.abc import Sequence

import chess
import chess.pgn

from coach.review.output.mistakes import Mistake, distinct


def _puzzle(tags: chess.pgn.Headers, mistake: Mistake) -> chess.pgn.Game:
    puzzle = chess.pgn.Game({tag: tags[tag] for tag in chess.pgn.TAG_ROSTER if tag in tags})
    puzzle.headers["Result"] = "*"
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
    return [_puzzle(tags_of[id(mistake)], mistake).accept(chess.pgn.StringExporter()) for mistake in easiest_first]
