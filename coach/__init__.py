"""The coach: it explains positions, reviews games and plays against people. It is a client of the engine."""
