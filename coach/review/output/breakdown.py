"""Where a player loses points."""

from collections import defaultdict
from collections.abc import Iterator

import chess
import chess.pgn

from chess_core.facts.stage import Stage, stage_of
from coach.review.judging.findings import Finding
from coach.review.judging.openings import opening_of
from coach.review.output.wording import KINDS
from coach.wording import side_name
from plywood_base.listings import Listing

PHASE, COLOUR, OPENING, KIND, TIME_LEFT = GROUPINGS = ("phase", "colour", "opening", "kind of mistake", "time left")
TIME_BANDS = {"over 5 minutes": 300, "1 to 5 minutes": 60, "10 to 60 seconds": 10, "under 10 seconds": 0}
MOST_OPENINGS = 10


def known_tags(game: chess.pgn.Game, *names: str) -> list[str]:
    return [game.headers[name] for name in names if game.headers.get(name, "").strip("?.- ")]


def _opening(game: chess.pgn.Game) -> str:
    if named := known_tags(game, "Opening")[:1] or known_tags(game, "ECO"):
        return named[0].partition(":")[0]  # Lichess puts the variation after a colon.
    if opening := opening_of(game):
        return opening.family
    return "no known opening"


class Breakdown:
    def __init__(self) -> None:
        self._losses = {grouping: defaultdict[str, list[float]](list) for grouping in GROUPINGS}

    def add_game(self, game: chess.pgn.Game, findings: list[Finding]) -> None:
        board, opening = game.board(), _opening(game)
        for node, finding in zip(game.mainline(), findings, strict=False):
            groups = {PHASE: stage_of(board), COLOUR: side_name(board.turn), OPENING: opening}
            if finding.fault:
                groups[KIND] = KINDS[finding.fault.kind]
            if (seconds := node.clock()) is not None:
                groups[TIME_LEFT] = next(band for band, least in TIME_BANDS.items() if max(seconds, 0) >= least)
            for grouping, name in groups.items():
                if finding.loss is not None:
                    self._losses[grouping][name].append(finding.loss)
            board.push(node.move)

    def listings(self) -> Iterator[Listing]:
        orders = {PHASE: tuple(Stage), TIME_LEFT: tuple(TIME_BANDS)}
        for grouping, losses in self._losses.items():
            totals = {name: sum(own) for name, own in losses.items()}
            names = orders.get(grouping) or sorted(totals, key=totals.__getitem__, reverse=True)
            if grouping == OPENING:
                names = names[:MOST_OPENINGS]
            rows = [
                [name, str(len(losses[name])), f"{totals[name]:.2f}", f"{totals[name] / len(losses[name]):.3f}"]
                for name in names
                if name in totals
            ]
            if rows:
                yield Listing(f"By {grouping}", [grouping, "moves", "points lost", "per move"], rows)
