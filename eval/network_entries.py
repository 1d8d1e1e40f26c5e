"""The way from Python to the network. It has a build of its own, so that others do not pay to load it."""

from chess_core.constants import WHITE
from chess_core.makemove import complete
from chess_core.position import Position
from eval.accumulator import EvalState, is_for_network, scaled_network_score
from eval.network.layers import printed_score
from plywood_base.jit.decorators import entry


@entry
def score_for_white(state: EvalState, pos: Position, linear: int) -> tuple[int, int]:
    """As Stockfish prints it, and as the search takes it, which may be the `linear` score."""
    complete(pos)
    printed = printed_score(state.network, pos)
    if not is_for_network(state, pos):
        return printed, linear
    return printed, scaled_network_score(state, pos) * (1 if pos.side == WHITE else -1)
