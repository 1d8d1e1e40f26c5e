"""Playing as people do: a linear model of their moves, and a book of their openings."""
