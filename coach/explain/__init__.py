"""`plywood explain`: what the search says of a position or a move, and the static score in its parts."""
