"""Ordinary positions to measure weights in: quiet, level to within a pawn, and from games between Plywood's levels."""

from pathlib import Path

import chess


def _boards(name: str) -> list[chess.Board]:
    return list(map(chess.Board, Path(__file__).with_name(name).read_text("ascii").splitlines()))


def ordinary_middlegames() -> list[chess.Board]:
    """Both queens are on."""
    return _boards("middlegames.epd")


def ordinary_endings() -> list[chess.Board]:
    return _boards("endings.epd")
