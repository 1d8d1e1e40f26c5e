"""Lazy SMP: searchers on real threads that share a hash table, and what they do for one move."""

import math
import threading
from functools import partial

from chess_core.bridge import encode_move, recent_history
from uci_engine.results import Notice, Result
from uci_engine.search.scores import DRAW, MATE, SLOWEST_MATE
from uci_engine.syzygy.layout import Prober
from uci_engine.thinking.announced_mate import announced_mate_of
from uci_engine.thinking.clock import FIRST_STEADY_DEPTH, TimeStretch
from uci_engine.thinking.job import Job, Probing
from uci_engine.thinking.mate_solver import MateSolver
from uci_engine.thinking.reporter import Reporter
from uci_engine.thinking.resources import start_thread
from uci_engine.thinking.running import Control
from uci_engine.thinking.searcher import MAX_DEPTH, NO_NODE_LIMIT, Searcher, Variation

LINES_AFTER = 0.1  # Seconds before each iteration is reported, on a clock: in fast games, reports cost search time.
DETAIL_AFTER = 1.0  # Seconds before bounds, progress and the lines of an unfinished iteration are worth reporting.
MATE_CONFIRMATION_PLIES = 10
FAIR_NODES, FAIR_DEPTH = 50_000, 10  # After `go mate` has its answer, either is enough for the other lines.
SHORT_MATE_NODES, SHORT_MATE_DEPTH = 10_000, 12


def _set_probing(prober: Prober, probing: Probing | None) -> None:
    prober.most_men = prober.hits = 0
    if probing:
        probing.table_set.install(prober, probing.most_men)
        prober.least_depth, prober.fifty_move_rule = probing.least_depth, probing.fifty_move_rule


