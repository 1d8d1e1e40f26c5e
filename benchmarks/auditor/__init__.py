"""Checks what the coach says, as its JSON gives it. It uses python-chess and Stockfish, and none of the coach's code."""
