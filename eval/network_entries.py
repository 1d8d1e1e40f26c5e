"""The way from Python to the network. It has a build of its own, so that others do not pay to load it."""

import math

from chess_core.constants import WHITE
from chess_core.makemove import complete
from chess_core.position import Position
from eval.accumulator import EvalState, is_for_network, scaled_network_score
from eval.network.layers import printed_score
from eval.network.layout import NetworkState
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Table


@entry
def score_for_white(state: EvalState, pos: Position, linear: int) -> tuple[int, int]:
    """As Stockfish prints it, and as the search takes it, which may be the `linear` score."""
    complete(pos)
    printed = printed_score(state.network, pos)
    if not is_for_network(state, pos):
        return printed, linear
    return printed, scaled_network_score(state, pos) * (1 if pos.side == WHITE else -1)


@entry
def printed_scores(state: NetworkState, positions: Table[Position], scores: Table[float]) -> None:
    for index in range(len(positions)):
        pos = positions[index]
        scores[index] = math.nan if pos.checkers else printed_score(state, pos)
