"""The one reader for PGN, EPD and FEN lists. It streams, and names a bad record by file and line."""

from chess_core.notation.pgn import GameText, read_games, split_games
from chess_core.notation.positions import EpdRecord, Source, read_positions

__all__ = ["EpdRecord", "GameText", "Source", "read_games", "read_positions", "split_games"]
