"""A review as data: for the API, as JSON, and as puzzles."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import chess
import chess.pgn
from chess.engine import Limit, PovScore

from coach.review.judging.findings import Finding
from coach.review.judging.openings import Opening, opening_of
from coach.review.judging.review import Reviewer
from coach.review.judging.summary import Summary
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import as_pov_score
from coach.review.output.wording import describe, why
from uci_engine.engine import Engine

JSON_VERSION = 1


@dataclass(frozen=True)
class MoveReview:
    move: chess.Move
    san: str
    score: PovScore  # After the move.
    loss: float | None  # The share of a point. None for a move that is not judged.
    best: list[chess.Move]  # The best line before the move.
    best_score: PovScore | None
    comment: str
    # For a move that is blamed.
    verdict: str | None = None
    kind: str | None = None
    reason: str | None = None
    good: list[chess.Move] | None = None
    found_by: float | None = None  # The share of players of that rating who would find a good move.


@dataclass(frozen=True)
class GameReview:
    opening: Opening | None
    accuracy: dict[chess.Color, float | None]
    moves: list[MoveReview]


def _move_review(board: chess.Board, move: chess.Move, finding: Finding) -> MoveReview:
    best_score = None if finding.best_score is None else as_pov_score(finding.best_score)
    score, comment = as_pov_score(finding.score), describe(board, finding)
    review = MoveReview(move, board.san(move), score, finding.loss, finding.best, best_score, comment)
    if not (fault := finding.fault):
        return review
    reason, share = why(board, fault.reason) or None, fault.difficulty.share if fault.difficulty else None
    kind, verdict = fault.reason.kind.value, fault.verdict.value
    return replace(review, verdict=verdict, kind=kind, reason=reason, good=fault.good, found_by=share)


def _plies(game: chess.pgn.Game, findings: Sequence[Finding]) -> Iterator[tuple[chess.Board, chess.Move, Finding]]:
    board = game.board()
    for move, finding in zip(game.mainline_moves(), findings, strict=False):
        yield board, move, finding
        board.push(move)


def game_review(game: chess.pgn.Game, findings: Sequence[Finding]) -> GameReview:
    accuracy = {side: Summary("").add_game(findings[side != game.turn() :: 2]).accuracy for side in chess.COLORS}
    return GameReview(opening_of(game), accuracy, [_move_review(*ply) for ply in _plies(game, findings)])


def review_game(engine: Engine, game: chess.pgn.Game, limit: Limit, rating: int | None) -> GameReview:
    return game_review(game, list(Reviewer(engine, limit, rating).review(game)))


def _plain(value: object) -> object:
    if isinstance(value, PovScore):
        return {"mate": value.white().mate()} if value.is_mate() else {"cp": value.white().score()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.uci() if isinstance(value, chess.Move) else value


def as_json(game: chess.pgn.Game, findings: Sequence[Finding]) -> dict[str, Any]:
    review = game_review(game, findings)
    return {
        "tags": dict(game.headers),
        "opening": review.opening and asdict(review.opening),
        "accuracy": {chess.COLOR_NAMES[side]: share for side, share in review.accuracy.items()},
        "moves": [{name: _plain(value) for name, value in vars(move).items()} for move in review.moves],
    }


def puzzles(game: chess.pgn.Game, findings: Sequence[Finding]) -> Iterator[tuple[float, chess.pgn.Game]]:
    """One for each fault but an inaccuracy, with the share of players who would solve it."""
    for board, move, finding in _plies(game, findings):
        if (fault := finding.fault) and fault.verdict != Verdict.INACCURACY:
            puzzle = chess.pgn.Game({tag: game.headers[tag] for tag in chess.pgn.TAG_ROSTER if tag in game.headers})
            puzzle.headers["Result"] = "*"
            puzzle.setup(board.copy(stack=False))
            puzzle.add_line(finding.best)
            for other in fault.good[1:]:
                puzzle.add_variation(other, comment="About as good.")
            puzzle.add_variation(move, comment=f"Played in the game. {describe(board, replace(finding, left=None))}")
            yield fault.difficulty.share if fault.difficulty else 0, puzzle
