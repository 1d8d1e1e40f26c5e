"""Bayesian tuning with chess-tuning-tools."""
