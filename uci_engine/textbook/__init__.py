"""The classic game searches in plain Python, to be read beside a textbook."""
