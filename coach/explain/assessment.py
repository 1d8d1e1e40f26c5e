"""The facts that a summary states."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import chess
import chess.engine

from chess_core.bridge import decode_move, recent_history
from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.concepts.valuing import find_concepts
from eval.evaluator import Evaluator
from uci_engine.results import to_pov_score
from uci_engine.search.parameters import PARAMETERS
from uci_engine.thinking.quick import lone_searcher

NODES = 30_000
TACTICAL_SWING = 120  # Centipawns between the score and the search.
DECIDED = 600  # Beyond it on the same side, only a mate is news.
DRAWISH_SCALE = 0.5
FORCING_PLIES = 3
SMALLEST_REASON = 5
MINOR_GRADES = {chess.KNIGHT - chess.PAWN, chess.BISHOP - chess.PAWN}


class Tactic(NamedTuple):
    line: list[chess.Move]
    score: chess.engine.PovScore


@dataclass(frozen=True)
class Assessment:
    board: chess.Board
    total: int  # For White.
    found: list[Sighting]  # Largest first.
    is_drawish: bool
    tactic: Tactic | None


def without_twins(found: Iterable[Sighting]) -> list[Sighting]:
    """What both sides have alike cancels. The rest comes largest first."""
    kept = defaultdict[tuple[str, tuple[int, ...], float], list[Sighting]](list)
    for one in found:
        likeness = one.concept.key, one.grade
        if twins := kept[*likeness, -one.value]:
            twins.pop(0)
        elif one.value:
            kept[*likeness, one.value].append(one)
    return sorted((one for ones in kept.values() for one in ones), key=lambda one: -abs(one.value))


def _is_matched(extra: Sighting, found: list[Sighting]) -> bool:
    """Knights against as many bishops are no lead in material."""
    theirs = (one for one in found if one.concept == table.EXTRA and one.colour != extra.colour)
    return any({*seen.grade, *extra.grade} == MINOR_GRADES and seen.amount == extra.amount for seen in theirs)


def reasons_for(side: chess.Color, found: list[Sighting]) -> list[Sighting]:
    """For each concept that favours the side on balance, its largest case. Material comes first, and all of it."""
    sign, balance = 1 if side == chess.WHITE else -1, defaultdict[str, float](float)
    for one in found:
        balance[one.concept.key] += sign * one.value
    favourable = [one for one in found if sign * one.value > 0 and one.concept != table.TEMPO]
    material = [one for one in favourable if one.concept == table.EXTRA and not _is_matched(one, found)]
    largest = {one.concept.key: one for one in reversed(favourable) if one.concept != table.EXTRA}
    sizes = {key: min(balance[key], sign * one.value) for key, one in largest.items()}
    return material + [
        largest[key] for key in sorted(sizes, key=lambda key: -sizes[key]) if sizes[key] >= SMALLEST_REASON
    ]


def _is_forcing(board: chess.Board, line: list[chess.Move]) -> bool:
    board = board.copy(stack=False)
    for move in line[:FORCING_PLIES]:
        if board.is_check() or board.is_capture(move) or move.promotion:
            return True
        board.push(move)
    return board.is_check()


def _tactic(evaluator: Evaluator, board: chess.Board, total: int) -> Tactic | None:
    searcher = lone_searcher(evaluator.packed, {name: parameter.default for name, parameter in PARAMETERS.items()})
    moves = searcher.set_history(*recent_history(board))
    searcher.begin(NODES)
    for _ in searcher.deepen(moves):
        pass
    best = searcher.lines[0]
    line, score = [decode_move(move, board.chess960) for move in best.moves], to_pov_score(best.score, board.turn)
    searched = score.white().score()
    if searched is None:
        return Tactic(line, score)
    is_decided = min(searched, total) >= DECIDED or max(searched, total) <= -DECIDED
    is_news = abs(searched - total) >= TACTICAL_SWING and not is_decided
    return Tactic(line, score) if is_news and _is_forcing(board, line) else None


def concepts_of(evaluator: Evaluator, board: chess.Board) -> list[Sighting]:
    """None, where there is no move."""
    return without_twins(find_concepts(evaluator, board)) if any(board.legal_moves) else []


def assess(evaluator: Evaluator, board: chess.Board) -> Assessment:
    total = evaluator.for_white(board)
    tactic = _tactic(evaluator, board, total) if any(board.legal_moves) else None
    is_drawish = bool(evaluator.factors(board).sum() < DRAWISH_SCALE)
    return Assessment(board, total, concepts_of(evaluator, board), is_drawish, tactic)
