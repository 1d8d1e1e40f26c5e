"""Texel tuning: fitting the weights to labelled positions."""
