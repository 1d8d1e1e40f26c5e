"""Syzygy win/draw/loss tables, read in place by compiled code."""
