"""Checks what the coach says, as its JSON gives it. It uses python-chess, Stockfish and none of the coach's code."""
