"""A review in words: as comments in PGN, as tables and as a page."""
