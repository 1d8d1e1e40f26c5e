"""UCI engines: how a user names one, and how it is run."""
