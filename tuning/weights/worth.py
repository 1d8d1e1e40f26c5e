"""What a man, a square or a passed pawn is worth to the whole evaluation.

Many terms know of each, so no one table tells. It is measured by changing a position, and scoring it again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from chess_core.facts.pawns import is_passed
from eval.evaluator import Evaluator
from eval.terms import Theme

FEWEST_PLACINGS = 4  # On a square. Fewer say too little.
BALANCING_ROUNDS = 10


class PassedPawnWorth(NamedTuple):
    rank: int
    whole: float  # In centipawns.
    for_being_passed: float  # The part that the terms of passed pawns give.
    pawns: int  # How many were measured.


class Removal(NamedTuple):
    board: chess.Board
    square: chess.Square
    without: chess.Board


def _removals(boards: Iterable[chess.Board], kind: chess.PieceType) -> Iterator[Removal]:
    """Each man of this kind that can be taken off without a check. Black's are turned into White's."""
    for board in (seen for one in boards for seen in (one, one.mirror())):
        for square in board.pieces(kind, chess.WHITE):
            without = board.copy(stack=False)
            without.remove_piece_at(square)
            without.ep_square = None
            if not (without.is_check() or without.was_into_check()):
                yield Removal(board, square, without)


def man_worth(evaluator: Evaluator, boards: list[chess.Board], kind: chess.PieceType) -> float:
    """The mean of what the score drops by when such a man is taken off."""
    whole, _, fewer = zip(*_removals(boards, kind), strict=True)
    return float(np.mean(evaluator.scores(whole) - evaluator.scores(fewer)))


def _reachable(kind: chess.PieceType, square: chess.Square) -> chess.Bitboard:
    """Another file would change a pawn structure, and the other colour would break up a bishop pair."""
    if kind == chess.PAWN:
        return chess.BB_FILES[chess.square_file(square)] & ~chess.BB_BACKRANKS
    if kind == chess.BISHOP:
        return chess.BB_LIGHT_SQUARES if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES
    return chess.BB_ALL


def _placings(without: chess.Board, kind: chess.PieceType, origin: chess.Square) -> dict[chess.Square, chess.Board]:
    """The man on each free square where he is not attacked, and gives no check."""
    placings, man = {}, chess.Piece(kind, chess.WHITE)
    enemy_king = without.pieces_mask(chess.KING, chess.BLACK)
    for square in chess.scan_forward(_reachable(kind, origin) & ~without.occupied):
        if not without.is_attacked_by(chess.BLACK, square):
            board = without.copy(stack=False)
            board.set_piece_at(square, man)
            if not board.attacks_mask(square) & enemy_king:
                placings[square] = board
    return placings


def _square_effects(gains: NDArray[np.float64]) -> NDArray[np.float64]:
    """Split each gain into a part for its row and one for its square, as the rows differ in the squares they have."""
    known = np.ma.masked_invalid(gains)
    by_square = known.mean(axis=0)
    for _ in range(BALANCING_ROUNDS):
        by_row = (known - by_square).mean(axis=1, keepdims=True)
        by_square = (known - by_row).mean(axis=0)
    effects = np.where(known.count(axis=0) >= FEWEST_PLACINGS, by_square.filled(np.nan), np.nan)
    return np.asarray(effects - np.nanmedian(effects))


def square_worths(evaluator: Evaluator, boards: list[chess.Board], kind: chess.PieceType) -> NDArray[np.float64]:
    """For White's man on each square, in centipawns above his median square. NaN where he can seldom stand."""
    removals = list(_removals(boards, kind))
    gains = np.full((len(removals), len(chess.SQUARES)), np.nan)
    for row, (board, origin, without) in enumerate(removals):
        placings = _placings(without, kind, origin)
        # Pawns of different files share no square, so only the score without them can compare them.
        scores = evaluator.scores([without if kind == chess.PAWN else board, *placings.values()])
        gains[row, list(placings)] = scores[1:] - scores[0]
    return _square_effects(gains)


def passed_pawn_worths(evaluator: Evaluator, boards: list[chess.Board]) -> list[PassedPawnWorth]:
    wholes, parts = defaultdict[int, list[float]](list), defaultdict[int, list[float]](list)
    for board, square, without in _removals(boards, chess.PAWN):
        if not is_passed(board, square):
            continue
        rank = chess.square_rank(square)
        its_own = [one for one in evaluator.components(board) if one.men == chess.BB_SQUARES[square]]
        wholes[rank].append(evaluator.for_white(board) - evaluator.for_white(without))
        parts[rank].append(sum(one.value for one in its_own if one.theme == Theme.PASSED_PAWNS))
    return [PassedPawnWorth(rank, fmean(wholes[rank]), fmean(parts[rank]), len(parts[rank])) for rank in sorted(parts)]
