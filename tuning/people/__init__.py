"""Fits to people's games: the move model with its book, and the concepts."""
