"""Finding labels with the wrong sign, before a fit learns from them."""

from contextlib import suppress
from typing import Any

import chess
import chess.engine
import numpy as np
from numpy.typing import NDArray

from chess_core.constants import PLAIN_MATE
from plywood_base.errors import InputError, quoted
from plywood_base.estimates import GroupedMean
from tuning.match.engines.connection import EngineFaultError
from tuning.match.engines.pool import EnginePool, with_engine_pool
from tuning.match.engines.spec import EngineSpec

LARGE_LEADS = 0.75  # The quantile from which a lead counts as large.
LEAST_AGREEMENT = 0.6  # Signs that follow the side to move agree half of the time.
A_PAWN = 100
QUEEN_UP = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def agreement(leads: NDArray[Any], labels: NDArray[Any], games: NDArray[Any]) -> GroupedMean:
    """How often a large lead and its label favour the same side. Both are signed for White, and NaN if unknown."""
    is_known = np.abs(leads * labels) > 0
    least_lead = np.quantile(np.abs(leads[is_known]), LARGE_LEADS) if is_known.any() else 0
    rows = is_known & (np.abs(leads) >= least_lead)
    return GroupedMean.of(leads[rows] * labels[rows] > 0, games[rows])


def is_contradiction(agreed: GroupedMean) -> bool:
    return agreed.is_below(LEAST_AGREEMENT)


def check_point_of_view(task: tuple[EngineSpec, float]) -> None:
    """Ask an engine about a side that is a queen up and to move. The task has the seconds that a move may take."""
    engine, stall_seconds = task
    limit = chess.engine.Limit(time=engine.limits.movetime, depth=engine.limits.depth, nodes=engine.limits.nodes)

    async def score(pool: EnginePool, board: chess.Board) -> int:
        player = await pool.ready(engine, False)
        reply = await player.move(board, limit, stall_seconds)
        return 0 if reply.score is None else reply.score.score(mate_score=PLAIN_MATE)

    with suppress(EngineFaultError):  # The run itself reports these.
        as_white = with_engine_pool(lambda pool: score(pool, chess.Board(QUEEN_UP)))
        as_black = with_engine_pool(lambda pool: score(pool, chess.Board(QUEEN_UP).mirror()))
        if min(as_white, as_black) < -A_PAWN:
            side = "White" if as_white > 0 else "Black" if as_black > 0 else "the side that is not to move"
            raise InputError(
                f"the scores of {quoted(engine.label)} are for {side}, but UCI wants them for the side to move: "
                f"a queen up and to move, it scores {as_white} as White and {as_black} as Black"
            )
