"""A review as data: for the API, and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import chess
import chess.pgn
from chess.engine import Limit, PovScore

from coach.review.judging.findings import Finding, of_side, with_boards
from coach.review.judging.openings import NamedOpening, opening_of
from coach.review.judging.review import Reviewer
from coach.review.judging.summary import Summary
from coach.review.lines.scores import as_pov_score
from coach.review.output.phrases import why
from coach.review.output.wording import describe
from coach.review.reasons.claims import Claim, claim_as_json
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
    claim: dict[str, Any] | None = None  # What the reason or the praise says of the board, as JSON has it.


@dataclass(frozen=True)
class GameReview:
    opening: NamedOpening | None
    accuracy: dict[chess.Color, float | None]
    moves: list[MoveReview]


def _claim_of(finding: Finding) -> Claim | None:
    return finding.fault.reason.claim if finding.fault and finding.fault.reason else finding.praise


def _move_review(board: chess.Board, move: chess.Move, finding: Finding) -> MoveReview:
    claim = _claim_of(finding)
    review = MoveReview(
        move=move,
        san=board.san(move),
        score=as_pov_score(finding.score),
        loss=finding.loss,
        best=finding.best,
        best_score=None if finding.best_score is None else as_pov_score(finding.best_score),
        comment=describe(board, finding),
        claim=claim_as_json(board, claim) if claim else None,
    )
    if not (fault := finding.fault):
        return review
    return replace(
        review,
        verdict=fault.verdict.value,
        kind=fault.kind.value,
        reason=why(board, fault.reason) if fault.reason else None,
        good=fault.good,
        found_by=fault.difficulty.share if fault.difficulty else None,
    )


def game_review(game: chess.pgn.Game, findings: Sequence[Finding]) -> GameReview:
    accuracy = {side: Summary("").add_game(of_side(game, findings, side)).accuracy for side in chess.COLORS}
    return GameReview(opening_of(game), accuracy, [_move_review(*ply) for ply in with_boards(game, findings)])


def review_game(engine: Engine, game: chess.pgn.Game, limit: Limit, rating: int | None) -> GameReview:
    return game_review(game, list(Reviewer(engine, limit, rating).review(game)))


def _plain(value: object) -> object:
    if isinstance(value, PovScore):
        return {"mate": value.white().mate()} if value.is_mate() else {"cp": value.white().score()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.uci() if isinstance(value, chess.Move) else value


def as_json(number: int, game: chess.pgn.Game, findings: Sequence[Finding]) -> dict[str, Any]:
    """`number` is the game's place in its file, from 1."""
    review = game_review(game, findings)
    return {
        "number": number,
        "error": None,
        "tags": dict(game.headers),
        "opening": review.opening and asdict(review.opening),
        "accuracy": {chess.COLOR_NAMES[side]: share for side, share in review.accuracy.items()},
        "moves": [{name: _plain(value) for name, value in vars(move).items()} for move in review.moves],
    }


def unread_as_json(number: int, tags: Mapping[str, str], error: Exception) -> dict[str, Any]:
    """A game that could not be read has the same keys, and no moves."""
    accuracy = dict.fromkeys(chess.COLOR_NAMES)
    return {
        "number": number,
        "error": str(error),
        "tags": dict(tags),
        "opening": None,
        "accuracy": accuracy,
        "moves": [],
    }
