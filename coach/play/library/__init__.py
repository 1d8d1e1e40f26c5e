"""The person's games, played here or elsewhere, and their reviews."""
