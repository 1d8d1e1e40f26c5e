"""How one move is found: by the book, the tablebases, the fallback search, or the search at its set strength."""

import dataclasses
import random

import chess
from chess.engine import Limit

from chess_core.bridge import decode_move, recent_history
from eval.evaluator import Evaluator
from eval.weights.packing import pack_weights
from plywood_base.errors import InputError
from plywood_base.jit.records import erase
from uci_engine import fallback, options
from uci_engine.people.level import Level
from uci_engine.people.model import MoveModel
from uci_engine.people.player import FADE
from uci_engine.people.scoring import MOST_NODES, score_moves
from uci_engine.results import Line, Notice, Result, to_pov_score
from uci_engine.search.scores import DRAW, MATE
from uci_engine.settings import Settings, search_parameters
from uci_engine.textbook.player import think
from uci_engine.thinking.build import ENGINE_BUILD, PEOPLE_BUILD
from uci_engine.thinking.clock import TimeBudget, plan_budget
from uci_engine.thinking.job import Job, Probing
from uci_engine.thinking.running import Control
from uci_engine.thinking.searcher import Searcher
from uci_engine.thinking.strength import FULL_STRENGTH, elo_of_skill
from uci_engine.thinking.team import TeamSearch

PROBING_SHARE = 0.7  # Of the hard limit.


class Thinker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.searchers: list[Searcher] = []  # Empty until the compiled search is there.
        self.params = search_parameters(settings.weights)
        self.outdated = True  # The searchers have yet to hear of the settings.
        self.random = random.Random()
        self._contempt = 0  # White's, as the scores in the hash table have it.

    def forget(self) -> None:
        erase(self._settings.table)
        for searcher in self.searchers:
            searcher.forget()

    def plan(self, limit: Limit, turn: chess.Color) -> TimeBudget:
        overhead = self._settings.number(options.MOVE_OVERHEAD) / 1000
        return plan_budget(limit, turn, overhead, self._settings.flag(options.PONDER), self.params)

    def equip_searchers(self) -> None:
        settings = self._settings
        self.searchers = settings.searchers
        packed = pack_weights(settings.weights)
        for searcher in self.searchers:
            searcher.use_table(settings.table)
            searcher.use_weights(packed, settings.network)
            searcher.use_parameters(self.params)
            searcher.forget()
            searcher.state.selective = settings.flag(options.SELECTIVE)
        erase(settings.table)  # Its scores may be outdated, and new memory is slow until first written.
        self.outdated = False
        self.prepare_level()

    def think(self, job: Job, control: Control) -> Result:
        board, settings = job.board, self._settings
        if not any(board.generate_legal_moves()):
            line = Line([], to_pov_score(-MATE if board.is_check() else DRAW, board.turn), 0, 0, 0, 0.0)
            control.report(line)
            return Result(None, [line])
        try:
            if not job.is_analysis and settings.flag(options.OWN_BOOK) and settings.book:
                move = settings.book.choose(board, job.moves)
                if move:
                    control.report(Notice(f"book move {move}"))
                    return Result(move, [])
            job = self._consult_tablebases(job, control)
        except InputError as error:
            control.report(Notice(str(error)))

        algorithm = settings.text(options.ALGORITHM)
        if not self.searchers:
            if result := fallback.play_until_compiled(algorithm, job, control):
                return result
            self._take_over(job, control)
        if algorithm != "plywood":
            return think(algorithm, job, Evaluator(settings.weights), control)
        return self._search_compiled(job, control)

    def _take_over(self, job: Job, control: Control) -> None:
        """From the fallback search, during a move. The thinking time starts again, on the clock that is left."""
        self.equip_searchers()
        waited = control.clock_used()
        budget = self.plan(fallback.after_waiting(job.limit, waited), job.board.turn)
        control.budget, control.waited = TimeBudget(budget.soft, waited + budget.hard), control.elapsed()

    def _rating(self) -> int:
        settings = self._settings
        if settings.flag(options.LIMIT_STRENGTH):
            return settings.number(options.ELO)
        return elo_of_skill(settings.number(options.SKILL_LEVEL))

    def _is_limited(self, job: Job) -> bool:
        """A problem is solved at full strength, whatever the level."""
        return self._rating() < FULL_STRENGTH and job.limit.mate is None

    def _move_model(self) -> MoveModel:
        PEOPLE_BUILD.load()
        return self._settings.people

    def prepare_level(self) -> None:
        """Before any clock runs."""
        if self._rating() < FADE[-1] and ENGINE_BUILD.loaded:
            self._move_model()

    def _apply_contempt(self, job: Job) -> None:
        own = 0 if job.is_analysis else self._settings.number(options.CONTEMPT)
        for_white = own if job.board.turn == chess.WHITE else -own
        if for_white != self._contempt:
            erase(self._settings.table)
        self._contempt = for_white
        for searcher in self.searchers:
            searcher.use_contempt(for_white)

    def _consult_tablebases(self, job: Job, control: Control) -> Job:
        settings = self._settings
        if not settings.tablebases or self._is_limited(job) or job.limit.mate is not None:
            return job
        most_men, fifty_move_rule = settings.number(options.SYZYGY_LIMIT), settings.flag(options.SYZYGY_50_MOVES)
        ranking = None
        if job.board.occupied.bit_count() <= most_men:
            ranking = settings.tablebases.rank_moves(
                job.board,
                job.moves or list(job.board.legal_moves),
                job.line_count,
                fifty_move_rule,
                lambda: control.stopped or control.elapsed() > control.budget.hard * PROBING_SHARE,
            )
        if ranking:
            job = dataclasses.replace(job, moves=ranking.moves, ranking=ranking)
        if ranking and not ranking.needs_search:  # All moves would score alike, and the search could not choose.
            return job
        probing = Probing(
            settings.tablebases.table_set, most_men, settings.number(options.SYZYGY_DEPTH), fifty_move_rule
        )
        return dataclasses.replace(job, probing=probing)

    def _search_compiled(self, job: Job, control: Control) -> Result:
        main = self.searchers[0]
        self._apply_contempt(job)
        main.state.noise = 0
        if self._is_limited(job):
            return Level(self._rating(), main, self._move_model, self.random).play(job, control)
        return TeamSearch(self.searchers, job, control).run()

    def move_chances(self, board: chess.Board, rating: int) -> dict[chess.Move, float]:
        """That a person of that rating plays each move. Empty where the position is too wild to score."""
        model, searcher = self._move_model(), self.searchers[0]
        moves = searcher.set_history(*recent_history(board))
        searcher.state.noise = 0
        searcher.begin(MOST_NODES)
        if not (scored := score_moves(searcher, board, moves, rating)):
            return {}
        chances = model.chances(scored.situation, scored.choices).tolist()
        return {decode_move(move, board.chess960): chance for move, chance in zip(moves, chances, strict=True)}
