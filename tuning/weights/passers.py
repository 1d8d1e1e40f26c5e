"""What a passed pawn is worth, over all the terms that know of it."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

import chess

from eval.evaluator import Evaluator
from eval.terms import PASSED
from eval.weights.file import Weights
from plywood_base.listings import Listing


def passed_pawn_listings(weights: Weights, boards: Iterable[chess.Board]) -> list[Listing]:
    evaluator, by_rank = Evaluator(weights), defaultdict[int, list[tuple[float, float]]](list)
    for board in boards:
        components = evaluator.components(board)
        for pawn in (component.men for component in components if component.subject.topic == PASSED.name):
            square, without = chess.lsb(pawn), board.copy(stack=False)
            sign = 1 if board.color_at(square) else -1
            without.remove_piece_at(square)
            terms = sum(one.value for one in components if one.men == pawn and one.theme == PASSED.theme)
            rank = chess.square_rank(square if sign > 0 else chess.square_mirror(square))
            by_rank[rank].append((sign * terms, sign * (evaluator.for_white(board) - evaluator.for_white(without))))
    rows = [
        [chess.RANK_NAMES[rank], str(len(found)), *(f"{fmean(column):z.0f}" for column in zip(*found, strict=True))]
        for rank, found in sorted(by_rank.items())
    ]
    return (
        [Listing("A passed pawn in total", ["rank", "pawns", "for being passed", "whole pawn"], rows)] if rows else []
    )