class TeamSearch:
    def __init__(self, searchers: list[Searcher], job: Job, control: Control) -> None:
        self._searchers, self._main, self._job, self._control = searchers, searchers[0], job, control
        self.reporter = Reporter(searchers, job, control)
        self._depth = 1  # Of the iteration in progress.
        self._failures: list[Exception] = []
        self._unreported: list[Variation] = []
        history = recent_history(job.board)
        nodes = NO_NODE_LIMIT if job.limit.nodes is None else job.limit.nodes // len(searchers)
        for searcher in searchers:
            self.moves = searcher.set_history(*history)
            searcher.begin(min(max(nodes, 0), NO_NODE_LIMIT))
            _set_probing(searcher.state.prober, job.probing)
        if job.moves is not None:
            self.moves = [encode_move(job.board, move) for move in job.moves]
        self._max_depth = MAX_DEPTH if job.limit.depth is None else min(max(job.limit.depth, 1), MAX_DEPTH)

    def listen_for_stop(self) -> None:
        control = self._control
        control.on_stop, control.on_tick = self._stop_all, self._report_progress
        if control.stopped:
            self._stop_all()

    def run(self) -> Result:
        self.listen_for_stop()
        threads: list[threading.Thread] = []
        try:
            self._look_for_short_mate()
            self._add_worse_moves()
            self._start_helpers(threads)
            self._lead()
        finally:
            self._stop_all()
            for thread in threads:
                thread.join()
        if self._failures:
            raise self._failures[0]
        if self._job.probing:
            for path in self._job.probing.table_set.newly_damaged():
                self._control.report(Notice(f"Syzygy: {path} is damaged; playing without it"))
        best = self._with_playable_move(self._best_searcher().lines)
        self._main.announced_mate = announced_mate_of(self._job.board, best[0].score)
        if self._unreported and best[0].bound != "exact":  # Referees take only an exact score.
            self.reporter.report(self._unreported)
        lines = self.reporter.report_last(best)
        return Result(lines[0].pv[0], lines)

    def _look_for_short_mate(self) -> None:
        """The tables hurry toward a capture or a pawn move, even a sacrifice. A short mate is better."""
        main, board, ranking = self._main, self._job.board, self._job.ranking
        if not ranking or len(ranking.winning) <= len(self.moves):
            return
        winning = [encode_move(board, move) for move in ranking.winning]
        for _ in main.deepen(winning, min(SHORT_MATE_DEPTH, self._max_depth)):
            if main.nodes >= SHORT_MATE_NODES:
                break
        best = main.lines[0]
        main.lines = []
        if best.score >= SLOWEST_MATE:
            self.moves = [best.moves[0], *(move for move in winning if move != best.moves[0])]

    def _add_worse_moves(self) -> None:
        """MultiPV may ask for more lines than there are moves that the tables would play."""
        job = self._job
        if job.ranking and job.line_count > len(self.moves):
            ranked = [encode_move(job.board, move) for move in job.ranking.scores]
            worse = [move for move in ranked if move not in self.moves]
            self.moves = [*self.moves, *worse][: job.line_count]

    def _with_playable_move(self, lines: list[Variation]) -> list[Variation]:
        """A search that was stopped in its first iteration may have lines only for the tables' worse moves."""
        best_move = self.moves[0]
        is_cut_short = len(lines) < min(self._job.line_count, len(self.moves))
        if self._job.ranking and is_cut_short and all(line.moves[0] != best_move for line in lines):
            return [*lines, Variation([best_move], DRAW, 1, 1)]
        return lines

    def _stop_all(self) -> None:
        for searcher in self._searchers:
            searcher.stop()

    def _start_helpers(self, threads: list[threading.Thread]) -> None:
        try:
            for helper in self._searchers[1:]:
                threads.append(start_thread(partial(self._help, helper)))
        except RuntimeError as error:
            self._control.report(Notice(f"searching with {1 + len(threads)} threads: {error}"))

    def _help(self, helper: Searcher) -> None:
        if self._control.stopped:
            return
        try:
            for _ in helper.deepen(self.moves, self._max_depth):
                pass
        except Exception as error:
            self._failures.append(error)
            self._stop_all()

    def _lead(self) -> None:
        main, job = self._main, self._job
        expected = main.announced_mate.moves_left(job.board) if main.announced_mate else 0
        solver = MateSolver(main, self.moves, job.line_count, job.limit.mate, expected)
        is_over = self._iterate(solver)
        solver.update_lines()
        while not is_over and job.limit.depth is None and solver.has_work:
            solver.go_on()
            self.reporter.report(main.lines)
            is_over = self._control.has_thought_enough()
        if solver.has_answer:
            self._report_answer(solver)

    def _iterate(self, solver: MateSolver) -> bool:
        """Returns whether it ended by choice, and not at a limit."""
        main, job, control = self._main, self._job, self._control
        stretch = TimeStretch(job.params)

        def report_lines(lines: list[Variation]) -> None:
            self._report_detail(solver.with_mates(lines))

        for depth in main.deepen(self.moves, self._max_depth, job.line_count, self._report_bound, report_lines):
            solver.take_turn()
            best = main.lines[0]
            factor = stretch.factor(depth, best.moves[0], best.score, main.node_share(best.moves[0]))
            if control.has_thought_enough(0 if self._is_settled(best) else factor) or self._is_solved(solver, depth):
                return True
            is_early = control.budget.soft < math.inf and control.elapsed() < LINES_AFTER
            self._unreported = main.lines if is_early else []
            if depth < self._max_depth and not is_early:  # The last is reported as the result.
                self.reporter.report(main.lines)
            self._depth = min(depth + 1, self._max_depth)
        return False

    def _is_solved(self, solver: MateSolver, depth: int) -> bool:
        """Whether `go mate` has its answer, and any line that is no solution has had a fair search."""
        if not solver.has_answer:
            return False
        return (
            len(solver.solutions) == len(self._main.lines) or depth >= FAIR_DEPTH or solver.ordinary_nodes >= FAIR_NODES
        )

    def _report_answer(self, solver: MateSolver) -> None:
        count = len(solver.solutions)
        if count and self._job.line_count == 1:
            return
        if count == 0:
            text = f"there is no mate in {solver.asked}"
        elif count == self._job.line_count and count < len(self.moves):
            text = f"at least {count} moves mate in {solver.asked}; raise MultiPV to look for more"
        elif count == 1:
            text = f"only one move mates in {solver.asked}"
        else:
            text = f"exactly {count} moves mate in {solver.asked}"
        self._control.report(Notice(text if self._job.moves is None else f"among the searchmoves, {text}"))

    def _is_settled(self, best: Variation) -> bool:
        """Whether more time on the clock could change nothing."""
        if len(self.moves) == 1:
            return best.depth >= FIRST_STEADY_DEPTH
        return best.score >= SLOWEST_MATE and best.depth >= MATE - best.score + MATE_CONFIRMATION_PLIES

    def _best_searcher(self) -> Searcher:
        """A helper overrules the main thread if it has seen at least as deep and found better."""
        best = self._main
        if self._job.line_count == 1 and self._job.limit.depth is None:
            for helper in filter(lambda searcher: searcher.lines, self._searchers[1:]):
                theirs, ours = helper.lines[0], best.lines[0]
                if theirs.score > ours.score and (theirs.depth >= ours.depth or theirs.score >= SLOWEST_MATE):
                    best = helper
        return best

    def _report_bound(self, variation: Variation) -> None:
        if self._job.line_count == 1:
            self._report_detail([variation])

    def _report_detail(self, variations: list[Variation]) -> None:
        if self._control.elapsed() > DETAIL_AFTER:
            self.reporter.report(variations)

    def _report_progress(self) -> None:
        if self._control.elapsed() > DETAIL_AFTER:
            self.reporter.report_progress(self._depth)
