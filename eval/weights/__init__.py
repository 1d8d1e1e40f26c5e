"""Weights at rest: their files, the built-in ones, and the tables that they are packed into."""
