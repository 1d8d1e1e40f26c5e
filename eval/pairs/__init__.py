"""The terms that weigh every two men, and are updated move by move."""
