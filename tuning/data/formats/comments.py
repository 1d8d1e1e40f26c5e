"""Engines' scores in the comments of games."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import chess
import chess.pgn

from chess_core.constants import PLAIN_MATE
from plywood_base.errors import InputError
from tuning.data.formats.conventions import PointOfView

NUMBER = r"(?P<sign>[-+]?)(?:(?P<mate>[M#][-+]?\d+)|(?P<number>\d+(?:\.\d+|,\d\d(?!\d))?))"
IN_PAWNS = r"[-+]?(?:M|\d+\.|\d+,\d\d(?!\d))"
CLEAR_SCORE, FEWEST_VOTES, AGREEMENT = 50, 10, 0.8


class Spelling(NamedTuple):
    example: str
    pattern: re.Pattern[str]
    view: PointOfView  # Unless the scores show otherwise.
    may_be_centipawns: bool
    is_after_move: bool = False  # An annotator scores the position that a move leads to, and a player the one it had.


SPELLINGS = (
    Spelling("[%eval 0.31,12]", re.compile(rf"\[%eval\s+{NUMBER}\s*[,/]\s*\d+\s*\]"), PointOfView.WHITE, True, True),
    Spelling("[%eval 0.31]", re.compile(rf"\[%eval\s+{NUMBER}\s*\]"), PointOfView.WHITE, False, True),
    Spelling("wv=0.31", re.compile(rf"\bwv=(?>{NUMBER})(?=[\s,]|$)"), PointOfView.WHITE, False),
    Spelling("+0.31 12/19", re.compile(rf"^{NUMBER}\s+\d+/\d+(?=[\s,]|$)"), PointOfView.MOVER, True),
    Spelling("+0.31/12", re.compile(rf"^(?:\([^)]*\)\s*)?(?!1/2\b){NUMBER}/\d+(?=[\s,]|$)"), PointOfView.MOVER, True),
    Spelling("0.31", re.compile(rf"^(?={IN_PAWNS})(?>{NUMBER})(?=[\s,]|$)"), PointOfView.WHITE, False),
)
LOOKS_LIKE_SCORE = re.compile(r"%eval|^\(?[-+]\d|\d[.,]\d+/\d|\b(?:ev|eval|score|cp)\b[=: ]+[-+]?\d", re.IGNORECASE)


class CommentScore(NamedTuple):
    spelling: Spelling
    value: float
    is_whole: bool  # It has no decimal point.


def comment_of(node: chess.pgn.GameNode) -> str:
    return " ".join(" ".join(node.comments).split())


def _score_in(node: chess.pgn.GameNode) -> CommentScore | None:
    comment = comment_of(node)
    for spelling in SPELLINGS if comment else ():
        if found := spelling.pattern.search(comment):
            sign = -1 if "-" in found["sign"] + (found["mate"] or "") else 1
            if found["mate"]:
                return CommentScore(spelling, sign * PLAIN_MATE, is_whole=False)
            number = found["number"].replace(",", ".")
            return CommentScore(spelling, sign * float(number), is_whole="." not in number)
    return None


Votes = Counter[tuple[Spelling, PointOfView]]


def _likeliest_view(spelling: Spelling, votes: Votes) -> PointOfView:
    total = sum(votes[spelling, view] for view in PointOfView)
    likeliest = max(PointOfView, key=lambda view: votes[spelling, view])
    if total < FEWEST_VOTES:
        return spelling.view
    if likeliest != spelling.view and votes[spelling, likeliest] < AGREEMENT * total:
        raise InputError(f"cannot tell whose side scores like {{{spelling.example}}} are from; give --scores-from")
    return likeliest


def has_unread_score(node: chess.pgn.ChildNode) -> bool:
    return bool(LOOKS_LIKE_SCORE.search(comment_of(node))) and not _score_in(node)


@dataclass(frozen=True)
class ScoreConventions:
    """How one file's scores are meant, for each spelling that its first games have."""

    views: dict[Spelling, PointOfView]
    in_pawns: frozenset[Spelling]  # Some of their scores have a decimal point.
    told: PointOfView | None

    @staticmethod
    def of(games: Iterable[chess.pgn.Game], told: PointOfView | None) -> "ScoreConventions":
        """Scores for White keep their sign from move to move, and scores for the mover change it."""
        scores = [list(map(_score_in, game.mainline())) for game in games]
        found = [score for game in scores for score in game if score]
        in_pawns = frozenset(score.spelling for score in found if not score.is_whole and abs(score.value) != PLAIN_MATE)
        votes = ScoreConventions({}, in_pawns, told)._votes(scores)
        spellings = dict.fromkeys(score.spelling for score in found)
        views = {spelling: told or _likeliest_view(spelling, votes) for spelling in spellings}
        return ScoreConventions(views, in_pawns, told)

    def _votes(self, games: list[list[CommentScore | None]]) -> Votes:
        votes = Votes()
        for first, second in (pair for game in games for pair in pairwise(game)):
            if first and second and first.spelling == second.spelling:
                is_clear = min(abs(self._centipawns(first)), abs(self._centipawns(second))) >= CLEAR_SCORE
                view = PointOfView.WHITE if first.value * second.value > 0 else PointOfView.MOVER
                votes[first.spelling, view] += is_clear
        return votes

    def _is_centipawns(self, spelling: Spelling) -> bool:
        return spelling.may_be_centipawns and spelling not in self.in_pawns

    def _centipawns(self, score: CommentScore) -> int:
        return round(score.value * (1 if score.is_whole and self._is_centipawns(score.spelling) else 100))

    def _for_writer(self, score: CommentScore, writer: chess.Color) -> int:
        view = self.told or self.views.get(score.spelling, score.spelling.view)
        return self._centipawns(score) * (1 if view == PointOfView.MOVER or writer == chess.WHITE else -1)

    def score_for(self, mover: chess.Color, node: chess.pgn.ChildNode) -> int | None:
        """Of the position before the node's move."""
        own, earlier = _score_in(node), _score_in(node.parent)
        if own and not own.spelling.is_after_move:
            return self._for_writer(own, mover)
        if earlier and earlier.spelling.is_after_move:
            return -self._for_writer(earlier, not mover)
        return None

    def _describe(self, spelling: Spelling) -> str:
        if self._is_centipawns(spelling):
            return f"scores like {{{spelling.example.replace('0.', '')}}} are centipawns"
        return f"scores like {{{spelling.example}}} are pawns"

    def __str__(self) -> str:
        return "; ".join(f"{self._describe(spelling)} for {view.side}" for spelling, view in self.views.items())
