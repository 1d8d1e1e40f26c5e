"""How an engine searched, spent its time, and lost."""

from collections import Counter, defaultdict
from typing import Any

import chess

from chess_core.facts.outcome import Termination
from tuning.match.game.record import Effort, GameRecord
from tuning.match.game.wording import NAMES

OPENINGS_SHOWN = 10


class EngineStats:
    def __init__(self) -> None:
        self._effort = Effort()
        self._depth_total = self._depth_count = 0
        self._seconds, self._moves = defaultdict[int, float](float), Counter[int]()  # By move number.
        # Of its losses.
        self._terminations, self._colours, self._openings = Counter[Termination](), Counter[str](), Counter[str]()

    def add(self, game: GameRecord, side: chess.Color) -> None:
        first_ply, parity = chess.Board(game.fen).ply(), int(side == chess.BLACK)
        for number, ply in enumerate(game.plies, first_ply):
            if number % 2 != parity or ply.seconds is None:
                continue
            self._seconds[number // 2 + 1] += ply.seconds
            self._moves[number // 2 + 1] += 1
            if ply.depth and ply.centipawns is not None:  # With a mate in sight, depths run away.
                self._depth_total += ply.depth
                self._depth_count += 1
        if game.efforts:
            self._effort.merge(Effort(**game.efforts[parity]))
        if game.outcome.winner == (not side):
            self._terminations[game.outcome.termination] += 1
            self._colours[chess.COLOR_NAMES[side]] += 1
            self._openings[game.opening] += 1

    def as_json(self) -> dict[str, Any]:
        """None for what the engine did not say, or an older folder did not keep."""
        effort = self._effort
        by_move = {number: round(self._seconds[number] / count, 4) for number, count in sorted(self._moves.items())}
        return {
            "depth": round(self._depth_total / self._depth_count, 1) if self._depth_count else None,
            "nodes_per_second": round(effort.nodes / effort.node_seconds) if effort.node_seconds else None,
            "least_seconds_left": None if effort.least_left is None else round(effort.least_left, 3),
            "seconds_by_move": by_move,
            "losses_by_cause": {NAMES[termination]: count for termination, count in self._terminations.most_common()},
            "losses_by_colour": dict(self._colours.most_common()),
            "losses_by_opening": dict(self._openings.most_common(OPENINGS_SHOWN)),
        }
