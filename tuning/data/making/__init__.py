"""New positions: by wandering, self-play and extraction from games, and books of openings."""
