"""Moves that deserve a word: the only one that holds, and a sound sacrifice."""

import chess

from chess_core.facts.attacks import exchange_on
from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points
from coach.review.judging.findings import OnlyMove, Sacrifice
from coach.review.judging.verdicts import LEAST_LOSS, Verdict, share_lost
from coach.review.lines.scores import DECIDED, moves_to_mate

LEVEL = 120  # Centipawns within which neither side is clearly better.
LEAST_SACRIFICE = 2
FEWEST_CHOICES = 4


def _best_exchange(board: chess.Board) -> int:
    return max((exchange_on(board, square) for square in chess.SquareSet(board.occupied_co[not board.turn])), default=0)


def sacrifice(line: PlayedLine, score: int) -> Sacrifice | None:
    """The line starts with a good move. It must offer the man that moves, and get no material back at once."""
    before, after, move = line.boards[0], line.boards[1], line.moves[0]
    is_needed = score < DECIDED or moves_to_mate(score) is not None
    if score < -LEVEL // 2 or not is_needed or move.promotion:
        return None
    gain = line.gain_at(1, before.turn)
    if exchange_on(after, move.to_square) - gain < LEAST_SACRIFICE:
        return None
    man = before.piece_type_at(move.from_square) or chess.PAWN
    for taking in after.generate_legal_moves(to_mask=chess.BB_SQUARES[move.to_square]):
        if points(man) - gain - _best_exchange(PlayedLine(after, [taking]).boards[-1]) >= LEAST_SACRIFICE:
            return Sacrifice(man)
    return None


def is_hard_to_find(line: PlayedLine, score: int) -> bool:
    """Not a plain capture, nor a flight from check or capture, nor a move in a game that is lost anyway."""
    board, move = line.boards[0], line.moves[0]
    if (
        score < -LEVEL
        or board.is_check()
        or board.legal_moves.count() < FEWEST_CHOICES
        or line.boards[1].is_checkmate()
    ):
        return False
    if move.promotion or (
        board.is_capture(move) and line.gain_at(1, board.turn) >= exchange_on(line.boards[1], move.to_square)
    ):
        return False
    passed = PlayedLine(board, [chess.Move.null()]).boards[-1]
    return exchange_on(passed, move.from_square) <= 0


def only_move(score: int, second_best: int) -> OnlyMove | None:
    if share_lost(score, second_best) < LEAST_LOSS[Verdict.MISTAKE] or second_best > LEVEL:
        return None
    return OnlyMove.HOLDS if score <= LEVEL else OnlyMove.KEEPS_ADVANTAGE
