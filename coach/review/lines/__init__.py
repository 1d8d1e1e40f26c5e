"""Lines of play, their scores, and what they win or lose."""
