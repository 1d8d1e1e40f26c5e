"""Chess knowledge, a file for each theme."""
