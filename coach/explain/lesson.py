"""What `explain` opens with: a position's concepts, or what a move changes in them."""

from collections import defaultdict
from dataclasses import dataclass, replace

import chess

from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.concepts.valuing import find_concepts
from coach.explain.assessment import assess
from coach.explain.evaluation import Evaluation, rest_of
from coach.explain.summary import MOST_REASONS, game_over, tactic_sentence
from coach.wording import side_name
from eval.explain.parts import DIGITS
from uci_engine.engine import Engine

SMALLEST_NEWS = 3  # Centipawns.


@dataclass(frozen=True)
class Lesson:
    summary: str
    concepts: list[Sighting]
    total: int
    is_over: bool
    tempo: int = 0  # What a move's total owes to the turn passing. It is no part of the lesson.

    @property
    def rest(self) -> float:
        return rest_of(self.total, self.concepts)

    def as_json(self) -> dict[str, object]:
        concepts = [concept.as_json() for concept in self.concepts]
        return {"summary": self.summary, "concepts": concepts, "rest": self.rest, "tempo": self.tempo}


def of_position(engine: Engine, board: chess.Board) -> Lesson:
    evaluation = Evaluation.of(engine.evaluator(), board)
    return Lesson(evaluation.summary, evaluation.concepts, evaluation.total, bool(game_over(board)))


def _identity(found: Sighting, move: chess.Move | None = None) -> tuple[object, ...]:
    """A concept is the same though its man has moved."""
    seen = found
    men = seen.men
    if move and men & chess.BB_SQUARES[move.from_square]:
        men = men ^ chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
    if seen.concept in (table.EXTRA, table.DEVELOPMENT, table.ATTACKERS, table.ISLANDS, table.SIMPLIFIED):
        return found.colour, seen.concept, seen.grade if seen.concept == table.EXTRA else 0
    return found.colour, seen.concept, men


def _summed(found: list[Sighting], move: chess.Move | None = None) -> dict[tuple[object, ...], Sighting]:
    values = defaultdict[tuple[object, ...], float](float)
    for one in found:
        values[_identity(one, move)] += one.value
    return {_identity(one, move): replace(one, value=values[_identity(one, move)]) for one in found}


def _change(board: chess.Board, found: Sighting, words: str, value: float) -> Sighting:
    return replace(found, value=round(value, DIGITS))


def _changes(engine: Engine, board: chess.Board, move: chess.Move, later: chess.Board) -> list[Sighting]:
    old, changes = _summed(find_concepts(engine.evaluator(), board), move), []
    for identity, new in _summed(find_concepts(engine.evaluator(), later)).items():
        earlier = old.pop(identity, None)
        value = new.value - (earlier.value if earlier else 0)
        words = "now has" if not earlier else "has more of" if value * new.value > 0 else "has less of"
        changes.append(_change(later, new, words, value))
    changes += [_change(board, gone, "no longer has", -gone.value) for gone in old.values()]
    return sorted((change for change in changes if change.value), key=lambda change: -abs(change.value))


def _news(title: str, changes: list[Sighting], sign: int) -> str:
    names = [change.name for change in changes if sign * change.value >= SMALLEST_NEWS][:MOST_REASONS]
    return f"{title}: {'; '.join(names)}." if names else ""


def of_move(engine: Engine, board: chess.Board, move: chess.Move) -> Lesson:
    evaluator, later = engine.evaluator(), board.copy()
    later.push(move)
    total, played = evaluator.for_white(later) - evaluator.for_white(board), board.variation_san([move])
    if over := game_over(later):
        return Lesson(f"After {played}, {over}", [], total, is_over=True)
    everything = _changes(engine, board, move, later)
    changes = [change for change in everything if change.key != table.TEMPO.key]
    tempo = round(sum(change.value for change in everything if change.key == table.TEMPO.key))
    sign = 1 if board.turn == chess.WHITE else -1
    gain = sign * (total - tempo) / 100
    verb = "gains" if gain >= 0 else "costs"
    opening = f"{played} {verb} {side_name(board.turn)} {abs(gain):.2f} pawns, with the tempo left out."
    news = " ".join(filter(None, [_news("For it", changes, sign), _news("Against it", changes, -sign)]))
    tactic = tactic_sentence(later, assess(evaluator, later).tactic)
    summary = " ".join(filter(None, [opening, news or "It changes little that a book has a name for.", tactic]))
    return Lesson(summary, changes, total, is_over=False, tempo=tempo)
