"""The engine's name and version."""

NAME = "Plywood"
__version__ = "4.0.0"
