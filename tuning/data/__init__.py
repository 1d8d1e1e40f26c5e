"""Training data: making labelled positions, and reading them."""
