"""The way from Python to the network. It has a build of its own, so that others do not pay to load it."""

from chess_core.constants import WHITE
from chess_core.makemove import complete
from chess_core.position import Position
from eval.evaluate import evaluate_by_network, is_for_network
from eval.network.layers import printed_score
from eval.network.layout import NetworkState
from plywood_base.jit.decorators import entry


@entry
def score_for_white(state: NetworkState, pos: Position, linear: int) -> tuple[int, int]:
    """As Stockfish prints it, and as the search takes it, which may be the `linear` score."""
    complete(pos)
    if not is_for_network(state, pos):
        return printed_score(state, pos), linear
    return printed_score(state, pos), evaluate_by_network(state, pos) * (1 if pos.side == WHITE else -1)
