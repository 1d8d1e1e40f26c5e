"""Win, draw and loss chances from a score. `plywood-lab wdl` fits the model to Plywood's own games."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import chess
from chess.engine import Wdl

from chess_core.facts.material import points_of
from plywood_base.logistic import sigmoid

FORMAT_VERSION = 1
MODEL_FILE = Path(__file__).with_name("wdl.toml")
PER_MILLE = 1000
FULL_MATERIAL = 78


class WdlModel(NamedTuple):
    """P(win) = sigmoid((score - edge) / spread), in centipawns. Both run linearly with the material."""

    edge_empty: float
    edge_full: float
    spread_empty: float
    spread_full: float


@cache
def shipped_model() -> WdlModel:
    return WdlModel(**tomllib.loads(MODEL_FILE.read_text(encoding="utf-8"))["model"])


def material_share(board: chess.Board) -> float:
    return min(sum(points_of(board, side) for side in chess.COLORS) / FULL_MATERIAL, 1.0)


def predict_wdl(score: int, board: chess.Board, certain: bool = False) -> Wdl:
    if certain and score == 0:
        return Wdl(0, PER_MILLE, 0)
    model, share = shipped_model(), material_share(board)
    edge = model.edge_empty + (model.edge_full - model.edge_empty) * share
    spread = model.spread_empty + (model.spread_full - model.spread_empty) * share

    def wins_of(side: chess.Color, lead: int) -> int:
        return 0 if board.has_insufficient_material(side) else round(PER_MILLE * sigmoid((lead - edge) / spread))

    wins, losses = wins_of(board.turn, score), wins_of(not board.turn, -score)
    return Wdl(wins, PER_MILLE - wins - losses, losses)
