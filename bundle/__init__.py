"""The download that needs no Python: what makes it, and what starts it."""
