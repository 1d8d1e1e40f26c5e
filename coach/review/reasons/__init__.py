"""Why a move is bad, and what a good one achieves, as claims that can be checked on the board."""
