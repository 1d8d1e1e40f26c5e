"""An engine's line made plain: the winner takes what it can at once, and the loser gives up no more than it must.

An engine is in no hurry to take what cannot flee, and in a bad position it throws material away to gain a little play.
"""

import chess
from chess.engine import Limit

from chess_core.facts.attacks import exchange_after
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.review.lines.finder import TRUSTED_PLIES, LineFinder
from coach.review.lines.scores import expected_points
from coach.review.reasons.claims import Gain, Pace
from coach.review.reasons.gains import LARGE_GAIN, gain_in, points_won
from coach.review.reasons.results import first_ply_of

DEFENCES, DEFENDED_MOVES = 3, 2  # So many are tried, at each of the loser's first moves.
DEFENCE_MARGIN, DEFENCE_SHARE = 40, 0.1  # Centipawns and a share of the score, within which a defence is as good.
LATEST_CASHING = 4  # Plies.
LARGEST_DRIFT = 0.15  # Of a point, between the score of a line and that of its end.


def winning_captures(board: chess.Board) -> list[chess.Move]:
    """Those that win more than a pawn on their square."""
    return [move for move in board.generate_legal_captures() if exchange_after(board, move) >= LARGE_GAIN]


class PlainLines:
    def __init__(self, finder: LineFinder, limit: Limit) -> None:
        self._finder, self._limit = finder, limit

    def _branch(self, line: PlayedLine, ply: int, rest: ScoredLine) -> PlayedLine:
        joined = PlayedLine(line.boards[0], line.moves[:ply] + rest.line.moves)
        return self._finder.followed(ScoredLine(joined, rest.score), trusted=ply + TRUSTED_PLIES // 2).line

    def cashed_in(self, line: PlayedLine, winner: chess.Color, least_score: int, since: int = 1) -> PlayedLine | None:
        """With the winner's first winning capture that the line puts off, if that keeps this score for the winner."""
        for ply in range(since, min(len(line.moves), since + LATEST_CASHING)):
            board = line.boards[ply]
            if board.turn != winner:
                continue
            captures = winning_captures(board)
            if captures and line.moves[ply] not in captures:
                taking = self._finder.best(board, self._limit, captures)
                if taking.score >= least_score:
                    return self._branch(line, ply, taking)
        return None

    def _with_cheapest_defence(self, line: PlayedLine, ply: int, gain: Gain) -> PlayedLine:
        choices = self._finder.lines(line.boards[ply], self._limit, DEFENCES)
        margin = DEFENCE_MARGIN + round(DEFENCE_SHARE * abs(choices[0].score))
        least_score = choices[0].score - margin
        defences = [line]
        for choice in choices:
            if choice.score >= least_score and choice.line.moves[0] != line.moves[ply]:
                defence = self._branch(line, ply, choice)
                if points_won(defence, gain.winner, gain.start) < gain.points:
                    defence = self.cashed_in(defence, gain.winner, -choice.score - margin, ply + 1) or defence
                defences.append(defence)
        return min(defences, key=lambda defence: points_won(defence, gain.winner, gain.start))

    def is_sound(self, gain: Gain, line: PlayedLine, score: int) -> bool:
        """A fresh search where the count ends gives the winner about this score, so nobody has erred on the way."""
        end = line.boards[len(gain.line)]
        if gain.pace == Pace.AT_ONCE or end.is_game_over():
            return True
        found = self._finder.best(end, self._limit).score
        for_winner = found if end.turn == gain.winner else -found
        return abs(expected_points(for_winner) - expected_points(score)) <= LARGEST_DRIFT

    def sure_gain(self, line: PlayedLine, winner: chess.Color, start: int = 0) -> tuple[Gain, PlayedLine] | None:
        """What a side wins against the sound defence that gives least, with the line that shows it."""
        gain = gain_in(line, winner, start)
        first_defence = first_ply_of(line, winner) + 1
        for ply in range(first_defence, first_defence + 2 * DEFENDED_MOVES, 2):
            if gain and ply <= len(gain.line) and ply < len(line.moves):
                line = self._with_cheapest_defence(line, ply, gain)
                gain = gain_in(line, winner, start)
        return (gain, line) if gain else None
