"""Values from games: SPSA and Bayesian tuning."""
