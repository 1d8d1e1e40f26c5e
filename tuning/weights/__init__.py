"""Reading weights: what matters in them, what differs between two, and their tables as boards."""
