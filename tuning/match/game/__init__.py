"""One game: its opening, its clocks, its referee and its record."""
