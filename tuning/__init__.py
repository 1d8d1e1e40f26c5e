"""From games to better numbers: matches, training data and tuners."""
