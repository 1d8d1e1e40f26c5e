"""The one reader for PGN, EPD and FEN lists. It streams, and names a bad record by file and line."""

from chess_core.reader.pgn import GameText, read_games, split_games
from chess_core.reader.positions import Entry, is_pgn, read_positions
from chess_core.reader.text import numbered_lines

__all__ = ["Entry", "GameText", "is_pgn", "numbered_lines", "read_games", "read_positions", "split_games"]
