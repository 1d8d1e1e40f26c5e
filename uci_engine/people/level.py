"""One move below full strength: by the model of people's moves where it can be used, or else by a limited search."""

import dataclasses
import random
from collections.abc import Callable

import chess

from uci_engine.people.model import MoveModel
from uci_engine.people.player import is_dithering, playing_chances, plays_by_model
from uci_engine.people.scoring import DEEP_PLIES, MOST_NODES, score_within_limits
from uci_engine.results import Notice, Result
from uci_engine.thinking.job import Job
from uci_engine.thinking.running import Control
from uci_engine.thinking.searcher import Searcher
from uci_engine.thinking.strength import Handicap, handicap_against_lone_king, handicap_for
from uci_engine.thinking.team import TeamSearch

# With less time, or fewer nodes for each legal move, the model could not score the moves.
SECONDS_TO_SCORE, NODES_TO_SCORE = 0.03, 8
TECHNIQUE = Handicap(nodes=30_000, noise=0)  # For a won game in which the model makes no progress.


@dataclasses.dataclass(frozen=True)
class Level:
    rating: int
    searcher: Searcher
    load_model: Callable[[], MoveModel]
    rng: random.Random

    def play(self, job: Job, control: Control) -> Result:
        if _faces_lone_king(job.board):  # That takes a plan, which a model of single moves does not have.
            return self._search(job, control, handicap_against_lone_king(self.rating, job.board))
        if _can_score_moves(job, control) and plays_by_model(self.rating, self.rng):
            try:
                return self._play_like_a_person(job, control)
            except Exception as error:  # The search can still give a move.
                control.report(Notice(f"the move model failed, so a search plays this move: {error!r}"))
        return self._search(job, control, handicap_for(self.rating))

    def _search(self, job: Job, control: Control, handicap: Handicap) -> Result:
        state = self.searcher.state
        state.noise = handicap.noise
        state.noise_seed = self.rng.getrandbits(63) | 1
        return TeamSearch([self.searcher], _within_nodes(job, handicap.nodes), control).run()

    def _play_like_a_person(self, job: Job, control: Control) -> Result:
        model = self.load_model()
        team = TeamSearch([self.searcher], _within_nodes(job, MOST_NODES), control)
        team.listen_for_stop()
        max_depth = DEEP_PLIES if job.limit.depth is None else job.limit.depth
        scored = score_within_limits(self.searcher, job.board, team.moves, self.rating, max_depth)
        if scored is None or is_dithering(job.board, scored):
            if job.limit.nodes is not None:
                job = _within_nodes(job, job.limit.nodes - self.searcher.nodes)
            return self._search(job, control, TECHNIQUE)

        chances = playing_chances(model, job.board, scored, self.rating)
        (chosen,) = self.rng.choices(scored.lines, chances.tolist())
        others = sorted((line for line in scored.lines if line is not chosen), key=lambda line: -line.score)
        shown = [line._replace(depth=chosen.depth) for line in (chosen, *others)]
        lines = team.reporter.report_last(shown[: job.line_count])
        return Result(lines[0].pv[0], lines)


def _faces_lone_king(board: chess.Board) -> bool:
    return board.occupied_co[not board.turn].bit_count() == 1


def _can_score_moves(job: Job, control: Control) -> bool:
    if job.is_analysis or control.stopped or control.budget.hard < SECONDS_TO_SCORE:
        return False
    return job.limit.nodes is None or job.limit.nodes >= NODES_TO_SCORE * job.board.legal_moves.count()


def _within_nodes(job: Job, nodes: int) -> Job:
    if job.limit.nodes is not None:
        nodes = min(nodes, job.limit.nodes)
    return dataclasses.replace(job, limit=dataclasses.replace(job.limit, nodes=nodes))
