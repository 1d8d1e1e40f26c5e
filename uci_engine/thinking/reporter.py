"""From what the searchers have found to the lines and the progress that a client sees."""

import threading

import chess

from chess_core.bridge import decode_move
from chess_core.facts.outcome import draw_by_rule
from uci_engine.knowledge.wdl import predict_wdl
from uci_engine.results import Line, Progress, to_pov_score
from uci_engine.search.scores import DRAW, SLOWEST_MATE
from uci_engine.search.state import ROOT
from uci_engine.thinking.job import Job
from uci_engine.thinking.running import Control
from uci_engine.thinking.searcher import Searcher, Variation


class Reporter:
    def __init__(self, searchers: list[Searcher], job: Job, control: Control) -> None:
        self._searchers, self._main, self._job, self._control = searchers, searchers[0], job, control
        # The timer's thread reports too, and must not send older counts after newer ones.
        self._lock = threading.Lock()
        self._has_finished = False

    def report(self, variations: list[Variation]) -> list[Line]:
        with self._lock:
            nodes, hashfull, tbhits = self._nodes(), self._main.hash_full(), self._tbhits()
            board, lines = self._job.board, []
            for rank, variation in enumerate(self._ranked(variations), 1):
                pv = [decode_move(move, board.chess960) for move in variation.moves]
                known = self._known_score(variation)
                score = variation.score if known is None else known
                line = Line(
                    pv=pv,
                    score=to_pov_score(score, board.turn),
                    depth=variation.depth,
                    seldepth=variation.seldepth,
                    nodes=nodes,
                    time=self._control.elapsed(),
                    rank=rank,
                    bound=variation.bound if known is None else "exact",
                    hashfull=hashfull,
                    tbhits=tbhits,
                    wdl=predict_wdl(self._without_contempt(score, pv), board, certain=known is not None),
                )
                self._control.report(line)
                lines.append(line)
            return lines

    def report_last(self, variations: list[Variation]) -> list[Line]:
        """No progress follows them, as referees read the score from the last report."""
        self._has_finished = True
        return self.report(variations)

    def report_progress(self, depth: int) -> None:
        """From the timer's thread, which must never wait."""
        if not self._lock.acquire(blocking=False):
            return
        try:
            state = self._main.state
            if state.root_move_number and not self._has_finished:
                progress = Progress(
                    move=decode_move(state.stack[ROOT].move, self._job.board.chess960),
                    number=state.root_move_number,
                    depth=depth,
                    nodes=self._nodes(),
                    time=self._control.elapsed(),
                    hashfull=self._main.hash_full(),
                    tbhits=self._tbhits(),
                )
                self._control.report(progress)
        finally:
            self._lock.release()

    def _nodes(self) -> int:
        return sum(searcher.nodes for searcher in self._searchers)

    def _tbhits(self) -> int:
        at_root = self._job.ranking.probes if self._job.ranking else 0
        return at_root + sum(searcher.state.prober.hits for searcher in self._searchers)

    def _known_score(self, variation: Variation) -> int | None:
        """The tablebases' score for its first move, unless the search has seen a mate."""
        ranking = self._job.ranking
        if ranking is None or abs(variation.score) >= SLOWEST_MATE:
            return None
        return ranking.scores[self._first_move(variation)]

    def _first_move(self, variation: Variation) -> chess.Move:
        return decode_move(variation.moves[0], self._job.board.chess960)

    def _ranked(self, variations: list[Variation]) -> list[Variation]:
        """The tablebases know better than the search, which only decides between moves that are equal to them."""
        ranking = self._job.ranking
        if ranking is None:
            return variations

        def merit(variation: Variation) -> tuple[int, bool]:
            known = self._known_score(variation)
            return variation.score if known is None else known, self._first_move(variation) in ranking.moves

        return sorted(variations, key=merit, reverse=True)

    def _without_contempt(self, score: int, pv: list[chess.Move]) -> int:
        state = self._main.state
        if score == DRAW or score != state.draw_scores[state.stack[ROOT].pos.side]:
            return score
        end = self._job.board.copy()
        for move in pv:
            end.push(move)
        return DRAW if draw_by_rule(end) or end.is_stalemate() or end.is_repetition(2) else score
