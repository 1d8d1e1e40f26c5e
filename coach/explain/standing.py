"""A search's score as a verdict, with what the books say of it."""

import chess

from chess_core.facts.endings import BookEnding, book_endings
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.explain.claims import Advantage, Standing
from coach.review.judging.judgement import Judgement
from coach.review.lines.scores import for_side
from uci_engine.results import SHOWN_TABLE_WIN

# From so many centipawns.
LEAST_SCORES = {
    Advantage.WINNING: 300,
    Advantage.CLEARLY_BETTER: 160,
    Advantage.BETTER: 90,
    Advantage.SLIGHTLY_BETTER: 45,
}
PAWN = 100  # Centipawns.
DECISIVE_POINTS = 3  # With such a lead, the material is the cause.
AS_GOOD = 30  # Centipawns below the best move.
AS_GOOD_SHARE = 0.1  # Of a large score, which is less exact.
LEAST_BOOK_WIN, MOST_BOOK_DRAW, MOST_DRAWISH = 150, 60, 160  # The scores that confirm a book's result.
MOST_IDLE_PLIES = 60  # With more on the fifty-move count, a score of zero may not be the book's doing.
UNDISTURBED_PLIES = 3  # A capture within these makes it another ending.


def advantage_of(score: float) -> Advantage:
    return next((advantage for advantage, least in LEAST_SCORES.items() if abs(score) >= least), Advantage.LEVEL)


def bears_out(score: int, lead: int) -> bool:
    """A side's score shows that the opponent has little for its lead of so many points."""
    return score >= PAWN * min(lead, DECISIVE_POINTS) - PAWN // 2


def is_about_as_good(judgement: Judgement) -> bool:
    """The scores cannot tell the move from the best one."""
    best = judgement.best.score
    is_estimate = abs(best) < SHOWN_TABLE_WIN
    has_fault = judgement.verdict or judgement.reason
    noise = AS_GOOD_SHARE * abs(best) if is_estimate and not has_fault else 0
    return best - judgement.played.score <= max(AS_GOOD, noise)


def white_score(scored: ScoredLine) -> int:
    return for_side(scored.line.boards[0].turn, scored.score)


def confirmed_ending(line: PlayedLine, score: int, ply: int = 0) -> BookEnding | None:
    """Of the board after so many plies of a best line, whose score for White is given."""
    board = line.boards[ply]
    if any(ply <= capture < ply + UNDISTURBED_PLIES for capture in line.captures):
        return None
    for ending in book_endings(board):
        is_won = for_side(ending.stronger, score) >= LEAST_BOOK_WIN
        most = MOST_DRAWISH if ending.idea.is_a_tendency else MOST_BOOK_DRAW
        is_drawn = abs(score) <= most and board.halfmove_clock <= MOST_IDLE_PLIES
        if is_won if ending.idea.wins else is_drawn:
            return ending
    return None


def standing_of(scored: ScoredLine, ending: BookEnding | None, after: chess.Move | None = None) -> Standing:
    board, score = scored.line.boards[0], white_score(scored)
    if ending is None or ending.idea.is_a_tendency:
        return Standing(board, score, advantage_of(score), after=after)
    advantage = Advantage.WINNING if ending.idea.wins else Advantage.LEVEL
    return Standing(board, score, advantage, is_by_the_book=True, after=after)
