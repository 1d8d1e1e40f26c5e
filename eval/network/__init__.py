"""The opt-in evaluation by Stockfish 15.1's network, from a file that the user brings."""
